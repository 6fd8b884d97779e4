//! Painting in tiles rather than in points, and the floor itself.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::palette;
use crate::{
    map::{FLOOR, SPAN, WALLS},
    scene::Side,
};

/// A painter whose positions and sizes are in tiles. Text is in points, to stay readable.
pub struct Canvas {
    pub painter: Painter,
    centre: Pos2,
    /// Points to a tile.
    scale: f32,
}

impl Canvas {
    /// Fits the floor into `area`.
    pub fn new(painter: Painter, area: Rect) -> Self {
        let scale = (area.size() / FLOOR.size()).min_elem().max(1.0);
        Self { painter, centre: area.center(), scale }
    }

    pub fn to_screen(&self, point: Pos2) -> Pos2 {
        self.centre + point.to_vec2() * self.scale
    }

    pub fn to_floor(&self, point: Pos2) -> Pos2 {
        ((point - self.centre) / self.scale).to_pos2()
    }

    /// Content may ask for any size, and none beyond the floor's own looks different.
    pub fn points(&self, tiles: f32) -> f32 {
        tiles.min(SPAN) * self.scale
    }

    /// The size of text that is `full` on a large floor. It shrinks a little with a small one.
    pub fn text_size(&self, full: f32) -> f32 {
        (full * (0.65 + self.scale / 100.0).min(1.0)).round()
    }

    pub fn rect(&self, rect: Rect) -> Rect {
        Rect::from_min_max(self.to_screen(rect.min), self.to_screen(rect.max))
    }

    /// The same canvas, cut off at the floor's edge.
    pub fn within_floor(&self) -> Self {
        Self { painter: self.painter.with_clip_rect(self.rect(FLOOR)), ..*self }
    }

    pub fn disc(&self, centre: Pos2, radius: f32, colour: Color32) {
        self.painter.circle_filled(self.to_screen(centre), self.points(radius), colour);
    }

    pub fn ring(&self, centre: Pos2, radius: f32, width: f32, colour: Color32) {
        self.painter.circle_stroke(self.to_screen(centre), self.points(radius), (self.points(width), colour));
    }

    pub fn line(&self, from: Pos2, to: Pos2, width: f32, colour: Color32) {
        self.painter.line_segment([self.to_screen(from), self.to_screen(to)], (self.points(width), colour));
    }

    pub fn floor(&self) {
        self.painter.rect_filled(self.rect(FLOOR), 4, palette::FLOOR);
        for (side, x) in [(Side::Blue, FLOOR.left()..=-11.0), (Side::Red, 11.0..=FLOOR.right())] {
            let home = self.rect(Rect::from_x_y_ranges(x, FLOOR.y_range()));
            self.painter.rect_filled(home, 4, palette::side(side).gamma_multiply(0.05));
        }
        let (floor, grid) = (self.rect(FLOOR), Stroke::new(1.0, palette::GRID));
        for offset in (-16..=16_i8).map(f32::from) {
            let at = self.to_screen(FLOOR.clamp(pos2(offset, offset)));
            self.painter.vline(at.x, floor.y_range(), grid);
            self.painter.hline(floor.x_range(), at.y, grid);
        }
        self.ring(Pos2::ZERO, 2.0, 0.08, palette::GRID);
    }

    pub fn walls(&self) {
        self.painter.rect_stroke(self.rect(FLOOR), 4, (2.0, palette::WALL), StrokeKind::Outside);
        for wall in WALLS.map(|wall| self.rect(wall)) {
            self.painter.rect_filled(
                wall.translate(Vec2::splat(self.points(0.12))),
                3,
                Color32::from_black_alpha(70),
            );
            self.painter.rect(wall, 3, palette::WALL, (1.5, palette::WALL_EDGE), StrokeKind::Inside);
        }
    }
}

/// The places that bars and labels have taken, so that those of fighters in a huddle do not overlap.
#[derive(Default)]
pub struct Crowd(Vec<Rect>);

impl Crowd {
    /// Takes the first free place at `rect`, or above it if `rises`, or else below it.
    pub fn place(&mut self, mut rect: Rect, rises: bool) -> Rect {
        while let Some(taken) = self.0.iter().find(|taken| taken.intersects(rect)) {
            let shift =
                if rises { taken.top() - rect.bottom() - 1.0 } else { taken.bottom() - rect.top() + 3.0 };
            rect = rect.translate(vec2(0.0, shift));
        }
        self.0.push(rect);
        rect
    }
}

/// Text with a shadow, which can be read over anything.
pub fn label(painter: &Painter, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) -> Rect {
    let font = FontId::proportional(size);
    painter.text(at + vec2(1.0, 1.0), anchor, text, font.clone(), Color32::from_black_alpha(colour.a()));
    painter.text(at, anchor, text, font, colour)
}

/// A bar that is filled from the left to `share`.
pub fn bar(painter: &Painter, rect: Rect, share: f32, colour: Color32) {
    painter.rect_filled(rect.expand(1.0), 3, palette::BACKDROP);
    if share > 0.0 {
        painter.rect_filled(rect.with_max_x(rect.left() + rect.width() * share.min(1.0)), 2, colour);
    }
}

/// A row of `all` marks, of which `lit` are lit.
pub fn pips(painter: &Painter, rect: Rect, lit: f32, all: f32, colour: Color32) {
    bar(painter, rect, lit / all, colour);
    for gap in 1..all.min(rect.width() / 3.0) as u8 {
        let x = rect.left() + rect.width() * f32::from(gap) / all;
        painter.vline(x, rect.y_range(), (1.0, palette::BACKDROP));
    }
}
