//! Where in its files each part of some content was written.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

use hashbrown::HashMap;

use super::Segment;

/// A file's name, and a line in it from 1.
pub(crate) type Origin = (Arc<str>, u32);

/// A tree of origins, shaped like the content. It plays no part in comparisons.
#[derive(Clone, Default)]
pub(crate) struct Origins(Option<Arc<Tree>>);

#[derive(Clone, Default)]
struct Tree {
    /// From a parent and a step to a place in `origins`.
    children: HashMap<(Option<u32>, Segment), u32>,
    origins: Vec<Origin>,
}

impl Origins {
    /// Notes a part's origin, unless it has one, and gives what its children name as their parent.
    #[cfg(feature = "files")]
    pub(crate) fn note(&mut self, parent: Option<u32>, segment: Segment, origin: Origin) -> u32 {
        let Tree { children, origins } = Arc::make_mut(self.0.get_or_insert_default());
        *children.entry((parent, segment)).or_insert_with(|| {
            origins.push(origin);
            origins.len() as u32 - 1
        })
    }

    /// Keeps a definition's origin under its new name.
    pub(super) fn rename(&mut self, table: &'static str, from: Segment, to: Segment) -> Option<()> {
        let children = &mut Arc::make_mut(self.0.as_mut()?).children;
        let table = Some(*children.get(&(None, Segment::Key(table)))?);
        let definition = children.remove(&(table, from))?;
        children.insert((table, to), definition);
        Some(())
    }

    /// The origin of the part at `path`, or of the nearest one around it within its definition.
    pub(crate) fn find(&self, path: &[Segment]) -> Option<&Origin> {
        let tree = self.0.as_ref()?;
        let mut found = None;
        for (depth, segment) in path.iter().enumerate() {
            match tree.children.get(&(found, segment.clone())) {
                Some(&child) => found = Some(child),
                None if depth < 2 => return None,
                None => break,
            }
        }
        tree.origins.get(found? as usize)
    }
}

impl PartialEq for Origins {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Origins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
