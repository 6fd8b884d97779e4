//! Paths such as `actors.mage.priority[0].if`, into a scenario, content or a report.

/// Splits off the first step. A name may hold dots, so the longest of `names` that fits is taken whole.
pub(crate) fn split(path: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> (&str, &str) {
    let ends_a_step = |rest: &str| rest.is_empty() || rest.starts_with(['.', '[']);
    let fitting = names.into_iter().filter_map(|name| {
        let name = name.as_ref();
        (!name.is_empty() && path.strip_prefix(name).is_some_and(ends_a_step)).then_some(name.len())
    });
    let (step, rest) = match (fitting.max(), path.strip_prefix('[')) {
        (Some(length), _) => path.split_at(length),
        (None, Some(inside)) => inside.split_once(']').unwrap_or((inside, "")),
        (None, None) => path.split_at(path.find(['.', '[']).unwrap_or(path.len())),
    };
    (step, rest.strip_prefix('.').unwrap_or(rest))
}

/// Splits off a place in a list of `count` items.
pub(crate) fn split_place(path: &str, count: usize) -> Result<(usize, &str), String> {
    let (step, rest) = split(path, [""; 0]);
    match step.parse() {
        Ok(place) if place < count => Ok((place, rest)),
        _ if count == 0 => Err(format!("the list is empty, so it has no `{step}`")),
        _ => Err(format!("`{step}` is no place in this list; write one from [0] to [{}]", count - 1)),
    }
}

pub(crate) fn join(path: &str, step: &str) -> String {
    if path.is_empty() { step.into() } else { format!("{path}.{step}") }
}
