//! Where each side and each fact has a meaning.

use alloc::{collections::BTreeSet, format, string::String};

use super::Linker;
use crate::content::{
    Fact, Property, Trigger, Who,
    part::{Choice, Rule},
    variable_place,
    walk::Site,
};

/// The facts that cost something to keep, and that some formula reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct FactsRead {
    /// The effects that read `effect.elapsed`.
    pub elapsed: BTreeSet<usize>,
    /// The effects that read any of `effect.*`.
    pub own_state: BTreeSet<usize>,
    /// The attributes and variables that are read as `paid.X`.
    pub paid: BTreeSet<usize>,
    /// The places of the variables that are read as `source.X`.
    pub of_source: BTreeSet<usize>,
    /// The effects whose holders an `each` or a formula asks for.
    pub holders: BTreeSet<usize>,
}

impl Linker<'_> {
    /// The effect that has the formula or the action at `site`. A boost's actions are the ability's.
    pub(super) fn own_effect(&self, site: &Site) -> Option<usize> {
        self.graph.owner(&self.names, site).filter(|&node| node < self.graph.effects)
    }

    fn trigger_at(&self, site: &Site) -> Option<Trigger> {
        site.is_within(Rule::Reactions).then_some(self.trigger)
    }

    /// Why `side` is nobody at `site`.
    pub(super) fn side_fault(&self, site: &Site, side: Who) -> Option<String> {
        let trigger = self.trigger_at(site);
        let reason = match side {
            Who::Other if trigger.is_none() => "outside a reaction; write `source` or `target`",
            Who::Other if trigger.is_some_and(|on| !on.has_other()) => {
                "on this trigger, which has no other side; write `holder` or `applier`"
            }
            Who::Applier if self.own_effect(site).is_none() => "outside an effect; write `source`",
            Who::Holder if site.is_within(Rule::DuringHit) && self.own_effect(site).is_none() => {
                "in the rules of combat; write `source` or `target`"
            }
            _ => return None,
        };
        Some(format!("`{}` is nobody {reason}", side.chosen()))
    }

    /// Notes that the formula at `site` reads `fact`, or says why it cannot.
    pub(super) fn fact(&mut self, site: &Site, fact: Fact) -> Result<(), String> {
        let trigger = self.trigger_at(site);
        let only = |holds: bool, message: &str| if holds { Ok(()) } else { Err(message.into()) };
        match fact {
            Fact::Of(_, Property::Charges(_)) if site.is(Rule::Stats) || site.is(Rule::ChargeCount) => {
                Err("`charges(…)` cannot be read here, since this may decide how many there are".into())
            }
            Fact::Of(side, Property::Holders(effect)) => {
                self.facts.holders.insert(effect as usize);
                only(
                    side != Who::Target,
                    "`holders(…)` is asked of whoever applied the effect, such as `source` or `applier`",
                )?;
                only(
                    site.is_within(Rule::Once) && !site.is(Rule::Guarded),
                    "nothing follows `holders(…)` as it changes; read it in an action or in a step of a hit",
                )?;
                self.side_fault(site, side).map_or(Ok(()), Err)
            }
            Fact::Of(side, property) => {
                if let (Who::Source, Property::Value(index)) = (side, property) {
                    self.facts.of_source.extend(variable_place(index as usize));
                }
                self.side_fault(site, side).map_or(Ok(()), Err)
            }
            Fact::EffectVariable(_) | Fact::TimeLeft | Fact::Duration | Fact::Elapsed => {
                let effect = self.own_effect(site).ok_or(
                    "`effect.*` is for an effect's own formulas; of another, ask `target.time_left(name)`",
                )?;
                self.facts.own_state.insert(effect);
                self.facts.elapsed.extend((fact == Fact::Elapsed).then_some(effect));
                only(!site.is_within(Rule::BeforeStart), "`effect.*` is not known until the effect has begun")
            }
            Fact::Paid(index) => {
                self.facts.paid.insert(index as usize);
                let attribute = self.names.vocabulary.attributes.get(index as usize);
                only(
                    attribute.is_none_or(|it| it.pool),
                    "`paid.*` takes a pool or a variable that a cost names",
                )?;
                only(
                    !(site.is(Rule::CostAmount) || site.is(Rule::Stats)),
                    "`paid.*` is not known until the costs are; read it in an action, such as `on_hit`",
                )
            }
            Fact::ChangeFrom | Fact::ChangeTo | Fact::ChangeAmount => only(
                trigger.is_some_and(Trigger::is_about_value),
                "`change.*` is only for a reaction `on` \"changed\" or \"depleted\"",
            ),
            Fact::SignalAmount => only(
                trigger == Some(Trigger::Signal),
                "`signal.amount` is only for a reaction `on` \"signal\"",
            ),
            Fact::Ended(_) => only(
                site.is_within(Rule::AfterEnd) || trigger == Some(Trigger::EffectLost),
                "`end.*` is only for an effect's `on_end`, and a reaction `on` \"effect_lost\"",
            ),
            Fact::HitHas(_) => only(
                site.is_within(Rule::DuringHit) || site.is(Rule::HitAmount),
                "a hit's tags can be read only while it is worked out: in its amount, in `combat`'s steps or in a \
                 modifier's `when`; a reaction asks for them with `when.hit`",
            ),
            Fact::Time => Ok(()),
        }
    }
}
