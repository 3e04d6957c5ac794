//! The encodings and line ends that editors and spreadsheets write.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// How a file was saved, so that it can be written back in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SavedAs {
    encoding: &'static Encoding,
    has_bom: bool,
}

impl SavedAs {
    pub fn name(self) -> &'static str {
        self.encoding.name()
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        self.encoding.decode(bytes).0.into_owned()
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = format!("{}{text}", if self.has_bom { "\u{FEFF}" } else { "" });
        // encoding_rs reads UTF-16 and does not write it.
        match self.encoding {
            own if own == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            own if own == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            own => own.encode(&text).0.into_owned(),
        }
    }
}

/// Reads any text file, as a browser would.
pub fn decode(bytes: &[u8]) -> (String, SavedAs) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few accents prove little, so the detector is told to expect Windows-1252, as on a French site.
    let guess = detector.guess(Some(b"fr"), Utf8Detection::Allow);
    let (text, encoding, _) = utf16_of(bytes).unwrap_or(guess).decode(bytes);
    (
        text.into_owned(),
        SavedAs {
            encoding,
            has_bom: Encoding::for_bom(bytes).is_some(),
        },
    )
}

/// Undoes UTF-16 and a byte order mark. Other bytes stay, as they may be meant.
pub fn to_utf8(bytes: Vec<u8>) -> Vec<u8> {
    match Encoding::for_bom(&bytes)
        .map(|(encoding, _)| encoding)
        .or(utf16_of(&bytes))
    {
        Some(encoding) => encoding.decode(&bytes).0.into_owned().into_bytes(),
        None => bytes,
    }
}

/// Stored sets in UTF-16 with no mark must keep opening, and no library tells that encoding.
fn utf16_of(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [9..=13 | 32.., 0, 9..=13 | 32.., 0, ..] => Some(UTF_16LE),
        [0, 9..=13 | 32.., 0, 9..=13 | 32.., ..] => Some(UTF_16BE),
        _ => None,
    }
}

pub fn is_text(bytes: &[u8]) -> bool {
    std::str::from_utf8(bytes)
        .is_ok_and(|text| text.chars().all(|c| !c.is_control() || c.is_whitespace()))
}

/// The clean form of a text file: no UTF-16, no byte order mark, and LF line ends.
pub fn clean(bytes: Vec<u8>) -> Vec<u8> {
    let mut bytes = to_utf8(bytes);
    if memchr::memchr(b'\r', &bytes).is_some() {
        let mut after_return = false;
        bytes.retain_mut(|byte| {
            let ends_pair = after_return && *byte == b'\n';
            after_return = *byte == b'\r';
            if after_return {
                *byte = b'\n';
            }
            !ends_pair
        });
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn every_way_of_saving_cleans_to_the_same_bytes(text in "[a-z0-9é. \n]{0,40}", end in "\r\n|\r|\n") {
            let saved = text.replace('\n', &end);
            for encoding in [encoding_rs::UTF_8, UTF_16BE, UTF_16LE] {
                let encoding = SavedAs { encoding, has_bom: true };
                prop_assert_eq!(clean(encoding.encode(&saved)), text.as_bytes());
                prop_assert_eq!(decode(&encoding.encode(&saved)), (saved.clone(), encoding));
            }
        }
    }

    #[test]
    fn utf16_needs_no_mark() {
        assert_eq!(clean(b"3\0 \x003\0\n\0".to_vec()), b"3 3\n");
        assert_eq!(decode(b"\0i\0d").0, "id");
    }

    #[test]
    fn the_code_pages_of_spreadsheets_are_read_and_written_back() {
        use encoding_rs::{WINDOWS_1251, WINDOWS_1252};
        for (encoding, text) in [
            (WINDOWS_1252, "café"),
            (WINDOWS_1252, "año"),
            (WINDOWS_1252, "id,name\nélève,élève un\n"),
            (WINDOWS_1252, "id,name\ns01,Naïf\n"),
            (WINDOWS_1252, "id;name\ns01;S Úno\ns02;S Dós\n"),
            (WINDOWS_1252, "Qualificació;Vollständiger Name"),
            (WINDOWS_1251, "Идентификатор;Полное имя;Оценка"),
        ] {
            let saved = encoding.encode(text).0;
            let (read, saved_as) = decode(&saved);
            assert_eq!(
                (read.as_str(), &saved_as.encode(&read)[..]),
                (text, &saved[..])
            );
        }
    }
}
