//! From a file to bytes, and from bytes to text.

use alloc::{borrow::Cow, vec::Vec};
use std::{fs::File, io::Read, path::Path};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{Error, ErrorKind, Lines, MAX_BYTES};

/// How `.xlsx`, `.ods` and `.numbers` files begin, and how `.xls` files do.
const WORKBOOKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];

/// A file's text, without any byte-order mark.
#[derive(Debug)]
pub(crate) struct Decoded<'a> {
    pub(crate) text: Cow<'a, str>,
    /// The bytes were not Unicode, so they were taken for Windows-1252.
    pub(crate) legacy: bool,
}

/// Reads a file, and refuses one past the size limit without reading it.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_BYTES as u64 {
        return Err(ErrorKind::TooLarge.into());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe has no size. One byte too many is enough for `decode` to refuse it.
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, or else Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> Result<Decoded<'_>, Error> {
    decode_as(bytes, None)
}

/// As [`decode`], but bytes without a byte-order mark are in `encoding`, if it is given.
pub(crate) fn decode_as<'a>(
    bytes: &'a [u8],
    encoding: Option<&'static Encoding>,
) -> Result<Decoded<'a>, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(ErrorKind::TooLarge.into());
    }
    if is_workbook(bytes) {
        return Err(ErrorKind::Workbook.into());
    }
    let (encoding, mark) =
        Encoding::for_bom(bytes).unwrap_or_else(|| (encoding.unwrap_or_else(|| unmarked(bytes)), 0));
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    match text.find('\0').or_else(|| malformed.then(|| text.find('\u{FFFD}')).flatten()) {
        Some(offset) => Err(Error::at(Lines::new(&text[..offset]).line(offset), ErrorKind::NotText)),
        None => Ok(Decoded { text, legacy: encoding == WINDOWS_1252 }),
    }
}

/// Whether the bytes begin as a workbook does.
pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    WORKBOOKS.iter().any(|magic| bytes.starts_with(magic))
}

/// The text with LF for each CRLF, so that a value of several lines is the same on every system.
pub(crate) fn with_lf(text: &str) -> Cow<'_, str> {
    if text.contains("\r\n") { text.replace("\r\n", "\n").into() } else { text.into() }
}

fn unmarked(bytes: &[u8]) -> &'static Encoding {
    // Every format's punctuation is ASCII, which in UTF-16 has a zero on one side.
    let start = &bytes[..bytes.len().min(4096)];
    let zeros = |side: usize| start.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    if even.max(odd) > start.len() / 16 {
        if odd > even { UTF_16LE } else { UTF_16BE }
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}
