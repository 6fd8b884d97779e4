//! Items. While content is linked and run, each item's effect is one of `effects`, after the others,
//! so that whatever serves effects serves items too.

use alloc::{boxed::Box, format, vec::Vec};
use core::mem;

use super::graph::Graph;
use crate::{
    content::{Content, Effect, Item, Magnitude, Name, Path, Problem, ProblemKind, Roll, Segment, Variable},
    schema::names::nearest,
};

impl Content {
    /// Moves each item's effect to the end of `effects`.
    pub(super) fn fold_items(&mut self) {
        for (name, item) in &mut self.items.0 {
            self.effects.0.push((name.clone(), mem::replace(&mut item.effect, Effect::forever())));
        }
    }

    /// In folded content, the place among `effects` of the first item's.
    pub(crate) fn first_item(&self) -> usize {
        self.effects.len() - self.items.len()
    }

    /// Folded content as it was written, if that differs.
    pub(super) fn unfolded(&self) -> Option<Box<Self>> {
        self.items.0.first()?;
        let mut content = Box::new(self.clone());
        let effects = content.effects.0.split_off(self.first_item());
        content.items.0.iter_mut().zip(effects).for_each(|((_, item), (_, effect))| item.effect = effect);
        Some(content)
    }
}

fn entry(table: &'static str, name: &Name) -> Path {
    Path::from_iter([Segment::Key(table), Segment::Entry(name.clone())])
}

/// Checks the items of folded content, and gives the problems of their effects the items' paths.
pub(super) fn report(content: &Content, graph: &Graph, needs: &[Vec<Box<str>>], problems: &mut Vec<Problem>) {
    if content.items.is_empty() {
        return;
    }
    let (first, items) = (content.first_item(), &content.items.0);
    let item_at = |effect: usize| Some(&items.get(effect.checked_sub(first)?)?.0);
    for edge in &graph.edges {
        if let Some(name) = item_at(edge.to) {
            let message = format!("`{name}` is an item, which only the game can equip; name an effect");
            problems.push(Problem::error(ProblemKind::WrongType, &edge.site.path, message));
        }
    }
    for (name, effect) in content.effects.iter() {
        if let Some(base) = effect.extends.as_ref().and_then(|base| item_at(base.index())) {
            let message = format!("`{base}` is an item, which only another item can extend");
            let path = entry("effects", name).join(Segment::Key("extends"));
            problems.push(Problem::error(ProblemKind::WrongType, &path, message));
        }
    }
    for ((name, item), needs) in items.iter().zip(&needs[first..]) {
        check(content, item, needs, &entry("items", name), problems);
    }

    let names: hashbrown::HashSet<&Name> = items.iter().map(|(name, _)| name).collect();
    let effects: hashbrown::HashSet<&Name> =
        content.effects.0[..first].iter().map(|(name, _)| name).collect();
    for problem in problems.iter_mut() {
        let [Segment::Key("effects"), Segment::Entry(name), rest @ ..] = &problem.path[..] else { continue };
        let is_clash = effects.contains(name) && rest.is_empty() && problem.kind == ProblemKind::Duplicate;
        if names.contains(name) && (is_clash || !effects.contains(name)) {
            if is_clash {
                problem.message = format!("`{name}` is both an item and an effect; rename one of them");
            }
            problem.path = entry("items", name).iter().chain(rest).cloned().collect();
        }
    }
    // An item's name is checked in both tables.
    let mut seen = hashbrown::HashSet::new();
    problems.retain(|problem| {
        problem.path.len() != 2 || seen.insert((problem.path.clone(), problem.message.clone()))
    });
}

fn check(content: &Content, item: &Item, needs: &[Box<str>], path: &Path, problems: &mut Vec<Problem>) {
    for need in needs.iter().filter(|need| item.rolls.get(need).is_none()) {
        let advice = match nearest(need, item.rolls.iter().map(|(name, _)| name.as_str())) {
            Some(near) => format!("did you mean `given.{near}`?"),
            None => format!("write `rolls.{need} = {{ min = 1, max = 2 }}`"),
        };
        let message =
            format!("this leads to a formula that reads `given.{need}`, which it does not roll; {advice}");
        problems.push(Problem::error(ProblemKind::Missing, path, message));
    }
    let mut slots: Vec<usize> = item.slots.iter().map(|slot| slot.index()).collect();
    slots.sort_unstable();
    for same in slots.chunk_by(|a, b| a == b) {
        if let Some((name, count)) =
            content.item_slots.0.get(same[0]).filter(|(_, count)| same.len() > *count as usize)
        {
            let message =
                format!("it takes `{name}` {} times, and `item_slots` has only {count}", same.len());
            problems.push(Problem::error(
                ProblemKind::OutOfRange,
                &path.join(Segment::Key("slots")),
                message,
            ));
        }
    }
    for (name, Roll { min, max, step }) in item.rolls.iter() {
        let path = path.join(Segment::Key("rolls")).join(Segment::Entry(name.clone()));
        let reads_more = |amount: &Magnitude| matches!(amount, Magnitude::Formula(formula) if formula.reads_any(&|read| read != Variable::Level));
        if [min, max].into_iter().chain(step).any(reads_more) {
            let message = "an item is rolled before anyone wears it, so this can read only `level`";
            problems.push(Problem::error(ProblemKind::Formula, &path, message));
        } else if let Some((min, max)) = min.number().zip(max.number()).filter(|(min, max)| min > max) {
            let message = format!("its `min` of {min} is above its `max` of {max}");
            problems.push(Problem::error(ProblemKind::OutOfRange, &path, message));
        }
    }
}
