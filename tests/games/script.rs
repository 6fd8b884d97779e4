//! Makes a game from a seed: its content, its steps and the patches between them.
//!
//! A new kind of step takes its own draw ahead of the old ones, behind its edition, as in `grammar`.

use std::time::Duration;

use attr_core::prelude::*;

use crate::{
    game::Game,
    grammar::{
        self,
        names::{DEFINITIONS, ITEMS, Kind, SPILL, TAGS, is_aura},
    },
    random::Random,
    recipe::Recipe,
    schema::Stat,
    step::{AbilityCall, ActorCall, Detail, EffectCall, LaunchCall, Step, Who, With},
};

const ROUNDS: u32 = 110;
const PLAIN: &[Stat] = &[Stat::Attack, Stat::Armour, Stat::Vitality, Stat::MaxMana, Stat::Haste, Stat::Regen];
const POOLS: &[Stat] = &[Stat::Health, Stat::Mana, Stat::Rage, Stat::Ward];

struct Script {
    game: Game,
    recipe: Recipe,
    random: Random,
    /// The effect and the ability that were used last. Steps and patches favour them, as they may be live.
    effect: (Who, &'static str),
    ability: (Who, &'static str),
}

pub fn generate(seed: u64, edition: u32) -> Game {
    let random = Random::new(seed);
    let recipe = Recipe::new(random.fork("content"), edition);
    let game = Game { seed, versions: vec![grammar::content(&recipe).unwrap()], steps: Vec::new() };
    let mut script =
        Script { game, recipe, random, effect: (Who::Nth(0), "burn"), ability: (Who::Nth(0), "bolt") };
    for (place, team) in [(0, 0), (1, 1), (2, 0)] {
        script.push(Step::SpawnHero(Team(team)));
        script.grant_all(Who::Nth(place));
    }
    script.push(Step::SpawnBarrel(Team(2)));
    for round in 0..ROUNDS {
        script.random = random.fork(&format!("round {round}"));
        script.round();
        if edition >= 3 {
            script.random = random.fork(&format!("stacks and auras {round}"));
            script.stacks_and_auras();
            script.random = random.fork(&format!("variables and signals {round}"));
            script.variables_and_signals();
        }
    }
    script.game
}

impl Script {
    fn push(&mut self, step: Step) {
        self.game.steps.push(step);
    }

    fn grant_all(&mut self, who: Who) {
        for definition in DEFINITIONS {
            if definition.kind == Kind::Ability && definition.exists(&self.recipe) && self.random.chance(85) {
                self.push(Step::Actor(who, ActorCall::Grant(self.name(definition.name))));
            }
        }
    }

    fn round(&mut self) {
        if self.recipe.edition >= 3 && self.random.fork("items").chance(6) {
            let (who, item) = (self.who(), self.random.below(8).into());
            let call = match self.random.below(10) {
                0..7 => ActorCall::Equip(item, self.random.pick(ITEMS), 1 + self.random.below(3)),
                7 | 8 => ActorCall::Unequip(item),
                _ => ActorCall::LockOut(self.tag(), self.wait()),
            };
            self.push(Step::Actor(who, call));
        }
        let (who, team) = (self.who(), Team(self.random.below(3)));
        let step = match self.random.below(200) {
            // Round steps make deadlines fall together.
            0..20 => Step::Advance(Duration::from_millis(250) * self.random.below(6)),
            20..30 => Step::Advance(Duration::from_nanos(self.random.below(900_000_000).into())),
            30..36 => self.patch(),
            36 => self.random.pick(&[Step::Restore(self.game.versions.len() - 1), Step::ReloadInvalid]),
            37 => {
                self.random.pick(&[Step::SpawnHero(team), Step::SpawnBarrel(team), Step::SpawnEquipped(team)])
            }
            38 => Step::SetHostile(team, Team(self.random.below(3)), self.random.chance(60)),
            39 => Step::Random,
            40..50 => {
                let who = self.random.pick(&[who, self.effect.0, self.ability.0]);
                self.push(Step::Actor(who, ActorCall::BeginTurn));
                if self.random.chance(25) {
                    return;
                }
                Step::Actor(who, ActorCall::EndTurn)
            }
            50..56 => Step::Actor(Who::FirstDead, ActorCall::Revive(self.number(12) / 10.0)),
            56..68 => Step::Actor(who, self.hit()),
            68..88 => Step::Actor(who, self.actor_call()),
            88..116 => {
                if self.random.chance(60) {
                    self.effect = (who, self.effect_name());
                }
                Step::Actor(self.effect.0, ActorCall::Apply(self.name(self.effect.1), self.cause()))
            }
            116..123 => {
                let name = if self.random.chance(15) { "timed modifier" } else { self.effect.1 };
                Step::Effect(self.effect.0, self.name(name), self.effect_call())
            }
            123..156 => {
                if self.random.chance(75) {
                    self.ability = (who, self.definition(Kind::Ability));
                }
                let start = if self.random.chance(70) { AbilityCall::Press } else { AbilityCall::Cast };
                Step::Ability(self.ability.0, self.name(self.ability.1), start(self.aim()))
            }
            156..179 => Step::Ability(self.ability.0, self.name(self.ability.1), self.ability_call()),
            179 => Step::Actor(self.effect.0, ActorCall::RevokeNewest),
            _ => Step::Launch(self.random.below(6), self.launch_call()),
        };
        self.push(step);
    }

    fn stacks_and_auras(&mut self) {
        let (holder, name) = (self.effect.0, self.name(self.effect.1));
        let step = match self.random.below(100) {
            0..15 => Step::InRange(self.random.below(6), self.who(), self.random.chance(75)),
            15..18 => Step::Actor(
                holder,
                ActorCall::ApplyStacks(name, self.random.below(5), self.wait(), self.cause()),
            ),
            18..20 => Step::Effect(holder, name, EffectCall::RemoveStacks(self.random.below(3))),
            _ => return,
        };
        self.push(step);
    }

    /// Makes the next version of the content, and the step that brings it in.
    fn patch(&mut self) -> Step {
        if self.recipe.edition >= 3 && self.random.fork("items").chance(30) {
            let prefix = self.random.pick(&["item_slots", "items.", "items.sword.", "items.ring."]);
            self.recipe.edit_key(prefix, &mut self.random);
        }
        for _ in 0..=self.random.below(4) {
            let (table, name) = match self.random.below(10) {
                0..4 => ("abilities", self.ability.1),
                4..7 => ("effects", self.effect.1),
                7 => ("abilities", self.definition(Kind::Ability)),
                _ => ("effects", self.definition(Kind::Effect)),
            };
            let random = &mut self.random;
            match random.below(40) {
                0 | 1 => self.recipe.toggle(name),
                2..5 => self.recipe.rename(name, random.chance(65)),
                5 => self.recipe.toggle(random.pick(TAGS)),
                6 => self.recipe.rename(random.pick(TAGS), random.chance(60)),
                7 => self.recipe.rename(random.pick(&["power", "spells"]), random.chance(60)),
                8..13 => {
                    let prefix = random.pick(&[
                        "combat.",
                        "combat.",
                        "regeneration",
                        "regeneration.Mana.",
                        "slots",
                        "ability_sets",
                    ]);
                    self.recipe.edit_key(prefix, random);
                }
                _ => self.recipe.edit_key(&format!("{table}.{name}."), random),
            }
        }
        self.game.versions.extend(grammar::content(&self.recipe));
        let version = self.game.versions.len() - 1;
        if self.random.chance(70) { Step::Reload(version) } else { Step::Restore(version) }
    }

    fn hit(&mut self) -> ActorCall {
        let most = self.random.pick(&[20, 20, 60, 300]);
        let amount = self.number(most);
        if self.random.chance(25) {
            let overflow = self.random.chance(50).then(|| self.name(SPILL));
            return ActorCall::Heal(amount, overflow, self.cause());
        }
        let tag = self.random.chance(50).then(|| self.tag());
        ActorCall::Damage(amount, tag, self.random.maybe(15, |random| random.pick(POOLS)), self.cause())
    }

    fn variables_and_signals(&mut self) {
        let call = match self.random.below(100) {
            0..5 => ActorCall::SetSouls(self.number(20)),
            5..9 => ActorCall::SetOwner(self.random.chance(85).then(|| self.who())),
            9..13 => ActorCall::Signal(self.tag(), self.cause()),
            _ => return,
        };
        let step = Step::Actor(self.who(), call);
        self.push(step);
    }

    fn actor_call(&mut self) -> ActorCall {
        let (stat, pool, slot) = (self.random.pick(PLAIN), self.random.pick(POOLS), self.random.below(5));
        let (operator, amount) = (self.operator(), self.number(20));
        match self.random.below(36) {
            0 => ActorCall::Despawn,
            1 => ActorCall::Duplicate,
            2 => ActorCall::SetName,
            3 => ActorCall::SetTeam(Team(self.random.below(3))),
            4..8 => ActorCall::AddTag(self.tag()),
            8..13 => ActorCall::RemoveTag(self.tag()),
            13 => ActorCall::EndTurn,
            14 => ActorCall::SetBase(stat, amount),
            15 | 16 => ActorCall::AddToPool(pool, 10.0 * amount - 130.0),
            17 => ActorCall::Spend(pool, amount),
            18 => ActorCall::AddModifier(stat, operator, amount),
            19 => ActorCall::RemoveModifier,
            20 => ActorCall::RemoveSource,
            21..24 => ActorCall::AddTimedModifier(stat, operator, amount, self.wait()),
            24 => self.random.pick(&[ActorCall::DispelAll, ActorCall::DispelItem]),
            25 => ActorCall::DispelNamed(self.name(self.effect.1)),
            26 => ActorCall::DispelFirstTagged(self.tag()),
            27 => ActorCall::DispelBy(self.who()),
            28 => ActorCall::Cue(self.cause()),
            29..32 => {
                let ability = self.definition(Kind::Ability);
                ActorCall::Grant(self.name(ability))
            }
            32 => ActorCall::GrantSet,
            33 => ActorCall::ClearSlot(slot),
            34 => ActorCall::BindKey(slot, self.random.pick(&[Some("Q"), Some("W"), None])),
            _ => ActorCall::BindButton(slot, self.random.pick(&[Some("A"), Some("B"), None])),
        }
    }

    fn effect_call(&mut self) -> EffectCall {
        match self.random.below(9) {
            0 | 1 => EffectCall::Remove,
            2 | 3 => {
                let effect = self.effect_name();
                EffectCall::Replace(self.name(effect), self.cause())
            }
            4..7 => EffectCall::SetTimeLeft(self.wait()),
            7 => EffectCall::StartInterval(self.wait()),
            _ => EffectCall::StopInterval,
        }
    }

    fn ability_call(&mut self) -> AbilityCall {
        match self.random.below(32) {
            0..9 => AbilityCall::Release,
            9 | 10 => AbilityCall::Aim(self.aim()),
            11..14 => AbilityCall::Notify,
            14 | 15 => AbilityCall::Finish,
            16 | 17 => AbilityCall::Cancel,
            18 => AbilityCall::StartTicking(self.wait()),
            19 => AbilityCall::StopTicking,
            20 => AbilityCall::StartCooldown,
            21 => AbilityCall::ShortenCooldown(self.wait()),
            22 => AbilityCall::ResetCooldown,
            23 => AbilityCall::Revoke,
            24 | 25 => AbilityCall::SetLevel(self.random.below(5)),
            26 => AbilityCall::SetStat(self.name("power"), self.number(20)),
            27 | 28 => AbilityCall::AddStatModifier(self.name("power"), self.operator(), self.number(5)),
            29 => self.random.pick(&[AbilityCall::RemoveStatModifier, AbilityCall::RemoveStatSource]),
            _ => AbilityCall::FillSlot(self.random.below(5)),
        }
    }

    fn launch_call(&mut self) -> LaunchCall {
        match self.random.below(10) {
            0 => LaunchCall::End(self.number(9)),
            1 => LaunchCall::Move(self.number(9)),
            _ => LaunchCall::Hit(self.who(), self.number(9), self.random.chance(20).then_some(0.25)),
        }
    }

    /// Each detail, in its percent of 100 calls.
    fn details<const N: usize>(&mut self, details: [(u32, Detail); N]) -> With {
        With(details.into_iter().filter(|it| self.random.chance(it.0)).map(|it| it.1).collect())
    }

    fn cause(&mut self) -> With {
        let details = [
            (80, Detail::By(self.who())),
            (8, Detail::Causer(self.who())),
            (40, Detail::Level(1 + self.random.below(3))),
            (85, Detail::Power(self.number(20))),
            (20, Detail::Pierce(self.random.pick(&[0.25, 0.5, 0.75]))),
            (15, Detail::Point(self.number(9))),
            (15, Detail::Item),
            (6, Detail::Boosting(self.effect.0)),
        ];
        self.details(details)
    }

    fn aim(&mut self) -> With {
        // The next actor is most often an enemy.
        let next = if let Who::Nth(place) = self.ability.0 { Who::Nth(place + 1) } else { Who::FirstDead };
        let details = [
            (85, Detail::Target(next)),
            (20, Detail::Target(self.who())),
            (85, Detail::Power(self.number(20))),
            (20, Detail::Pierce(self.random.pick(&[0.25, 0.5, 0.75]))),
            (75, Detail::Point(self.number(7))),
        ];
        self.details(details)
    }

    fn who(&mut self) -> Who {
        match self.random.below(40) {
            0 => Who::Original(self.random.below(6)),
            1 => Who::FirstDead,
            2..8 => Who::Nth(3 + self.random.below(3)),
            _ => Who::Nth(self.random.below(3)),
        }
    }

    /// The grammar's name for a definition, which is nearly always one that exists.
    fn definition(&mut self, kind: Kind) -> &'static str {
        let may_be_missing = self.random.chance(3);
        loop {
            let definition = self.random.pick(DEFINITIONS);
            if definition.kind == kind
                && (may_be_missing || definition.exists(&self.recipe) || self.random.chance(2))
            {
                return definition.name;
            }
        }
    }

    /// An effect that the game may apply.
    fn effect_name(&mut self) -> &'static str {
        let name = self.definition(Kind::Effect);
        if is_aura(name) { self.effect_name() } else { name }
    }

    fn name(&self, name: &str) -> String {
        self.recipe.name(name).into()
    }

    fn tag(&mut self) -> String {
        let tag = self.random.pick(&["Status.Stun", "Status.Wet", "Busy", "Holy", "Damage.Fire", "Damage"]);
        self.name(tag)
    }

    fn operator(&mut self) -> Operator {
        self.random.pick(&[Operator::Add, Operator::Add, Operator::Multi, Operator::Set, Operator::AtMost])
    }

    /// From 0 up to `limit`, and now and then NaN or negative.
    fn number(&mut self, limit: u32) -> f32 {
        match self.random.below(80) {
            0 => f32::NAN,
            1 => -1.0,
            _ => self.random.below(limit * 10) as f32 / 10.0,
        }
    }

    fn wait(&mut self) -> Wait {
        match self.random.below(4) {
            0 => Wait::Turns(self.random.below(3)),
            _ => Wait::Time(Duration::from_millis(250) * self.random.below(10)),
        }
    }
}
