//! The `each` action.

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};

use super::actions::ActionScope;
use crate::{
    AttributeType, EffectContext,
    content::Relation,
    world::{
        actor::state::Actor,
        base::{ActorId, Notes, index_of},
        defs::Selector,
        engine::Engine,
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// The actors that `selector` picks, best first. Of two that are as good, the lower id comes first,
    /// or the one that the game gave first.
    fn select(&mut self, selector: &Selector, scope: &ActionScope<'_, K, C>) -> Option<Vec<ActorId>> {
        let (cause, whose) = (&**scope.cause, self.who(scope, selector.whose));
        let mut skipped: Vec<ActorId> =
            selector.except.iter().filter_map(|&who| self.who(scope, who)).collect();
        skipped.extend(scope.target.filter(|_| selector.chain));
        let (view, rng) = self.view_and_rng();
        let actors = &view.state.actors;
        // A source that is gone has the team that it last had.
        let last_team = cause.captured.source.filter(|source| Some(source.actor) == whose).map(|it| it.team);
        let team = whose.and_then(|id| actors.get(id)).map(|actor| actor.team).or(last_team);
        let is_related = |id: ActorId, actor: &Actor<K, C>| {
            let is_enemy = team.map(|team| Some(id) != whose && view.state.is_hostile(team, actor.team));
            match &selector.of {
                Relation::Enemies => is_enemy == Some(true),
                Relation::Allies => is_enemy == Some(false),
                Relation::Everyone => true,
                Relation::Summons => whose.is_some() && view.owner_of(actor) == whose,
                Relation::Holders(effect) => actor
                    .effects
                    .iter()
                    .any(|live| (live.def, live.cause.instigator) == (index_of(effect), whose)),
            }
        };
        let candidates = match &selector.of {
            _ if selector.among_targets => cause.targets.to_vec(),
            Relation::Holders(effect) => {
                let holders = whose.into_iter().flat_map(|source| view.applied_by(source, index_of(effect)));
                holders.map(|id| id.actor).collect::<BTreeSet<_>>().into_iter().collect()
            }
            _ => actors.iter().map(|(id, _)| id).collect(),
        };
        let mut picks = Vec::new();
        for (id, actor) in candidates.into_iter().filter_map(|id| Some((id, actors.get(id)?))) {
            let context = view.context(cause, Some(actor), scope.stacks).about(&scope.about);
            let is_skipped = skipped.contains(&id)
                || (selector.chain && cause.captured.notes.has_mark(Notes::VISITED, id))
                || (actor.is_dead() && !selector.affects_dead);
            if !is_skipped && is_related(id, actor) && context.holds(&selector.requires, &actor.tags, rng)? {
                let rank =
                    selector.rank.as_ref().map(|(rank, sign)| Some(context.number(rank, rng)? * sign + 0.0));
                picks.push((rank.unwrap_or(Some(0.0))?, id));
            }
        }
        picks.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(count) = &selector.count {
            picks.truncate(self.eval(scope, |context, rng| context.count(count, 0, rng))? as usize);
        }
        Some(picks.into_iter().map(|(_, id)| id).collect())
    }

    /// A client sees only part of the world, so it leaves this to the server.
    #[inline(never)]
    pub(super) fn run_selected(&mut self, selector: &Selector, scope: &ActionScope<'_, K, C>) -> Option<()> {
        self.rng.is_authority().then_some(())?;
        let mut cause = Arc::clone(scope.cause);
        for pick in self.select(selector, scope)? {
            self.spend(pick).then_some(())?;
            if selector.chain {
                cause = self.derive(&cause, |_, cause| {
                    cause.captured.chain = cause.captured.chain.saturating_add(1);
                    for actor in scope.target.into_iter().chain([pick]) {
                        cause.captured.notes.mark(Notes::VISITED.into(), actor);
                    }
                });
            }
            self.run(&selector.then, &ActionScope { cause: &cause, target: Some(pick), ..*scope });
        }
        Some(())
    }
}
