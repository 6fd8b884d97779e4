//! The words of a formula.

use alloc::format;

/// The token that `text` starts with: a number, a dotted name or a symbol. Empty at the end.
pub(super) fn first(text: &str) -> &str {
    let Some(start) = text.chars().next() else { return "" };
    let run = |from: usize, within: fn(char) -> bool| {
        text[from..].find(|c| !within(c)).map_or(text.len(), |length| from + length)
    };
    let length = if is_number(text) {
        let mut end = run(0, |c| c.is_ascii_digit() || c == '.');
        if let Some(exponent) = text[end..].strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits.starts_with(|c: char| c.is_ascii_digit()) {
                end = run(text.len() - digits.len(), |c| c.is_ascii_digit());
            }
        }
        end + usize::from(text[end..].starts_with('%'))
    } else if is_name(text) {
        run(0, |c| c.is_alphanumeric() || c == '_' || c == '.')
    } else if ["<=", ">=", "==", "!=", "&&", "||", "**"].iter().any(|pair| text.starts_with(pair)) {
        2
    } else {
        start.len_utf8()
    };
    &text[..length]
}

pub(super) fn is_number(token: &str) -> bool {
    token.strip_prefix('.').unwrap_or(token).starts_with(|c: char| c.is_ascii_digit())
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// Reads `1.5` or `30%`.
pub(in crate::content) fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let Some(percent) = text.strip_suffix('%').map(str::trim_end) else { return text.parse().ok() };
    // Moving the point rounds once, where dividing would round twice.
    let whole: f64 = percent.parse().ok()?;
    Some(format!("{percent}e-2").parse().unwrap_or(whole / 100.0))
}
