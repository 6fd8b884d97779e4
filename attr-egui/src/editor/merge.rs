//! Joining what changed on disk with what changed in the editor, definition by definition.

use std::collections::HashMap;

use attr_core::content::{
    Content, Name, Path, Segment,
    part::{List, Part, View, is_written_alike, written_values},
};

use super::parts::{find, place_of};

fn names(table: &mut dyn List) -> Vec<Name> {
    (0..table.count()).filter_map(|place| table.name(place).cloned()).collect()
}

/// Whether both would be written the same, so that what an entry only inherits is no change to it.
fn is_alike(a: Option<&mut dyn Part>, b: Option<&mut dyn Part>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => is_written_alike(a, b),
        (a, b) => a.is_none() && b.is_none(),
    }
}

/// The definitions that `a` and `b` do not have alike.
fn differences(a: &mut Content, b: &mut Content) -> Vec<Path> {
    let (View::Record(a), View::Record(b)) = (a.view(), b.view()) else { return Vec::new() };
    let mut paths = Vec::new();
    for (a, b) in a.into_iter().zip(b).filter(|(field, _)| field.name != "tags") {
        let key = Path::from_iter([Segment::Key(a.name)]);
        if let (View::List(a), View::List(b)) = (a.part.view(), b.part.view())
            && a.is_table()
        {
            let mut others: HashMap<Name, usize> = names(b).into_iter().zip(0..).collect();
            let mut changed = names(a);
            let mut places = 0..;
            changed.retain(|name| {
                let other = others.remove(name).and_then(|place| b.item(place));
                !is_alike(places.next().and_then(|place| a.item(place)), other)
            });
            changed.extend(names(b).into_iter().filter(|name| others.contains_key(name)));
            paths.extend(changed.into_iter().map(|name| key.join(Segment::Entry(name))));
        } else if !is_written_alike(a.part, b.part) {
            paths.push(key);
        }
    }
    paths
}

/// `theirs`, with the changes that `mine` has made to `base`. Where both changed a definition in different
/// ways it is mine, and its path is among `clashes`.
pub(super) fn merge(
    base: &mut Content,
    mine: &mut Content,
    theirs: &Content,
    clashes: &mut Vec<Path>,
) -> Content {
    let mut merged = theirs.clone();
    merged.tags.retain(|tag| mine.tags.contains(tag) || !base.tags.contains(tag));
    let added = mine.tags.iter().filter(|tag| !base.tags.contains(tag) && !theirs.tags.contains(tag));
    merged.tags.extend(added.cloned());
    // An unsettled clash is still one, whatever has changed since, unless both sides now agree.
    let (earlier, mut edited) = (std::mem::take(clashes), differences(mine, base));
    edited.extend(earlier.iter().filter(|clash| !edited.contains(clash)).cloned().collect::<Vec<_>>());
    for path in edited {
        if !is_alike(find(mine, &path), find(&mut merged, &path)) {
            if earlier.contains(&path) || !is_alike(find(base, &path), find(&mut merged, &path)) {
                clashes.push(path.clone());
            }
            take(&mut merged, mine, &path);
        }
    }
    merged
}

/// Makes the definition at `path` as it is in `from`, or removes it if `from` has none.
pub(super) fn take(content: &mut Content, from: &mut Content, path: &[Segment]) -> Option<()> {
    content.spellings_mut().copy(from.spellings(), path, path);
    let (wanted, [table, entry @ Segment::Entry(name)]) = (find(from, path), path) else {
        find(content, path)?.assign(find(from, path)?);
        return Some(());
    };
    let View::List(table) = find(content, std::slice::from_ref(table))?.view() else { return None };
    match (wanted, place_of(table, entry)) {
        (Some(wanted), Some(place)) => table.item(place)?.assign(wanted),
        (Some(wanted), None) => {
            table.append().assign(wanted);
            table.name(table.count() - 1)?.clone_from(name);
        }
        (None, place) => table.delete(place?),
    }
    Some(())
}

/// Each value of the definition at `path` that differs: its place, and its text in either content.
pub(super) fn compare(mine: &mut Content, theirs: &mut Content, path: &[Segment]) -> Vec<[String; 3]> {
    let [mine, theirs] = [mine, theirs].map(|content| find(content, path).map(written_values));
    let text = |values: &Option<Vec<(String, String)>>, place: &str| match values {
        Some(values) => {
            values.iter().find(|(at, _)| at == place).map_or("(not set)", |(_, text)| text).into()
        }
        None => String::from("(deleted)"),
    };
    let mut rows: Vec<[String; 3]> = Vec::new();
    for (place, _) in mine.iter().chain(&theirs).flatten() {
        let row = [place.replace('_', " "), text(&mine, place), text(&theirs, place)];
        if row[1] != row[2] && !rows.contains(&row) {
            rows.push(row);
        }
    }
    rows
}
