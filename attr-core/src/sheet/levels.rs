//! The header of a curve file: what is a level, and which line holds them.

use alloc::vec::Vec;

use super::{
    fault::Fault,
    grid::Candidate,
    layout::{Layout, Slot, folded},
    number::{self, Convention},
};

/// What may stand before a level's number, folded.
const LEVEL_WORDS: [&str; 7] = ["", "level", "lvl", "lv", "l", "rank", "tier"];
/// Far above any level, and low enough that the distance between two is finite.
const HIGHEST_LEVEL: f64 = 1e15;

/// The number in a header such as `10`, `Level 10` or `Lv.10`.
fn level_text(header: &str) -> Option<&str> {
    let (word, _) = header.split_at(header.find(char::is_numeric)?);
    let start = if word.contains(char::is_alphabetic) { word.len() } else { 0 };
    // `(1)` and `60-` would read as negative.
    let is_level =
        LEVEL_WORDS.contains(&folded(word).as_str()) && header.trim_end().ends_with(char::is_numeric);
    is_level.then(|| &header[start..])
}

pub(super) fn level(header: &str, convention: Convention) -> Option<Result<f64, Fault>> {
    match number::read(level_text(header)?, convention).map(|numeral| number::value(&numeral)) {
        Ok(level) if level.abs() > HIGHEST_LEVEL => None,
        Err(Fault::NotANumber(_)) => None,
        result => Some(result),
    }
}

pub(super) fn is_level(header: &str) -> bool {
    level(header, Convention::Unknown).is_some()
}

/// The group and attribute in `MaxHealth`, `Zombie.MaxHealth` or Unreal's `Zombie.HealthSet.MaxHealth`.
pub(super) fn split_name<'a>(layout: &Layout, name: &'a str) -> Option<(Option<&'a str>, Slot)> {
    // The whole name first, for `Max. Health`.
    layout.attribute(name).map(|slot| (None, slot)).or_else(|| {
        let ((group, rest), (_, last)) = (name.split_once('.')?, name.rsplit_once('.')?);
        Some((Some(group.trim()), layout.attribute(rest).or_else(|| layout.attribute(last))?))
    })
}

pub(super) fn find_header(layout: &Layout, lines: &[Vec<&str>]) -> Option<Candidate> {
    let top = along_top(layout, lines);
    top.filter(|top| top.fields > 0).or_else(|| down_side(layout, lines)).or(top)
}

/// A line such as `Level,MaxHealth,Armor`, with a level under its first cell.
fn down_side(layout: &Layout, lines: &[Vec<&str>]) -> Option<Candidate> {
    lines.array_windows().enumerate().find_map(|(index, [header, below])| {
        let side = below.iter().position(|cell| !cell.is_empty()).filter(|&side| is_level(below[side]))?;
        let (corner, names) = header.get(side..)?.split_first()?;
        let fields = names.iter().filter(|name| split_name(layout, name).is_some()).count();
        let side = Some(u16::try_from(side).ok().filter(|&side| side < u16::MAX)?);
        (fields > 0 && LEVEL_WORDS.contains(&folded(corner).as_str())).then_some(Candidate {
            index,
            fields,
            fit: (fields, 0),
            side,
        })
    })
}

/// The line with the most levels, of those above the first curve.
fn along_top(layout: &Layout, lines: &[Vec<&str>]) -> Option<Candidate> {
    let names_attribute = |line: &[&str]| line.iter().any(|cell| split_name(layout, cell).is_some());
    let levels = |line: &[&str]| line.iter().filter(|cell| is_level(cell)).count();
    let width = |line: &[&str]| line.iter().rposition(|cell| !cell.is_empty());
    let mut best: Option<Candidate> = None;
    for (index, line) in lines.iter().enumerate() {
        let fit = (levels(line), 0);
        // A slip in the header must not let the row of numbers under it take its place.
        let is_under = |best: Candidate| {
            let header = &lines[best.index];
            best.fit.0 > 1 && !header[0].is_empty() && width(header) >= width(line)
        };
        // A corner cell may say `Level`, which may also be an attribute.
        let is_curve =
            names_attribute(line) && !line.iter().any(|cell| folded(cell) == "level" && best.is_none());
        if is_curve && fit.0 > 0 {
            break;
        } else if fit.0 > 0 && best.is_none_or(|best| fit > best.fit && !is_under(best)) {
            best = Some(Candidate { index, fields: 0, fit, side: None });
        }
    }
    let curves =
        |best: Candidate| lines[best.index + 1..].iter().filter(|line| names_attribute(line)).count();
    best.map(|best| Candidate { fields: curves(best), ..best })
}

/// Whether a header that is no level was meant as one, as `1O` was. Less is needed of one that
/// `is_between` the names and the last level: a blank, any digit, or what a failed formula leaves.
pub(super) fn is_mistyped_level(header: &str, is_between: bool) -> bool {
    let word = folded(header);
    let is_like_digit = |c: char| c.is_numeric() || "oil".contains(c);
    let after_word = LEVEL_WORDS[1..].iter().filter_map(|start| word.strip_prefix(start));
    let is_failure = header.starts_with('#') || ["nan", "inf", "na"].contains(&word.as_str());
    header.starts_with(char::is_numeric)
        || is_between && (header.is_empty() || is_failure || header.contains(char::is_numeric))
        || header.contains(char::is_alphabetic)
            && after_word.chain([&*word]).any(|rest| !rest.is_empty() && rest.chars().all(is_like_digit))
}
