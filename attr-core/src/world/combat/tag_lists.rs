//! The lists of tags that hit reports share.

use alloc::{boxed::Box, sync::Arc};

use hashbrown::HashMap;

use crate::{
    content::TagName,
    world::{
        base::TagIndex,
        defs::{Defs, TagSet},
    },
};

/// When it holds this many, it starts afresh.
const MAX_LISTS: usize = 4096;

/// It goes by index, so a reload must replace it.
#[derive(Default)]
pub(crate) struct TagLists(HashMap<Box<[TagIndex]>, Arc<[TagName]>>);

impl TagLists {
    pub(crate) fn names(&mut self, defs: &Defs, tags: &TagSet) -> Arc<[TagName]> {
        if let Some(names) = self.0.get(tags.as_slice()) {
            return Arc::clone(names);
        } else if self.0.len() >= MAX_LISTS {
            self.0.clear();
        }
        let names: Arc<[TagName]> = tags.iter().map(|tag| defs.tag(tag).clone()).collect();
        self.0.insert(tags.as_slice().into(), Arc::clone(&names));
        names
    }
}
