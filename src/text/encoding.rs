//! Reads and writes text in the encodings, and with the line ends, that editors and spreadsheets
//! use.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// The byte order mark (BOM) of UTF-8. Some editors start a file with it, to show the encoding.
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
        let (text, ..) = self.encoding.decode(bytes);
        text.into_owned()
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let bom = if self.has_bom { "\u{FEFF}" } else { "" };
        let content = format!("{bom}{text}");
        // The library encoding_rs cannot write UTF-16, so that is done here.
        if self.encoding == UTF_16LE {
            content.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            content.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            let (bytes, ..) = self.encoding.encode(&content);
            bytes.into_owned()
        }
    }
}

/// Reads a text file in any encoding, as a browser would, and says how it was saved.
pub fn decode(bytes: &[u8]) -> (String, SavedAs) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let is_last_chunk = true;
    detector.feed(bytes, is_last_chunk);
    // A few accented letters are often too little evidence to tell encodings apart. The detector
    // then prefers the encoding that is usual in a given country. For France that is Windows-1252,
    // which most spreadsheets in the West use.
    let country_hint = b"fr";
    let detectors_guess = detector.guess(Some(country_hint), Utf8Detection::Allow);
    let likeliest_encoding = detect_utf16(bytes).unwrap_or(detectors_guess);

    // `decode` lets a byte order mark overrule the guess, and returns the encoding that it used.
    let (text, encoding, _had_errors) = likeliest_encoding.decode(bytes);
    let saved_as = SavedAs {
        encoding,
        has_bom: Encoding::for_bom(bytes).is_some(),
    };
    (text.into_owned(), saved_as)
}

/// Converts UTF-16 to UTF-8, and drops a byte order mark. Any other bytes stay as they are, since a
/// test case may hold invalid UTF-8 on purpose.
pub fn to_utf8(bytes: Vec<u8>) -> Vec<u8> {
    let encoding_from_bom = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let Some(encoding) = encoding_from_bom.or(detect_utf16(&bytes)) else {
        return bytes;
    };
    let (text, ..) = encoding.decode(&bytes);
    text.into_owned().into_bytes()
}

/// Recognises UTF-16 that has no byte order mark, which the detector library cannot do. In UTF-16,
/// each Latin letter has a zero byte, so the first two characters are checked for that.
fn detect_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    // A text byte is whitespace, or any byte from the space upwards.
    let is_text_byte = |byte: u8| matches!(byte, b'\t'..=b'\r' | b' '..);
    match *bytes {
        [first, 0, second, 0, ..] if is_text_byte(first) && is_text_byte(second) => Some(UTF_16LE),
        [0, first, 0, second, ..] if is_text_byte(first) && is_text_byte(second) => Some(UTF_16BE),
        _ => None,
    }
}

/// Whether the bytes are UTF-8 with no control characters other than white space.
pub fn is_text(bytes: &[u8]) -> bool {
    let Ok(text) = std::str::from_utf8(bytes) else {
        return false;
    };
    text.chars()
        .all(|character| !character.is_control() || character.is_whitespace())
}

/// The clean form of a text file: no UTF-16, no byte order mark, and LF line ends.
pub fn normalise(bytes: Vec<u8>) -> Vec<u8> {
    let utf8 = to_utf8(bytes);
    let has_carriage_return = memchr::memchr(b'\r', &utf8).is_some();
    if has_carriage_return {
        with_lf_line_ends(&utf8)
    } else {
        utf8
    }
}

/// Turns each CRLF, and each lone CR, into LF.
fn with_lf_line_ends(bytes: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(bytes.len());
    let mut follows_carriage_return = false;
    for &byte in bytes {
        match byte {
            b'\r' => converted.push(b'\n'),
            b'\n' if follows_carriage_return => {}
            _ => converted.push(byte),
        }
        follows_carriage_return = byte == b'\r';
    }
    converted
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn every_way_of_saving_cleans_to_the_same_bytes(
            text in "[a-z0-9é. \n]{0,40}",
            line_end in "\r\n|\r|\n",
        ) {
            let saved_text = text.replace('\n', &line_end);
            for encoding in [encoding_rs::UTF_8, UTF_16BE, UTF_16LE] {
                let saved_as = SavedAs { encoding, has_bom: true };
                let bytes = saved_as.encode(&saved_text);
                prop_assert_eq!(decode(&bytes), (saved_text.clone(), saved_as));
                prop_assert_eq!(normalise(bytes), text.as_bytes());
            }
        }
    }

    #[test]
    fn utf16_is_read_without_a_byte_order_mark() {
        let little_endian = [b'3', 0, b' ', 0, b'3', 0, b'\n', 0];
        assert_eq!(normalise(little_endian.to_vec()), b"3 3\n");

        let big_endian = [0, b'i', 0, b'd'];
        let (text, _) = decode(&big_endian);
        assert_eq!(text, "id");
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
            let (bytes, ..) = encoding.encode(text);
            let (decoded_text, saved_as) = decode(&bytes);
            assert_eq!(decoded_text, text);
            assert_eq!(saved_as.encode(&decoded_text), &bytes[..]);
        }
    }
}
