//! From keys, the mouse and gamepads to the player's fighter.
//!
//! No ability is tied to a key here: the world's slots say what each key and button does.

use std::collections::BTreeMap;

use attr_core::prelude::*;
use eframe::egui::{self, InputState, Key, Pos2, Vec2};

use super::gamepad::PadInput;
use crate::{Stat, scene::Steering, session::Session};

pub const WALKING_KEYS: [(Vec2, [Key; 2]); 4] = [
    (Vec2::UP, [Key::W, Key::ArrowUp]),
    (Vec2::LEFT, [Key::A, Key::ArrowLeft]),
    (Vec2::DOWN, [Key::S, Key::ArrowDown]),
    (Vec2::RIGHT, [Key::D, Key::ArrowRight]),
];
/// How far ahead a stick aims when it is pushed all the way.
const STICK_REACH: f32 = 9.0;
/// A stick that is pushed less than this keeps its last aim.
const STICK_SLACK: f32 = 0.3;

/// How much of the player's input is meant for the fight.
#[derive(Clone, Copy, Debug)]
pub struct Attention {
    /// Not while a panel takes the keys, or the fight is paused.
    pub is_playing: bool,
    /// Where on the floor the mouse is, unless it is over a panel.
    pub pointer: Option<Pos2>,
}

#[derive(Debug, Default)]
pub struct Controls {
    /// What each input that is down began. Its release goes there, whatever is bound to it by then.
    held: BTreeMap<Control, AbilityId>,
    aim: Aim,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Control {
    Key(&'static str),
    Button(String),
}

#[derive(Clone, Copy, Debug)]
enum Aim {
    At(Pos2),
    Ahead(Vec2),
}

impl Default for Aim {
    fn default() -> Self {
        Self::At(Pos2::ZERO)
    }
}

impl Controls {
    /// Passes on one frame's input, and returns the last ability that was refused, with the reason.
    pub fn apply(
        &mut self,
        input: &InputState,
        pad: PadInput,
        Attention { is_playing, pointer }: Attention,
        session: &mut dyn Session,
    ) -> Option<(AbilityId, Refusal<Stat>)> {
        let player = session.player()?;
        let position = session.scene().bodies.get(&player)?.position;
        // Ctrl+S is not a step down.
        let takes_keys = is_playing && !input.modifiers.command;

        if pad.aim.length() > STICK_SLACK {
            self.aim = Aim::Ahead(pad.aim * STICK_REACH);
        } else if let Some(pointer) = pointer
            && (matches!(self.aim, Aim::At(_)) || input.pointer.delta() != Vec2::ZERO)
        {
            self.aim = Aim::At(pointer);
        }
        let aim = match self.aim {
            Aim::At(point) => point,
            Aim::Ahead(offset) => position + offset,
        };
        let ways = WALKING_KEYS.iter().filter(|(_, keys)| keys.iter().any(|&key| input.key_down(key)));
        let walk = ways.fold(pad.walk, |walk, &(way, _)| walk + way);
        session.steer(Steering { walk: if takes_keys { walk } else { Vec2::ZERO }, aim });

        let keys = input.events.iter().filter_map(|event| {
            let (name, is_down) = attr_egui::key_change(event)?;
            let is_click = matches!(event, egui::Event::PointerButton { .. });
            let is_meant = takes_keys && (!is_click || pointer.is_some());
            (is_meant || !is_down).then_some((Control::Key(name), is_down))
        });
        let buttons = pad.buttons.into_iter().map(|(name, is_down)| (Control::Button(name), is_down));
        let mut refused = None;
        for (control, is_down) in keys.chain(buttons) {
            refused = self.change(control, is_down && is_playing, player, session).or(refused);
        }
        if !is_playing {
            std::mem::take(&mut self.held).into_values().for_each(|ability| _ = session.release(ability));
        }
        refused
    }

    fn change(
        &mut self,
        control: Control,
        is_down: bool,
        player: ActorId,
        session: &mut dyn Session,
    ) -> Option<(AbilityId, Refusal<Stat>)> {
        if !is_down {
            let ability = self.held.remove(&control)?;
            return Some((ability, session.release(ability).err()?));
        }
        let player = session.world().actor(player).ok()?;
        let ability = match &control {
            Control::Key(name) => player.ability_for_key(name),
            Control::Button(name) => player.ability_for_button(name),
        }?;
        self.held.insert(control, ability);
        Some((ability, session.press(ability).err()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{loadout::Loadout, options::Options, session};

    #[test]
    fn a_gamepad_walks_aims_and_casts_through_the_slots() {
        let options = Options::parse(["--bots", "0"]).unwrap().unwrap();
        let content = attr_core::files::load(&options.content).unwrap();
        let mut session = session::start(content.clone(), &options).unwrap();
        session.equip(&Loadout::starter(&content));
        let player = session.player().unwrap();

        let mut controls = Controls::default();
        for (is_down, aim) in [(true, Vec2::UP), (false, Vec2::ZERO)] {
            let pad =
                PadInput { buttons: vec![("RightTrigger2".into(), is_down)], walk: Vec2::RIGHT / 2.0, aim };
            let attention = Attention { is_playing: true, pointer: Some(Pos2::ZERO) };
            assert_eq!(controls.apply(&InputState::default(), pad, attention, &mut *session), None);
            assert_eq!(session.world().actor(player).unwrap().ability("blaster").unwrap().is_held(), is_down);
            let body = &session.scene().bodies[&player];
            assert_eq!((body.steering.walk, body.facing()), (Vec2::RIGHT / 2.0, Vec2::UP));
        }
    }
}
