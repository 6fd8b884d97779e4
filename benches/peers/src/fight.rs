//! A mixed fight, in which 200 actors use most of the world's features at once.
//!
//! Every actor repeats one rotation, each starting at its own frame. Nothing is left to chance and
//! all pools refill in each cycle, so after a few cycles every one is the same. A pass is a cycle.

use std::{collections::BTreeSet, hint::black_box, time::Duration};

use attr_core::{files::Loader, prelude::*, world::EffectEnd};

use crate::{
    harness::{ATTR, BASELINE, Goal, Row},
    report::Report,
};

const ACTORS: usize = 200;
const FRAME: Duration = Duration::from_millis(20);
/// The frames of one rotation.
const CYCLE: usize = 300;
const WARM_CYCLES: usize = 6;

/// The frame of each cast, its ability, and how many places away its target stands. An odd distance
/// reaches the other team, and 0 is the caster.
const ROTATION: [(usize, &str, usize); 10] = [
    (0, "barrier", 0),
    (5, "strike", 1),
    (20, "fireball", 51),
    (55, "strike", 1),
    (60, "bash", 1),
    (70, "fireball", 51),
    (105, "strike", 1),
    (120, "drain", 3),
    (155, "strike", 1),
    (260, "mend", 0),
];

#[derive(AttributeData)]
struct Fighter {
    #[attribute(min = 1)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0, max = 100, pool)]
    mana: f32,
    #[attribute]
    health_regen: f32,
    #[attribute]
    mana_regen: f32,
    #[attribute(min = 0)]
    strength: f32,
    #[attribute(formula = 10.0 + strength * 2.0)]
    attack: f32,
    #[attribute(min = 0)]
    magic: f32,
    #[attribute(min = 0)]
    armour: f32,
    #[attribute(min = 0)]
    speed: f32,
    #[attribute(min = 0)]
    dealt: f32,
    #[attribute(max = 1)]
    resist: f32,
}

const FIGHTER: Fighter = Fighter {
    max_health: 600.0,
    health: 600.0,
    mana: 100.0,
    health_regen: 4.0,
    mana_regen: 15.0,
    strength: 15.0,
    attack: 0.0,
    magic: 30.0,
    armour: 40.0,
    speed: 5.0,
    dealt: 1.0,
    resist: 0.1,
};

type Stat = FighterAttribute;

struct Fight {
    world: World<Stat>,
    /// For each frame of the cycle, its casts and their targets.
    casts: Vec<Vec<(AbilityId, ActorId)>>,
    /// Projectiles and their targets. Each lands a frame after it starts.
    in_flight: Vec<(LaunchId, ActorId)>,
}

impl Fight {
    fn new() -> Self {
        let content = Loader::new().text("fight.toml", include_str!("fight.toml")).load().unwrap();
        let mut world = World::new(Rules::new::<Fighter>(content).unwrap(), 0);
        let spawn = |place| world.spawn(&FIGHTER, Team(place as u32 % 2)).unwrap();
        let actors: Vec<ActorId> = (0..ACTORS).map(spawn).collect();
        let mut casts = vec![Vec::new(); CYCLE];
        for (place, &actor) in actors.iter().enumerate() {
            world.grant_set(actor, "all").unwrap();
            for (frame, name, distance) in ROTATION {
                let ability = world.actor(actor).unwrap().ability(name).unwrap().id();
                casts[(frame + place * 37) % CYCLE].push((ability, actors[(place + distance) % ACTORS]));
            }
        }
        Self { world, casts, in_flight: Vec::new() }
    }

    /// Plays one cycle, and shows every event to `read`.
    fn cycle(&mut self, mut read: impl FnMut(&Event<Stat>)) {
        for casts in &self.casts {
            for (launch, target) in self.in_flight.drain(..) {
                self.world.report_hit(launch, target, ()).unwrap();
            }
            for &(ability, target) in casts {
                // A stunned actor is refused, and misses that cast.
                _ = self.world.cast(ability, target);
            }
            self.world.advance(FRAME);
            for event in self.world.drain_events() {
                if let EventKind::Launch { id, moment: LaunchMoment::Started(_), .. } = event.kind {
                    self.in_flight.push((id, event.cause().unwrap().targets()[0]));
                }
                read(black_box(&event));
            }
        }
    }

    /// Counts a cycle's events, and adds the whole points that its hits dealt.
    fn pass(&mut self) -> u64 {
        let mut sum = 0;
        self.cycle(|event| {
            sum += 1;
            if let EventKind::Hit(hit) = &event.kind {
                sum += hit.dealt as u64;
            }
        });
        sum
    }

    /// Panics unless a cycle has all that the row claims, and nobody dies.
    fn check(&mut self) {
        let mut missing = BTreeSet::from([
            "channel",
            "projectile",
            "stack",
            "tick",
            "regeneration",
            "condition",
            "removal",
            "shield",
            "reaction",
        ]);
        self.cycle(|event| {
            missing.remove(match &event.kind {
                EventKind::Ability { moment: AbilityMoment::Ticked, .. } => "channel",
                EventKind::Launch { .. } => "projectile",
                EventKind::Effect { moment, .. } => match moment {
                    EffectMoment::StacksChanged { .. } => "stack",
                    EffectMoment::Ticked => "tick",
                    EffectMoment::Resumed => "condition",
                    EffectMoment::Ended(EffectEnd::Requirement) => "removal",
                    EffectMoment::Ended(EffectEnd::Depleted) => "shield",
                    _ => return,
                },
                EventKind::AttributeChanged { attribute: Stat::Mana, from, to, .. } if to > from => {
                    "regeneration"
                }
                EventKind::Hit(hit) if hit.has_tag("Thorns") => "reaction",
                EventKind::Died { .. } | EventKind::Fault(_) => panic!("{event}"),
                _ => return,
            });
        });
        assert!(missing.is_empty(), "the fight lacks {missing:?}");
    }
}

pub fn run(report: &mut Report) {
    let mut fight = Fight::new();
    (0..WARM_CYCLES).for_each(|_| _ = fight.pass());
    fight.check();
    let mut row = Row::new("fight/mixed", "A frame of a mixed fight of 200 actors", CYCLE);
    row.enter(ATTR, || fight.pass());
    row.run(&[Goal::Faster(2.5, BASELINE), Goal::NoAllocation], report);
}
