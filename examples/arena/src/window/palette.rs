//! Colours. Whatever content defines gets one, so nothing new needs code to be seen.

use attr_core::content::{Content, Effect, TagName};
use eframe::egui::{Color32, ecolor::Hsva};

use crate::scene::Side;

pub const BACKDROP: Color32 = Color32::from_rgb(13, 15, 20);
pub const PANEL: Color32 = Color32::from_rgb(24, 27, 35);
pub const FLOOR: Color32 = Color32::from_rgb(26, 31, 42);
pub const GRID: Color32 = Color32::from_rgb(32, 38, 51);
pub const WALL: Color32 = Color32::from_rgb(62, 71, 92);
pub const WALL_EDGE: Color32 = Color32::from_rgb(92, 104, 132);
pub const TEXT: Color32 = Color32::from_rgb(228, 232, 240);
pub const BUTTON: Color32 = Color32::from_rgb(44, 50, 66);
pub const LABEL: Color32 = Color32::from_rgb(190, 197, 211);
pub const FAINT: Color32 = Color32::from_rgb(146, 155, 174);
pub const HEALTH: Color32 = Color32::from_rgb(98, 214, 128);
pub const HARM: Color32 = Color32::from_rgb(255, 122, 112);
pub const GOLD: Color32 = Color32::from_rgb(255, 212, 96);
pub const SHIELD: Color32 = Color32::from_rgb(176, 222, 255);
pub const SILENCE: Color32 = Color32::from_rgb(206, 142, 255);
pub const ROOT: Color32 = Color32::from_rgb(150, 204, 84);

const ELEMENTS: [(&str, Color32); 4] = [
    ("Element.Fire", Color32::from_rgb(255, 144, 56)),
    ("Element.Frost", Color32::from_rgb(120, 224, 255)),
    ("Element.Poison", ROOT),
    ("Element.Shock", Color32::from_rgb(255, 240, 110)),
];

pub const fn side(side: Side) -> Color32 {
    match side {
        Side::Blue => Color32::from_rgb(76, 154, 255),
        Side::Red => Color32::from_rgb(244, 86, 96),
    }
}

/// The colour of the element among `tags`, if there is one.
pub fn element(tags: &[TagName]) -> Option<Color32> {
    ELEMENTS.iter().find(|(name, _)| tags.iter().any(|tag| tag.matches(name))).map(|&(_, colour)| colour)
}

/// That of its element, or else a hue that its name decides.
pub fn ability(content: &Content, name: &str) -> Color32 {
    content.abilities.get(name).and_then(|ability| element(&ability.tags)).unwrap_or_else(|| {
        let hash = name.bytes().fold(0_u16, |hash, byte| (hash ^ u16::from(byte)).wrapping_mul(40_503));
        Hsva::new(f32::from(hash) / f32::from(u16::MAX), 0.7, 1.0, 1.0).into()
    })
}

/// That of its element, or else one that tells harm from help.
pub fn effect(effect: &Effect) -> Color32 {
    let is_harmful = effect.tags.iter().any(|tag| tag.matches("Effect.Harmful"));
    element(&effect.tags).unwrap_or(if is_harmful { HARM } else { HEALTH })
}
