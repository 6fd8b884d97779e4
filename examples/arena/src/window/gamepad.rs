//! Gamepads. Without the feature `gamepad` there is never one.

use eframe::egui::Vec2;

/// The buttons that can be bound, as `gilrs` names them.
pub const BUTTONS: &[&str] = if cfg!(feature = "gamepad") {
    &[
        "South",
        "East",
        "North",
        "West",
        "LeftTrigger",
        "LeftTrigger2",
        "RightTrigger",
        "RightTrigger2",
        "LeftThumb",
        "RightThumb",
        "DPadUp",
        "DPadDown",
        "DPadLeft",
        "DPadRight",
    ]
} else {
    &[]
};

/// What the gamepads did since the last frame.
#[derive(Debug, Default)]
pub struct PadInput {
    /// Each button that went down (`true`) or up, by the name that slots know it by.
    pub buttons: Vec<(String, bool)>,
    /// The left stick.
    pub walk: Vec2,
    /// The right stick.
    pub aim: Vec2,
}

#[derive(Debug)]
pub struct Gamepads {
    #[cfg(feature = "gamepad")]
    gilrs: Option<gilrs::Gilrs>,
}

impl Gamepads {
    pub fn open() -> Self {
        Self {
            #[cfg(feature = "gamepad")]
            gilrs: gilrs::Gilrs::new().inspect_err(|error| eprintln!("arena: no gamepads: {error}")).ok(),
        }
    }

    #[cfg(not(feature = "gamepad"))]
    pub fn poll(&mut self) -> PadInput {
        PadInput::default()
    }

    #[cfg(feature = "gamepad")]
    pub fn poll(&mut self) -> PadInput {
        use gilrs::{Axis, EventType};

        let mut input = PadInput::default();
        let Some(gilrs) = &mut self.gilrs else { return input };
        while let Some(event) = gilrs.next_event() {
            match event.event {
                EventType::ButtonPressed(button, _) => input.buttons.push((format!("{button:?}"), true)),
                EventType::ButtonReleased(button, _) => input.buttons.push((format!("{button:?}"), false)),
                _ => {}
            }
        }
        for (_, pad) in gilrs.gamepads() {
            // A stick's `y` points up, and the floor's down.
            input.walk += Vec2::new(pad.value(Axis::LeftStickX), -pad.value(Axis::LeftStickY));
            input.aim += Vec2::new(pad.value(Axis::RightStickX), -pad.value(Axis::RightStickY));
        }
        input
    }
}
