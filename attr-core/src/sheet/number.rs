//! Numbers as people and spreadsheets spell them.

use alloc::{format, string::String};

use super::fault::{Fault, excerpt};
use crate::document::Numeral;

/// Marks that only ever separate thousands.
const SPACERS: [char; 7] = [' ', '\u{A0}', '\u{2009}', '\u{202F}', '\'', '’', '_'];
const MINUSES: [char; 5] = ['-', '−', '–', '‐', '‑'];
const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '￥', '₹', '₩', '₽'];
/// No number that a field can hold needs more bytes.
const LONGEST: usize = 400;

/// What separates a number's whole part from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum DecimalMark {
    /// `1,200.5`
    Point,
    /// `1.200,5`
    Comma,
}

impl DecimalMark {
    fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

/// What a file shows about its numbers. It matters only for the likes of `1,200` and `1.200`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Convention {
    Known(DecimalMark),
    /// Nothing, but the format favours points: `1.200` has decimals, and `1,200` is in doubt.
    LikelyPoint,
    /// Nothing, but semicolons favour commas: `1,5` in a list is one number. `1,200` is in doubt.
    LikelyComma,
    Unknown,
}

/// A number's text, taken apart.
#[derive(Debug)]
pub(super) struct Spelling<'a> {
    text: &'a str,
    negative: bool,
    /// Digits and marks.
    body: String,
    exponent: Option<i32>,
    pub(super) percent: bool,
}

impl<'a> Spelling<'a> {
    pub(super) fn new(text: &'a str) -> Option<Self> {
        if text.len() > LONGEST {
            return None;
        }
        let narrowed: String = text.chars().filter(|&c| !is_invisible(c)).map(narrow).collect();
        // A leading apostrophe is how a spreadsheet keeps a number as text.
        let rest = narrowed.trim();
        let rest = rest.strip_prefix('\'').unwrap_or(rest);
        // A symbol may stand outside the brackets of a negative, or inside.
        let (outer_percent, outer) = without_percent(rest);
        let unmarked = without_currency(outer);
        // The accounting format shows zero as a dash beside the currency.
        let is_zero = unmarked.len() < outer.len() && unmarked.strip_prefix(MINUSES) == Some("");
        let (accounting_minus, rest) = without_accounting_minus(if is_zero { "0" } else { unmarked });
        let (percent, rest) = if outer_percent { (true, rest) } else { without_percent(rest) };
        let rest = if accounting_minus { without_currency(rest) } else { rest };
        let (negative, rest) = match rest.strip_prefix(MINUSES) {
            _ if accounting_minus => (true, rest),
            Some(rest) => (true, rest),
            None => (false, rest.strip_prefix('+').unwrap_or(rest)),
        };
        let rest = rest.strip_prefix(CURRENCIES).unwrap_or(rest).trim_start();
        let (body, exponent) = match rest.split_once(['e', 'E']) {
            Some((body, exponent)) => (body, Some(exponent.replace(MINUSES, "-").parse().ok()?)),
            None => (rest, None),
        };
        Some(Self { text, negative, body: body.into(), exponent, percent })
    }

