//! Trying abilities, effects and items on actors, with no game around them.

use std::time::Duration;

use attr_core::{
    AttributeType, EffectContext,
    attributes::Source,
    content::{Input, Name, NameKind},
    world::{AbilityRef, ActorId, ActorRef, Applied, CastStage, Cause, Shape, World},
};
use egui::{ComboBox, DragValue, ScrollArea, Ui};

use crate::{
    inspector::info::effect as show_effect,
    values::show_pools,
    words::{Described, alphabetise, error, patient},
};

type Failure = Box<dyn std::error::Error>;

/// Buttons that make a world's first two actors cast, apply and equip whatever its content has.
///
/// It stands in for the game's space: the two are a unit apart, and every launch touches both.
#[derive(Clone, Debug)]
pub struct Sandbox {
    level: u32,
    is_paused: bool,
    /// The ability that each of the two has chosen.
    chosen: [Option<Name>; 2],
    items_made: u32,
    complaint: Option<String>,
}

enum Request {
    Press(Name),
    Release(Name),
    Apply { effect: Name, to: ActorId },
    Equip(Name),
    Turn,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self { level: 1, is_paused: false, chosen: [None, None], items_made: 0, complaint: None }
    }
}

impl Sandbox {
    /// A sandbox at level 1, whose time runs.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Lands every launch, and lets time pass unless the user has paused it. Call it every frame.
    pub fn advance<K: AttributeType, C: EffectContext>(&self, world: &mut World<K, C>, elapsed: Duration) {
        let actors: Vec<ActorId> = world.actors().map(ActorRef::id).take(2).collect();
        let launches: Vec<_> = world.launches().map(|launch| (launch.id(), launch.shape())).collect();
        for (launch, shape) in launches {
            // The world decides whom it affects. Once it has stopped, the other reports are refused.
            actors.iter().for_each(|&actor| _ = world.report_hit(launch, actor, ()));
            if !matches!(shape, Shape::Area { lasts: true, .. } | Shape::Dash { .. }) {
                _ = world.end_launch(launch, ());
            }
        }
        if !self.is_paused {
            world.advance(elapsed);
        }
    }

    /// Draws each actor's pools, effects and buttons, and does what the user asks for.
    pub fn show<K: AttributeType, C: EffectContext>(&mut self, ui: &mut Ui, world: &mut World<K, C>) {
        let [first, second, ..] = world.actors().take(2).collect::<Vec<_>>()[..] else {
            ui.weak("It takes two actors to try things on.");
            return;
        };
        let mut steps = false;
        ui.horizontal(|ui| {
            ui.label("Cast at level");
            ui.add(patient(ui, DragValue::new(&mut self.level).range(1..=999).speed(0.05)))
                .named("Level of casts");
            ui.toggle_value(&mut self.is_paused, "Pause time");
            steps = self.is_paused && ui.button("+1 s").clicked();
            ui.weak(format!("{:.1} s", world.time().as_secs_f64()));
        });
        let mut asked = None;
        ui.columns(2, |columns| {
            for (side, (actor, other)) in [(first, second), (second, first)].into_iter().enumerate() {
                let request =
                    columns[side].push_id(side, |ui| self.actor(ui, world, side, actor, other)).inner;
                asked = request.map(|request| (actor.id(), other.id(), request)).or(asked.take());
            }
        });
        if let Some((actor, other, request)) = asked {
            self.complaint = self.carry_out(world, actor, other, request).err().map(|why| why.to_string());
        }
        if steps {
            world.advance(Duration::from_secs(1));
        }
        self.complaint.iter().for_each(|complaint| _ = error(ui, complaint));
    }

