//! How a file's text was stored, so that it is read whatever saved it, and saved back the same way.

use super::error::Problem;

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Form {
    #[default]
    Utf8,
    Utf16LittleEndian,
    Utf16BigEndian,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    form: Form,
    has_mark: bool,
    has_carriage_returns: bool,
}

impl Encoding {
    /// The text, with plain line feeds.
    pub fn decode(bytes: &[u8]) -> Result<(String, Self), Problem> {
        let unreadable = |cause: String| Problem::plain(cause).fix("save the file as UTF-8");
        let form = match bytes {
            [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => {
                return Err(unreadable("the file is UTF-32 text".into()));
            }
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Form::Utf16LittleEndian,
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Form::Utf16BigEndian,
            _ => Form::Utf8,
        };

        let text = match (form, bytes.as_chunks::<2>()) {
            (Form::Utf8, _) => str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
                let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
                unreadable(format!("line {line} is not UTF-8 text"))
            })?,
            (_, (pairs, rest)) => {
                let unit = if form == Form::Utf16BigEndian { u16::from_be_bytes } else { u16::from_le_bytes };
                let text = String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>()).ok();
                text.filter(|_| rest.is_empty()).ok_or_else(|| unreadable("the file is damaged UTF-16 text".into()))?
            }
        };
        let encoding =
            Self { form, has_mark: text.starts_with(BYTE_ORDER_MARK), has_carriage_returns: text.contains("\r\n") };
        Ok((text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n"), encoding))
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut text = if self.has_carriage_returns { text.replace('\n', "\r\n") } else { text.to_owned() };
        if self.has_mark {
            text.insert(0, BYTE_ORDER_MARK);
        }
        match self.form {
            Form::Utf8 => text.into_bytes(),
            Form::Utf16LittleEndian => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Form::Utf16BigEndian => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The text of any file, if it is UTF-8 or UTF-16.
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    Encoding::decode(bytes).ok().map(|(text, _)| text)
}
