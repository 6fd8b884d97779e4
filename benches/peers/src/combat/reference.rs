//! The same fight, written by hand for just these rules, and recording the same events.

use std::hint::black_box;

use super::{FIGHTERS, PLENTY};

const INVINCIBLE: u32 = 1;
const STUN: u32 = 2;
const FIRE: u32 = 4;
const SECOND: u64 = 1_000_000_000;

struct Ability {
    cost: f32,
    cooldown: u64,
    ready_at: Option<u64>,
}

struct Fighter {
    health: f32,
    mana: f32,
    dealt: f32,
    armour: f32,
    resist: f32,
    tags: u32,
    is_dead: bool,
    shields: Vec<f32>,
    abilities: Vec<Ability>,
}

#[derive(Clone, Copy)]
enum Moment {
    Started,
    Committed,
    CooldownStarted,
    Activated,
    Ending,
    Ended,
    Recharged,
}

#[expect(dead_code, reason = "a game would read them")]
enum Kind {
    Hit { source: usize, tags: u32, requested: f32, mitigated: f32, absorbed: f32, dealt: f32, overkill: f32 },
    Changed { attribute: u8, from: f32, to: f32 },
    Died { killer: usize },
    Ability { place: usize, moment: Moment },
}

#[expect(dead_code, reason = "a game would read them")]
struct Event {
    actor: usize,
    time: u64,
    kind: Kind,
}

pub struct Fight {
    now: u64,
    fighters: Vec<Fighter>,
    events: Vec<Event>,
}

impl Fight {
    pub fn new() -> Self {
        let fighter = |_| Fighter {
            health: PLENTY,
            mana: PLENTY,
            dealt: 1.5,
            armour: 100.0,
            resist: 0.25,
            tags: 0,
            is_dead: false,
            shields: vec![PLENTY],
            abilities: vec![Ability { cost: 1.0, cooldown: SECOND, ready_at: None }],
        };
        Self {
            now: 0,
            fighters: (0..FIGHTERS).map(fighter).collect(),
            events: Vec::with_capacity(8 * FIGHTERS),
        }
    }

    fn hit(&mut self, source: usize, actor: usize, requested: f32, tags: u32) -> Option<f32> {
        let (time, outgoing) = (self.now, self.fighters.get(source)?.dealt);
        let target = self.fighters.get_mut(actor).filter(|target| !target.is_dead && requested >= 0.0)?;
        let mut amount = requested * outgoing * 100.0 / (100.0 + target.armour) * (1.0 - target.resist);
        if target.tags & INVINCIBLE != 0 {
            amount = 0.0;
        }
        let mut absorbed = 0.0;
        target.shields.retain_mut(|left| {
            let taken = left.min(amount * 0.5 - absorbed);
            (*left, absorbed) = (*left - taken, absorbed + taken);
            *left > 0.0
        });
        let (from, dealt) = (target.health, target.health.min(amount - absorbed));
        target.health -= dealt;
        let (mitigated, overkill) = (requested - amount, amount - absorbed - dealt);
        let kind = Kind::Hit { source, tags, requested, mitigated, absorbed, dealt, overkill };
        self.events.push(Event { actor, time, kind });
        self.events.push(Event {
            actor,
            time,
            kind: Kind::Changed { attribute: 0, from, to: target.health },
        });
        if target.health <= 0.0 {
            target.is_dead = true;
            self.events.push(Event { actor, time, kind: Kind::Died { killer: source } });
        }
        Some(dealt)
    }

    fn cast(&mut self, actor: usize, place: usize) -> Option<()> {
        let caster =
            self.fighters.get_mut(actor).filter(|caster| !caster.is_dead && caster.tags & STUN == 0)?;
        let ability = caster.abilities.get_mut(place)?;
        if ability.ready_at.is_some() || ability.cost > caster.mana {
            return None;
        }
        let (time, from) = (self.now, caster.mana);
        (caster.mana, ability.ready_at) = (from - ability.cost, Some(time + ability.cooldown));
        let step = |moment| Event { actor, time, kind: Kind::Ability { place, moment } };
        self.events.extend([Moment::Started, Moment::Committed, Moment::CooldownStarted].map(step));
        self.events.push(Event { actor, time, kind: Kind::Changed { attribute: 1, from, to: caster.mana } });
        self.events.extend([Moment::Activated, Moment::Ending, Moment::Ended].map(step));
        Some(())
    }

    fn advance(&mut self, step: u64) {
        self.now += step;
        for (actor, fighter) in self.fighters.iter_mut().enumerate() {
            for (place, ability) in fighter.abilities.iter_mut().enumerate() {
                if let Some(time) = ability.ready_at.take_if(|at| *at <= self.now) {
                    self.events.push(Event {
                        actor,
                        time,
                        kind: Kind::Ability { place, moment: Moment::Recharged },
                    });
                }
            }
        }
    }

    fn drain(&mut self) -> u64 {
        let weigh = |event: Event| match black_box(&event).kind {
            Kind::Hit { dealt, absorbed, .. } => (dealt + absorbed) as u64,
            Kind::Changed { from, to, .. } => (from - to) as u64,
            _ => 1,
        };
        self.events.drain(..).map(weigh).sum()
    }

    pub fn hit_all(&mut self) -> u64 {
        for source in 0..FIGHTERS {
            self.hit(source, FIGHTERS - 1 - source, black_box(32.0), FIRE).unwrap();
        }
        self.drain()
    }

    pub fn cast_all(&mut self) -> u64 {
        (0..FIGHTERS).for_each(|actor| self.cast(actor, black_box(0)).unwrap());
        self.advance(SECOND);
        self.drain()
    }
}
