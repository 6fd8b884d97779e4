//! Text with placeholders, such as `Deals {damage} damage, with a {chance:%} chance to stun`.

use core::{fmt, iter};

use crate::schema::decimal;

/// The decimals that a number is rounded to, unless its format says otherwise.
const DECIMALS: u8 = 2;

pub(crate) enum Piece<'a> {
    Text(&'a str),
    /// A pair of braces with all that is between them, or an opening one that is never closed.
    Placeholder(&'a str),
}

/// `{{` and `}}` are single braces, and a `}` on its own is text.
pub(crate) fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    iter::from_fn(move || {
        let is_doubled = rest.starts_with("{{") || rest.starts_with("}}");
        let first = rest.chars().next()?;
        let next_brace = rest.match_indices(['{', '}']).find(|&(at, _)| at > 0);
        let end = match next_brace {
            _ if is_doubled => 2,
            Some((at, "}")) if first == '{' => at + 1,
            Some((at, _)) => at,
            None => rest.len(),
        };
        let (piece, after) = rest.split_at(end);
        rest = after;
        Some(match first {
            _ if is_doubled => Piece::Text(&piece[1..]),
            '{' => Piece::Placeholder(piece),
            _ => Piece::Text(piece),
        })
    })
}

/// The name in a placeholder, and its format if that is valid. `None` if it is not closed.
pub(crate) fn parse(placeholder: &str) -> Option<(&str, Option<Format>)> {
    let inside = placeholder.strip_prefix('{')?.strip_suffix('}')?;
    let (name, format) = inside.split_once(':').unwrap_or((inside, ""));
    Some((name.trim(), Format::parse(format.trim())))
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Sign {
    #[default]
    IfNegative,
    Always,
    Never,
}

/// What follows the colon in a placeholder: a sign, a number of decimals and `%`, each if wanted.
#[derive(Clone, Copy, Default)]
pub(crate) struct Format {
    sign: Sign,
    decimals: Option<u8>,
    is_percentage: bool,
}

impl Format {
    pub(crate) const USAGE: &str =
        "after the `:` write `+` or `-` for a sign or none, `.1` for decimals, and `%`";

    fn parse(text: &str) -> Option<Self> {
        let (text, is_percentage) = text.strip_suffix('%').map_or((text, false), |text| (text, true));
        let (sign, decimals) = match text.as_bytes() {
            [b'+', rest @ ..] => (Sign::Always, rest),
            [b'-', rest @ ..] => (Sign::Never, rest),
            rest => (Sign::IfNegative, rest),
        };
        let decimals = match decimals {
            [] => None,
            [b'.', digit @ b'0'..=b'9'] => Some(digit - b'0'),
            _ => return None,
        };
        Some(Self { sign, decimals, is_percentage })
    }

    /// Writes one number, a range if its ends look different, or `?` for NaN.
    pub(crate) fn write(self, f: &mut fmt::Formatter<'_>, min: f64, max: f64) -> fmt::Result {
        if min.is_nan() || max.is_nan() {
            return f.write_str("?");
        }
        let (one, other) = (self.rounded(min), self.rounded(max));
        self.write_number(f, one.min(other), self.sign == Sign::Always)?;
        if one != other {
            f.write_str("–")?;
            self.write_number(f, one.max(other), false)?;
        }
        f.write_str(if self.is_percentage { "%" } else { "" })
    }

    fn rounded(self, number: f64) -> f64 {
        let number = if self.sign == Sign::Never { number.abs() } else { number };
        let number = if self.is_percentage { number * 100.0 } else { number };
        let scale = libm::pow(10.0, self.decimals.unwrap_or(DECIMALS).into());
        // Adding 0 turns -0 into 0.
        libm::round(decimal::product(number * scale)) / scale + 0.0
    }

    fn write_number(self, f: &mut fmt::Formatter<'_>, number: f64, has_plus: bool) -> fmt::Result {
        f.write_str(if has_plus && number >= 0.0 { "+" } else { "" })?;
        match self.decimals {
            Some(decimals) => write!(f, "{number:.*}", usize::from(decimals)),
            None => write!(f, "{number}"),
        }
    }
}