    fn actor<K: AttributeType, C: EffectContext>(
        &mut self,
        ui: &mut Ui,
        world: &World<K, C>,
        side: usize,
        actor: ActorRef<'_, K, C>,
        other: ActorRef<'_, K, C>,
    ) -> Option<Request> {
        let (content, mut request) = (world.rules().content(), None);
        let names = |kind| {
            let mut names = content.names(kind);
            alphabetise(&mut names);
            names
        };
        ui.strong(format!("{actor}{}", if actor.is_dead() { " (dead)" } else { "" }));
        ui.horizontal_wrapped(|ui| {
            let (abilities, chosen) = (names(NameKind::Ability), &mut self.chosen[side]);
            *chosen =
                chosen.take().filter(|name| abilities.contains(name)).or_else(|| abilities.first().cloned());
            let Some(chosen) = chosen else { return };
            let menu = ComboBox::from_id_salt("ability")
                .height(420.0)
                .selected_text(chosen.as_str())
                .show_ui(ui, |ui| {
                    abilities
                        .iter()
                        .for_each(|name| _ = ui.selectable_value(chosen, name.clone(), name.as_str()));
                });
            menu.response.named(format_args!("Ability of {actor}"));
            let is_held = actor.ability(chosen).is_some_and(|ability| match ability.definition().input {
                Input::Charge(_) => ability.stage() == Some(CastStage::Charging),
                Input::Hold => ability.stage().is_some(),
                _ => ability.is_held(),
            });
            let (verb, asked): (_, fn(_) -> _) =
                if is_held { ("Release", Request::Release) } else { ("Cast", Request::Press) };
            if ui
                .button(verb)
                .named(format_args!("{verb} as {actor}"))
                .on_hover_text(format!("At {other}"))
                .clicked()
            {
                request = Some(asked(chosen.clone()));
            }
        });
        ui.horizontal_wrapped(|ui| {
            let pick = |ui: &mut Ui, verb: &str, tip: String, kind| {
                let menu = ui.menu_button(format!("{verb}…"), |ui| {
                    let list = |ui: &mut Ui| {
                        names(kind).into_iter().filter(|name| ui.button(name.as_str()).clicked()).last()
                    };
                    ScrollArea::vertical().max_height(420.0).show(ui, list).inner
                });
                menu.response.named(format_args!("{verb} as {actor}")).on_hover_text(tip);
                menu.inner.flatten()
            };
            for (verb, to) in [("Inflict", other), ("Gain", actor)] {
                let effect = pick(ui, verb, format!("Apply an effect to {to}"), NameKind::Effect);
                request = effect.map(|effect| Request::Apply { effect, to: to.id() }).or(request.take());
            }
            if !content.items.is_empty() {
                let item = pick(ui, "Equip", "Put on a newly rolled item".into(), NameKind::Item);
                request = item.map(Request::Equip).or(request.take());
            }
            let verb = if actor.is_in_turn() { "End turn" } else { "Begin turn" };
            if ui.button(verb).named(format_args!("{verb} as {actor}")).clicked() {
                request = Some(Request::Turn);
            }
        });
        show_pools(ui, actor.attributes(), |attribute| actor.explain(attribute).to_string(), |_| true);
        actor.effects().for_each(|effect| show_effect(ui, effect));
        request
    }

    fn carry_out<K: AttributeType, C: EffectContext>(
        &mut self,
        world: &mut World<K, C>,
        actor: ActorId,
        other: ActorId,
        request: Request,
    ) -> Result<(), Failure> {
        let held =
            |world: &World<K, C>, name: &str| world.actor(actor).ok()?.ability(name).map(AbilityRef::id);
        match request {
            Request::Press(name) => {
                let ability = held(world, &name).map_or_else(|| world.grant(actor, &name), Ok)?;
                world.set_level(ability, self.level)?;
                let aim = |target| Cause::new().target(target).origin([0.0, 0.0]).point([1.0, 0.0]);
                let granted = world.ability(ability)?;
                // One that is meant for friends has only its caster to go to.
                let is_for_self =
                    granted.can_cast(aim(other)).is_err() && granted.can_cast(aim(actor)).is_ok();
                let (aim, input) =
                    (aim(if is_for_self { actor } else { other }), granted.definition().input.clone());
                if input != Input::Passive {
                    world.press(ability, aim)?;
                }
                if matches!(input, Input::Press | Input::Toggle) {
                    world.release(ability)?;
                }
            }
            Request::Release(name) => held(world, &name).map_or(Ok(()), |ability| world.release(ability))?,
            Request::Apply { effect, to } => {
                if let Applied::Blocked(why) = world.apply(to, &effect, Cause::by(actor).level(self.level))? {
                    return Err(format!("`{effect}` did not apply: {why}").into());
                }
            }
            Request::Equip(name) => {
                self.items_made += 1;
                let item = world.roll_item(Source::new(self.items_made.into()), &name, self.level)?;
                world.equip(actor, &item)?;
            }
            Request::Turn if world.actor(actor)?.is_in_turn() => world.end_turn(actor)?,
            Request::Turn => world.begin_turn(actor)?,
        }
        Ok(())
    }
}
