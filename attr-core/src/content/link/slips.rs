//! Warnings of values that are valid, but most likely a slip: a missing `%`, a wrong unit, a wrong name.

use alloc::{format, string::String, vec::Vec};
use core::{any::Any, iter::successors};

use hashbrown::{HashMap, HashSet};

use crate::{
    attributes::Operator,
    content::{
        Ability, Boost, Change, Content, Effect, EffectModifier, Lifetime, Magnitude, Name, Operation, Path,
        Problem, ProblemKind, Scaling, Segment, Span, StatModifier, TagName, Vocabulary,
        part::{Part, Rule, View},
        spelling::Spellings,
        walk::{Site, Visitor, walk},
    },
};

/// A share of this size, 1000%, is taken for a percentage that lacks its sign.
const ABSURD_SHARE: f64 = 10.0;
/// How far up a chain of `extends` a spelling is looked for. The chain may be a cycle.
const MAX_BASES: usize = 16;

/// `content` has its names resolved.
pub(super) fn report(content: &mut Content, vocabulary: &Vocabulary, problems: &mut Vec<Problem>) {
    let scales = content.combat.outgoing.iter().chain(&content.combat.incoming);
    let scales = scales.filter(|scale| !matches!(scale.scaling, Scaling::Plus | Scaling::Minus));
    let paths = |table, child: &Name, base: Option<&Name>| {
        let path = |name: &Name| Path::from_iter([Segment::Key(table), Segment::Entry(name.clone())]);
        base.map(|base| (path(child), path(base)))
    };
    let effects =
        content.effects.iter().filter_map(|(name, it)| paths("effects", name, it.extends.as_deref()));
    let abilities =
        content.abilities.iter().filter_map(|(name, it)| paths("abilities", name, it.extends.as_deref()));
    let items = content.items.iter().filter_map(|(name, it)| paths("items", name, it.extends.as_deref()));
    let mut slips = Slips {
        vocabulary,
        spellings: content.spellings().clone(),
        bases: effects.chain(abilities).chain(items).collect(),
        scales: scales.map(|scale| scale.attribute.index()).collect(),
        abilities: content.abilities.iter().map(|(name, _)| name.clone()).collect(),
        stats: HashMap::new(),
        tagged_stats: HashSet::new(),
        problems,
    };
    for (name, ability) in content.abilities.iter() {
        for (stat, _) in ability.stats.iter() {
            slips.stats.entry(stat.clone()).or_default().insert(name.clone());
            let tags = ability.tags.iter().flat_map(TagName::lineage);
            slips.tagged_stats.extend(tags.map(|tag| (tag.into(), stat.clone())));
        }
    }
    walk(content, &mut slips);
}

struct Slips<'a> {
    vocabulary: &'a Vocabulary,
    spellings: Spellings,
    /// The path of the base of each definition that has one.
    bases: HashMap<Path, Path>,
    /// The attributes that multiply hits, and so are shares whatever their unit.
    scales: HashSet<usize>,
    abilities: HashSet<Name>,
    /// The abilities that have each stat.
    stats: HashMap<Name, HashSet<Name>>,
    /// Each tag, with each stat that an ability under it has.
    tagged_stats: HashSet<(Name, Name)>,
    problems: &'a mut Vec<Problem>,
}

impl Visitor for Slips<'_> {
    fn enter(&mut self, site: &Site, view: &mut View<'_>) {
        if let View::Magnitude(amount) = view
            && site.is(Rule::Percentage)
        {
            self.share(&site.path, amount, -ABSURD_SHARE);
        }
    }

    fn leave(&mut self, site: &Site, part: &mut dyn Part) {
        let (part, key): (&dyn Any, _) = (part, |key| site.path.join(Segment::Key(key)));
        if let Some(EffectModifier { attribute, operator, amount, .. }) = part.downcast_ref() {
            if operator.takes_share() {
                self.share(&key("amount"), amount, -1.0);
            } else if matches!(operator, Operator::Add | Operator::FinalAdd) {
                self.flat(&key("amount"), amount, attribute, "`operator = \"multi\"`");
            }
        } else if let Some(StatModifier { operator, amount, .. }) = part.downcast_ref() {
            if operator.takes_share() {
                self.share(&key("amount"), amount, -1.0);
            }
        } else if let Some(Change { attribute, operation, amount, of, .. }) = part.downcast_ref() {
            if of.is_some() {
                self.share(&key("amount"), amount, -ABSURD_SHARE);
            } else if *operation != Operation::Multiply {
                self.flat(&key("amount"), amount, attribute, "`of = \"max\"` or `of = \"current\"`");
            }
        } else if let Some(Effect { duration, period: Some(period), .. }) = part.downcast_ref() {
            self.within(&key("period"), period, duration);
        } else if let Some(Ability { duration, period, notifies, .. }) = part.downcast_ref() {
            period.iter().for_each(|period| self.within(&key("period"), period, duration));
            for (place, notify) in notifies.iter().enumerate() {
                self.within(&key("notifies").join(Segment::Item(place)), notify, duration);
            }
        } else if let Some(boost) = part.downcast_ref() {
            self.boost(&site.path, boost);
        }
    }
}