    /// The decimal mark, if the number can be read with only one of the two.
    pub(super) fn evidence(&self) -> Option<DecimalMark> {
        match (self.digits(DecimalMark::Point), self.digits(DecimalMark::Comma)) {
            (Some(_), None) => Some(DecimalMark::Point),
            (None, Some(_)) => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    pub(super) fn read(&self, convention: Convention) -> Result<Numeral, Fault> {
        let digits = match (self.digits(DecimalMark::Point), self.digits(DecimalMark::Comma), convention) {
            (Some(point), Some(comma), _) if point == comma => Some(point),
            (only, None, _) | (None, only, _) => only,
            (point, _, Convention::Known(DecimalMark::Point)) => point,
            (_, comma, Convention::Known(DecimalMark::Comma)) => comma,
            (point, _, Convention::LikelyPoint) if self.body.contains('.') => point,
            _ => return Err(Fault::AmbiguousNumber(excerpt(self.text.trim()))),
        };
        let sign = if self.negative { "-" } else { "" };
        // Moving the exponent is exact, where dividing by 100 is not.
        let numeral = digits.and_then(|digits| match (self.exponent, self.percent) {
            (None, false) => Numeral::new(&[sign, &digits].concat()),
            (exponent, percent) => {
                let exponent = i64::from(exponent.unwrap_or(0)) - 2 * i64::from(percent);
                Numeral::new(&format!("{sign}{digits}e{exponent}"))
            }
        });
        numeral.ok_or_else(|| Fault::NotANumber(excerpt(self.text)))
    }

    /// The digits around a plain point, if the number can be read with this decimal mark.
    fn digits(&self, mark: DecimalMark) -> Option<String> {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let (whole, fraction) = self.body.split_once(mark.symbol()).unwrap_or((&self.body, ""));
        let mut digits = String::from(whole);
        if let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) {
            let (first, rest) = whole.split_once(separator)?;
            let (middle, last) = rest.rsplit_once(separator).map_or((None, rest), |(a, b)| (Some(a), b));
            // India groups by twos above the thousands.
            let middle_is =
                |size| middle.is_none_or(|middle| middle.split(separator).all(|g| g.len() == size));
            let grouped = (separator == mark.other().symbol() || SPACERS.contains(&separator))
                && (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && (middle_is(3) || separator == ',' && first.len() < 3 && middle_is(2))
                && last.len() == 3
                && self.exponent.is_none();
            digits.retain(|c| !grouped || c != separator);
        }
        if !is_digits(&digits) || !is_digits(fraction) || digits.is_empty() && fraction.is_empty() {
            return None;
        }
        Some(if fraction.is_empty() { digits } else { format!("{digits}.{fraction}") })
    }
}

fn without_percent(text: &str) -> (bool, &str) {
    text.strip_suffix('%').map_or((false, text), |rest| (true, rest.trim()))
}

fn without_currency(text: &str) -> &str {
    text.strip_prefix(CURRENCIES).or_else(|| text.strip_suffix(CURRENCIES)).unwrap_or(text).trim()
}

/// Whether a list such as `1,5` or `1,5, 2` can be read as numbers with decimal commas.
pub(super) fn may_have_decimal_commas(list: &str) -> bool {
    let items = || list.split(", ");
    let is_number = |item| Spelling::new(item).is_some_and(|it| it.digits(DecimalMark::Comma).is_some());
    !list.starts_with('(')
        && items().any(|item| item.trim_end_matches(',').contains(','))
        && items().all(is_number)
}

/// Whether the text is a negative as accounts show it, `(5)` or `5-`, and what is left of it.
fn without_accounting_minus(text: &str) -> (bool, &str) {
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    bracketed.or_else(|| text.strip_suffix(MINUSES)).map_or((false, text), |rest| (true, rest.trim()))
}

/// Reads a number in any spelling.
pub(super) fn read(text: &str, convention: Convention) -> Result<Numeral, Fault> {
    let plain = text.len() <= LONGEST && text.bytes().all(|byte| byte.is_ascii_digit());
    match plain.then(|| Numeral::new(text)).flatten() {
        Some(numeral) => Ok(numeral),
        None => Spelling::new(text).ok_or_else(|| Fault::NotANumber(excerpt(text)))?.read(convention),
    }
}

/// As [`read`] and then [`value`], but quick for the plain numbers that most cells hold.
pub(super) fn read_value(text: &str, convention: Convention) -> Result<f64, Fault> {
    let has_points = matches!(convention, Convention::Known(DecimalMark::Point) | Convention::LikelyPoint);
    let is_plain = |byte: u8| byte.is_ascii_digit() || byte == b'-' || byte == b'.' && has_points;
    match (text.len() < 16 && text.bytes().all(is_plain)).then(|| text.parse::<f64>()) {
        Some(Ok(value)) => Ok(value + 0.0),
        _ => read(text, convention).map(|numeral| value(&numeral)),
    }
}

/// Whether the text is a number under any convention.
pub(super) fn is_number(text: &str) -> bool {
    text.contains(char::is_numeric)
        && !matches!(read_value(text, Convention::Unknown), Err(Fault::NotANumber(_)))
}

/// The nearest `f64`, except that a whole number too large to be exact stays past any exact bound.
pub(super) fn value(numeral: &Numeral) -> f64 {
    let near = numeral.to_f64();
    let whole = (near.abs() == (1_u64 << 53) as f64).then(|| numeral.to_i128()).flatten();
    // Adding 0 turns -0 into 0.
    whole.map_or(near + 0.0, crate::schema::Number::to_f64)
}

/// Zero-width characters and direction marks, which come along when text is pasted.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

/// The ASCII form of a full-width character, as East Asian keyboards type.
pub(super) fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { char::from((c as u32 - 0xFEE0) as u8) } else { c }
}
