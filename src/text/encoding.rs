//! The encodings and line ends that editors and spreadsheets write.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 { bom: bool },
    Utf16 { big_endian: bool },
    Windows1252,
}

impl Encoding {
    /// Writes text the way that a file in this encoding was saved.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 { bom } => [if bom { BOM } else { b"" }, text.as_bytes()].concat(),
            Self::Utf16 { big_endian } => std::iter::once(0xFEFF)
                .chain(text.encode_utf16())
                .flat_map(|unit| if big_endian { unit.to_be_bytes() } else { unit.to_le_bytes() })
                .collect(),
            Self::Windows1252 => WINDOWS_1252.encode(text).0.into_owned(),
        }
    }
}

/// Reads any text file. What is neither UTF-8 nor UTF-16 is taken as Windows-1252.
pub fn decode(bytes: &[u8]) -> (String, Encoding) {
    if let Some((text, big_endian)) = from_utf16(bytes) {
        return (text, Encoding::Utf16 { big_endian });
    }
    let body = bytes.strip_prefix(BOM).unwrap_or(bytes);
    match std::str::from_utf8(body) {
        Ok(text) => (text.to_owned(), Encoding::Utf8 { bom: body.len() < bytes.len() }),
        Err(_) => (WINDOWS_1252.decode_without_bom_handling(body).0.into_owned(), Encoding::Windows1252),
    }
}

/// Undoes UTF-16 and a byte order mark. Other bytes stay, as they may be meant.
pub fn to_utf8(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some((text, _)) = from_utf16(&bytes) {
        return text.into_bytes();
    }
    if bytes.starts_with(BOM) {
        bytes.drain(..BOM.len());
    }
    bytes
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

fn from_utf16(bytes: &[u8]) -> Option<(String, bool)> {
    // Without a mark, UTF-16 shows as printable ASCII with a zero beside each character.
    let ascii_at = |side: usize| {
        let mut pairs = bytes.chunks(2).take(8);
        bytes.len() >= 4
            && bytes.len().is_multiple_of(2)
            && pairs.all(|pair| pair[1 - side] == 0 && matches!(pair[side], b'\t' | b'\n' | b'\r' | 32..))
    };
    let big_endian = match bytes {
        [0xFF, 0xFE, ..] => false,
        [0xFE, 0xFF, ..] => true,
        _ if ascii_at(0) => false,
        _ if ascii_at(1) => true,
        _ => return None,
    };
    let encoding = if big_endian { UTF_16BE } else { UTF_16LE };
    Some((encoding.decode_with_bom_removal(bytes).0.into_owned(), big_endian))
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
            for encoding in [
                Encoding::Utf8 { bom: true },
                Encoding::Utf16 { big_endian: true },
                Encoding::Utf16 { big_endian: false },
            ] {
                prop_assert_eq!(clean(encoding.encode(&saved)), text.as_bytes());
                prop_assert_eq!(decode(&encoding.encode(&saved)), (saved.clone(), encoding));
            }
        }
    }

    #[test]
    fn unmarked_encodings_are_recognised() {
        assert_eq!(decode(b"caf\xE9"), ("café".to_owned(), Encoding::Windows1252));
        assert_eq!(clean(b"3\0 \x003\0\n\0".to_vec()), b"3 3\n");
    }
}
