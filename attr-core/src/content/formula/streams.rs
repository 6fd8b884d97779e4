//! Gives each source of chance in the content the key of a random stream.
//!
//! A key must outlast a change of numbers and the addition of other content. So it is made of the path
//! without its list positions, and of the names and kinds of action in the innermost list item.

use alloc::{boxed::Box, collections::BTreeMap, string::ToString, sync::Arc, vec::Vec};
use core::{any::Any, num::NonZeroU32};

use super::{Compiled, Formula, Node, Points, Variable};
use crate::content::{
    Content, Cue, Lifetime, Magnitude, NameKind, Segment, Span,
    part::{Part, Rule, View},
    walk::{Site, Visitor, walk},
};

/// 32-bit FNV-1a of `text` and a separator, going on from `hash`.
fn extend(hash: u32, text: &str) -> u32 {
    text.bytes().chain([0xFF]).fold(hash, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

const EMPTY: u32 = 0x811C_9DC5;

pub(crate) fn stream_key(name: &str) -> NonZeroU32 {
    NonZeroU32::new(extend(EMPTY, name)).unwrap_or(NonZeroU32::MIN)
}

/// Keys every chance and weight, and every formula that calls `random`, in content that has been linked.
pub(crate) fn assign_streams(content: &mut Content) {
    let mut outlines = Outlines::default();
    walk(content, &mut outlines);
    let (mut items, mut seen) = (outlines.owners.into_iter(), BTreeMap::<u32, u32>::new());
    walk(content, &mut |site: &Site, view: &mut View<'_>| {
        let Some(magnitude) = source_of_chance(site, view) else { return };
        let outline = items.next().flatten().map_or(EMPTY, |item| outlines.hashes[item]);
        let hash = site.path.iter().fold(outline, |hash, segment| match segment {
            Segment::Key(key) => extend(hash, key),
            Segment::Entry(name) => extend(hash, name),
            Segment::Item(_) => hash,
        });
        // Sources that look alike are told apart by their order.
        let earlier = *seen.entry(hash).and_modify(|count| *count += 1).or_default();
        let stream = NonZeroU32::new(hash.wrapping_add(earlier)).or(Some(NonZeroU32::MIN));
        *magnitude = Magnitude::Formula(Formula { stream, ..as_formula(magnitude) });
    });
}

fn source_of_chance<'v>(site: &Site, view: &'v mut View<'_>) -> Option<&'v mut Magnitude> {
    let magnitude = match view {
        View::Magnitude(magnitude) => &mut **magnitude,
        View::Span(Span { amount, .. }) | View::Lifetime(Lifetime::For(Span { amount, .. })) => amount,
        _ => return None,
    };
    (site.is(Rule::Fraction) || site.is(Rule::Weight) || magnitude.reads().random).then_some(magnitude)
}

/// Only a formula has room for a key.
fn as_formula(magnitude: &Magnitude) -> Formula {
    let root = match magnitude {
        Magnitude::Formula(formula) => return formula.clone(),
        Magnitude::Number(number) => Node::Number(*number),
        Magnitude::ByLevel(numbers) => {
            Node::Lookup(Points::new(&[], numbers, false), Box::new(Node::Read(Variable::Level)))
        }
    };
    let compiled = Some(Arc::new(Compiled { root, named: None }));
    Formula { compiled, ..magnitude.to_string().as_str().into() }
}

/// Hashes what each list item does, leaving out its numbers and its cues.
#[derive(Default)]
struct Outlines {
    /// By item, in the order of the walk.
    hashes: Vec<u32>,
    /// The items that the walk is inside, each with the length of its path.
    open: Vec<(usize, usize)>,
    /// The innermost item around each source of chance.
    owners: Vec<Option<usize>>,
}

impl Visitor for Outlines {
    fn enter(&mut self, site: &Site, view: &mut View<'_>) {
        let is_open = self.open.last().is_some_and(|&(_, depth)| depth == site.path.len());
        if matches!(site.path.last(), Some(Segment::Item(_))) && !is_open {
            self.open.push((self.hashes.len(), site.path.len()));
            self.hashes.push(EMPTY);
        }
        if source_of_chance(site, view).is_some() {
            self.owners.push(self.open.last().map(|&(item, _)| item));
        }
        let word = match view {
            View::Name(kind, name) if *kind != NameKind::Cue => name.as_str(),
            View::Choice(choice) if matches!(site.path.last(), Some(Segment::Item(_))) => {
                let kind = choice.chosen();
                if choice.payload().is_some_and(|payload| (payload as &dyn Any).is::<Cue>()) {
                    return;
                }
                kind
            }
            _ => return,
        };
        self.open.iter().for_each(|&(item, _)| self.hashes[item] = extend(self.hashes[item], word));
    }

    fn leave(&mut self, site: &Site, _: &mut dyn Part) {
        self.open.pop_if(|(_, depth)| *depth == site.path.len());
    }
}
