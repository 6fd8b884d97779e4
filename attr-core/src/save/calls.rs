//! Saving and restoring a world, or one of its actors.

use alloc::{boxed::Box, vec, vec::Vec};
use core::{borrow::Borrow, mem};

use serde::Serialize;

use super::{
    RestoreError, RestoreNote, RestoreReport, SavedActor, SavedWorld,
    arrival::Arrival,
    auras,
    digest::fingerprint,
    envelope::Envelope,
    format as saved,
    import::{Move, lower_serials},
    read::{Reader, actor_id, ensure, within},
    write::{Writer, who},
};
use crate::{
    AttributeType, EffectContext,
    attributes::Wide,
    world::{
        ActorId, EventKind, LaunchId, Rules, Team, World, WorldError,
        actor::state::Actor,
        base::{Rng, Serial},
        state::State,
    },
};

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// All that is live, by name. It holds neither the rules, nor the events that wait, nor the
    /// choice of topics.
    ///
    /// A client's world is incomplete, so its save refuses to be serialized or restored.
    #[must_use]
    pub fn save(&self) -> SavedWorld {
        let Some(random) = self.rng.state() else {
            return SavedWorld(Envelope::Unusable(RestoreError::Replica));
        };
        let State {
            actors,
            launches,
            stances,
            in_range,
            time: _,
            serial: _,
            aliases: _,
            hidden: _,
            by_source: _,
            ended: _,
        } = &self.state;
        let mut is_retired = vec![true; actors.places()];
        let ids = actors.iter().map(|(id, _)| id).chain(actors.free.iter().copied());
        ids.for_each(|id| is_retired[id.index as usize] = false);
        let mut writer = Writer::new(&self.rules.bound);
        let body = saved::World {
            footer: self.footer(),
            random: Wide(random),
            streams: match &self.rng {
                Rng::Streams(streams) => Some(saved::Streams {
                    selected: Wide(streams.selected),
                    draws: streams.draws.iter().map(|(&key, &draws)| (Wide(key), Wide(draws))).collect(),
                }),
                _ => None,
            },
            actors: actors.iter().map(|(id, actor)| writer.actor(id, actor)).collect(),
            free: actors.free.iter().copied().map(who).collect(),
            retired: (0..)
                .zip(is_retired)
                .filter_map(|(place, is_retired)| is_retired.then_some(place))
                .collect(),
            launches: launches.iter().map(|launch| writer.launch(launch)).collect(),
            stances: stances.iter().map(|(a, b)| (a.0, b.0)).collect(),
            causes: writer.causes,
            notes: writer.notes,
            definitions: writer.definitions,
            auras: auras::write(in_range),
        };
        SavedWorld(self.envelope(body, actors.iter().map(|(_, actor)| actor)))
    }

    /// Brings back what [`save`](Self::save) gave. Every id that the game kept is good for it.
    ///
    /// Under the same rules it goes on bit for bit as the saved world would have. Under others,
    /// live effects keep their time left, stacks and captured inputs and work out their amounts
    /// again, and the report lists whatever did not fit. It listens to every topic, and holds only
    /// the events of such changes.
    ///
    /// # Errors
    /// If the save is corrupt, is in a newer format, or has an actor whose struct the rules know by
    /// no name or `alias`.
    pub fn restore(
        rules: Rules<K, C>,
        saved: impl Borrow<SavedWorld>,
    ) -> Result<(Self, RestoreReport), RestoreError> {
        let (body, expected) = saved.borrow().0.open()?;
        let new = if body.streams.is_some() { Self::with_streams } else { Self::new };
        let mut world = new(rules, body.random.0);
        if let (Rng::Streams(streams), Some(saved)) = (&mut world.rng, &body.streams) {
            streams.selected = saved.selected.0;
            streams.draws = saved.draws.iter().map(|(key, draws)| (key.0, draws.0)).collect();
        }
        let (rules, state) = (&*world.rules.bound, &mut world.state);
        let mut reader = Reader::new(rules, &body.footer, (&body.causes, &body.notes), None)?;
        (state.time, state.serial) = (body.footer.time.0, Serial(body.footer.serial.0));
        let is_sound = body.stances.iter().all(|(a, b)| a <= b) && body.stances.is_sorted_by(|a, b| a < b);
        within("the list of teams' stances", ensure(is_sound, "is out of order"))?;
        state.stances = body.stances.iter().map(|&(a, b)| (Team(a), Team(b))).collect();

        state.actors.grow_to(count_places(body)?);
        state.actors.free = body.free.iter().copied().map(actor_id).collect();
        let mut actors = Vec::new();
        for saved in &body.actors {
            let (read, actor) = reader.actor(saved)?;
            state.actors.put(read.id, actor);
            actors.push(read);
        }
        for saved in &body.launches {
            let launch =
                within(format_args!("a launch of `{}`", saved.ability), reader.launch(state, saved))?;
            state.launches.push(launch);
        }
        state.in_range = auras::read(&body.auras, state)?;

        let launches = state.launches.iter().map(|launch| LaunchId(launch.serial)).collect();
        let found = fingerprint(rules, body, state.actors.iter().map(|(_, actor)| actor));
        let (old, notes) = reader.finish(&body.definitions);
        let is_unchanged = found.is_some() && found == expected && notes.is_empty();
        let report = world.take_in(Arrival { old, notes, actors, launches, is_unchanged, is_alone: false });
        Ok((world, report))
    }

    /// One actor, with its effects, tags, abilities, casts, cooldowns and slots. Its launches, and
    /// its effects on others, belong to the world.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn save_actor(&self, actor: ActorId) -> Result<SavedActor, WorldError> {
        let state = self.view().actor(actor)?;
        if !self.rng.is_authority() {
            return Ok(SavedActor(Envelope::Unusable(RestoreError::Replica)));
        }
        let mut writer = Writer::new(&self.rules.bound);
        let launches = self.state.launches.iter().filter(|launch| launch.caster == actor);
        // Its dashes stay behind, and their tags with them.
        let (rules, mut tags) = (&self.rules.bound, state.tags.clone());
        for dash in launches.clone().filter(|launch| launch.is_dash()) {
            rules.ability(dash.def).dash_grants.iter().for_each(|&tag| _ = tags.lower(tag));
        }
        let body = saved::LoneActor {
            footer: self.footer(),
            actor: saved::Actor { held_tags: Some(writer.held_tags(&tags)), ..writer.actor(actor, state) },
            left_behind: launches.map(|launch| writer.ability_name(launch.def)).collect(),
            causes: writer.causes,
            notes: writer.notes,
            definitions: writer.definitions,
        };
        Ok(SavedActor(self.envelope(body, [state])))
    }

    /// Spawns what [`save_actor`](Self::save_actor) gave, in this world or any other, as often as
    /// wanted. It keeps its team, and every timer has as long left as it had.
    ///
    /// Its modifiers' handles stay good, and [`EffectId::on`](crate::world::EffectId::on) and
    /// [`AbilityId::on`](crate::world::AbilityId::on) give its other ids. Any other actor that its
    /// causes mention counts as despawned.
    ///
    /// # Errors
    /// As [`restore`](Self::restore), or if a behaviour calls this.
    pub fn restore_actor(
        &mut self,
        saved: impl Borrow<SavedActor>,
    ) -> Result<(ActorId, RestoreReport), RestoreError> {
        if self.scratch.is_running_jobs {
            return Err(RestoreError::InBehaviour);
        }
        let (body, expected) = saved.borrow().0.open()?;
        let (body, renumbered) = lower_serials(body, self.state.serial.0);
        let body = &*body;
        let moved = self.state.actors.next_id().and_then(|next| Move::plan::<C>(body, next, self.state.time));
        let moved = moved.ok_or(RestoreError::Full)?;
        let mut reader =
            Reader::new(&self.rules.bound, &body.footer, (&body.causes, &body.notes), Some(moved))?;
        let (read, actor) = reader.actor(&body.actor)?;
        let found = fingerprint(&self.rules.bound, body, [&actor]);
        let (old, mut notes) = reader.finish(&body.definitions);
        notes.extend(renumbered);
        // Without its launches it may lack the tags of a dash.
        notes.extend(body.left_behind.iter().map(|name| RestoreNote::LaunchLeftBehind(name.as_str().into())));
        let is_unchanged = found.is_some() && found == expected && notes.is_empty();

        let id = read.id;
        self.state.actors.reserve();
        self.state.actors.put(id, actor);
        self.state.serial = self.state.serial.max(Serial(body.footer.serial.0));
        self.engine().announce(id, None, EventKind::Spawned);
        let (actors, launches) = (vec![read], Vec::new());
        Ok((id, self.take_in(Arrival { old, notes, actors, launches, is_unchanged, is_alone: true })))
    }

    fn footer(&self) -> saved::Footer {
        saved::Footer {
            time: Wide(self.state.time),
            serial: Wide(self.state.serial.0),
            unfinished: !self.scratch.jobs.is_empty(),
        }
    }

    fn envelope<'a, B: Serialize>(
        &self,
        body: B,
        actors: impl IntoIterator<Item = &'a Actor<K, C>>,
    ) -> Envelope<B> {
        Envelope::Whole { fingerprint: fingerprint(&self.rules.bound, &body, actors), body: Box::new(body) }
    }
}

/// Each place must be listed exactly once, so no id can ask for more memory than the save fills.
fn count_places(body: &saved::World) -> Result<usize, RestoreError> {
    let mut is_listed = vec![false; body.actors.len() + body.free.len() + body.retired.len()];
    let ids = body.actors.iter().map(|actor| &actor.id).chain(&body.free);
    for &place in ids.map(|(place, _)| place).chain(&body.retired) {
        let was_listed = is_listed.get_mut(place as usize).map(|is_listed| mem::replace(is_listed, true));
        let checked = was_listed.ok_or("is past the last").and_then(|was| ensure(!was, "is listed twice"));
        within(format_args!("the place of actor {place}"), checked)?;
    }
    Ok(is_listed.len())
}
