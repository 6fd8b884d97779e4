//! Where in its files each part of some content was written.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

use hashbrown::HashMap;

use super::{Segment, spelling::Spellings};

/// A file's name, and a line in it from 1.
pub(crate) type Origin = (Arc<str>, u32);

/// A tree of origins, shaped like the content. It plays no part in comparisons.
#[derive(Clone, Default)]
pub(crate) struct Origins {
    tree: Option<Arc<Tree>>,
    pub spellings: Spellings,
}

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
        let Tree { children, origins } = Arc::make_mut(self.tree.get_or_insert_default());
        *children.entry((parent, segment)).or_insert_with(|| {
            origins.push(origin);
            origins.len() as u32 - 1
        })
    }

    /// Keeps a definition's origin under its new name.
    pub(super) fn rename(&mut self, table: &'static str, from: Segment, to: Segment) -> Option<()> {
        let [old, new] = [&from, &to].map(|name| [Segment::Key(table), name.clone()]);
        self.spellings.copy(&self.spellings.clone(), &old, &new);
        let children = &mut Arc::make_mut(self.tree.as_mut()?).children;
        let table = Some(*children.get(&(None, Segment::Key(table)))?);
        let definition = children.remove(&(table, from))?;
        children.insert((table, to), definition);
        Some(())
    }

    /// The origin of the part at `path` and of all within it, in the order in which they were read. Each
    /// of those within has the first step that leads to it.
    #[cfg(feature = "files")]
    pub(crate) fn within(&self, path: &[Segment]) -> Option<Vec<(Option<&Segment>, &Origin)>> {
        let Tree { children, origins } = &**self.tree.as_ref()?;
        let child = |parent, segment: &Segment| children.get(&(parent, segment.clone())).map(|&it| Some(it));
        let root = path.iter().try_fold(None, child)??;
        let mut later: Vec<_> = children.iter().filter(|&(_, &child)| child > root).collect();
        // A parent is noted before its children.
        later.sort_unstable_by_key(|&(_, &child)| child);
        let mut steps = alloc::collections::BTreeMap::from([(root, None)]);
        for ((parent, segment), &child) in later {
            if let Some(&step) = parent.and_then(|parent| steps.get(&parent)) {
                steps.insert(child, step.or(Some(segment)));
            }
        }
        Some(steps.into_iter().map(|(part, step)| (step, &origins[part as usize])).collect())
    }

    /// The origin of the part at `path`, or of the nearest one around it within its definition.
    pub(crate) fn find(&self, path: &[Segment]) -> Option<&Origin> {
        let tree = self.tree.as_ref()?;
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