impl Slips<'_> {
    fn warn(&mut self, kind: ProblemKind, path: &Path, message: String) {
        self.problems.push(Problem::warning(kind, path, message));
    }

    fn is_percentage(&self, path: &Path, amount: &Magnitude) -> bool {
        let text = if let Magnitude::Formula(formula) = amount {
            formula.constant().map(|_| formula.text())
        } else {
            // What is inherited was typed in a base.
            let in_base = |path: &Path| {
                let base = self.bases.get(&Path::from_iter(path.get(..2)?.iter().cloned()))?;
                Some(base.iter().chain(&path[2..]).cloned().collect())
            };
            successors(Some(path.clone()), in_base)
                .take(MAX_BASES)
                .find_map(|path| self.spellings.of(&path, amount))
        };
        text.is_some_and(|text| text.contains('%'))
    }

    /// A share that is absurdly large, or below `lowest`. One that is written with `%` is meant.
    fn share(&mut self, path: &Path, amount: &Magnitude, lowest: f64) {
        let is_odd = |number: &f64| number.is_finite() && (*number < lowest || number.abs() >= ABSURD_SHARE);
        if let Some(number) = known(amount).into_iter().find(is_odd)
            && !self.is_percentage(path, amount)
        {
            let (number, percent) =
                (Magnitude::Number(number), Magnitude::Number(libm::round(number * 100.0)));
            let message = format!(
                "this is a share, so {number} means {percent}%; write \"{number}%\", or \"{percent}%\" if that is meant"
            );
            self.warn(ProblemKind::OutOfRange, path, message);
        }
    }

    /// A percentage that is taken as a plain number, on an attribute that is no share.
    fn flat(&mut self, path: &Path, amount: &Magnitude, attribute: &Name, cure: &str) {
        let field = self.vocabulary.attributes.get(attribute.index());
        if field.is_some_and(|field| !field.share)
            && !self.scales.contains(&attribute.index())
            && self.is_percentage(path, amount)
        {
            let message = format!(
                "this is the plain number {amount}, not a share of `{attribute}`; for a share write {cure}, or else write {amount}"
            );
            self.warn(ProblemKind::OutOfRange, path, message);
        }
    }

    /// A time that is longer than the duration in which it should fall, at every level.
    fn within(&mut self, path: &Path, time: &Span, duration: &Lifetime) {
        let Lifetime::For(duration) = duration else { return };
        let shortest = known(&time.amount).into_iter().reduce(f64::min);
        let longest = known(&duration.amount).into_iter().reduce(f64::max);
        if time.clock == duration.clock
            && shortest.zip(longest).is_some_and(|(time, end)| time > end && end > 0.0)
        {
            let message = format!(
                "{time} is longer than the `duration` of {duration}, so it ends first; a bare number is in seconds, and milliseconds are written as \"500ms\""
            );
            self.warn(ProblemKind::Unused, path, message);
        }
    }

    fn boost(&mut self, path: &Path, Boost { abilities, modifiers, .. }: &Boost) {
        for (place, StatModifier { stat, .. }) in modifiers.iter().enumerate() {
            // A stat or an ability that does not exist at all is an error already.
            let Some(owners) = self.stats.get(stat.as_str()) else { continue };
            let mut named = abilities.names.iter().filter(|name| self.abilities.contains(name.as_str()));
            let reaches = |tag: &TagName| self.tagged_stats.contains(&(tag.0.clone(), stat.0.clone()));
            let message = match named.find(|name| !owners.contains(name.as_str())) {
                Some(name) => format!(
                    "`{name}` has no stat `{stat}`, so this skips it; add `stats.{stat}` to `{name}`, and read it there as `ability.{stat}`"
                ),
                None if abilities.names.is_empty()
                    && !abilities.tags.is_empty()
                    && !abilities.tags.iter().any(reaches) =>
                {
                    format!(
                        "no ability with these tags has a stat `{stat}`, so this does nothing; tag one that has it, or add `stats.{stat}` to one"
                    )
                }
                None => continue,
            };
            let steps = [Segment::Key("modifiers"), Segment::Item(place), Segment::Key("stat")];
            self.warn(ProblemKind::Unused, &path.iter().cloned().chain(steps).collect(), message);
        }
    }
}

/// The numbers that `amount` is known to give.
fn known(amount: &Magnitude) -> Vec<f64> {
    match amount {
        Magnitude::Number(number) => alloc::vec![*number],
        Magnitude::ByLevel(numbers) => numbers.clone(),
        Magnitude::Formula(formula) => formula.constant().into_iter().collect(),
    }
}
