//! A world's events as lines of text.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use attr_core::{
    AttributeType, EffectContext,
    world::{ActorId, Event, Topic, World},
};
use egui::{
    Label, PopupCloseBehavior, RichText, ScrollArea, TextEdit, TextStyle, Ui,
    containers::menu::{MenuButton, MenuConfig},
};

use crate::words::{Described, error_colour, matches, title};

/// The most lines that are kept of each topic, so that a busy topic cannot push out a rare one.
const LINES_PER_TOPIC: usize = 500;

/// The most actors whose names are remembered.
const MOST_NAMES: usize = 10_000;

/// The topics that are hidden at first, because they repeat the others or come every frame.
const CHATTY: [Topic; 9] = [
    Topic::PoolChanges,
    Topic::Attributes,
    Topic::Tags,
    Topic::EffectsTicked,
    Topic::EffectsExpiring,
    Topic::Cues,
    Topic::Casts,
    Topic::Cooldowns,
    Topic::Launches,
];

/// A log of events, with a search and a filter by topic. It keeps the newest 500 of each topic.
#[derive(Clone, Debug)]
pub struct EventLog {
    channels: Vec<Channel>,
    recorded: u64,
    /// The names of the actors that events were about, for those that are gone by their last event.
    names: HashMap<ActorId, String>,
    search: String,
    is_paused: bool,
}

#[derive(Clone, Debug)]
struct Channel {
    topic: Topic,
    is_shown: bool,
    lines: VecDeque<Line>,
}

#[derive(Clone, Debug)]
struct Line {
    serial: u64,
    time: Duration,
    text: String,
}

impl Default for EventLog {
    fn default() -> Self {
        let channel = |&topic| Channel { topic, is_shown: !CHATTY.contains(&topic), lines: VecDeque::new() };
        let channels = Topic::ALL.iter().chain(&[Topic::PoolChanges]).map(channel).collect();
        Self { channels, recorded: 0, names: HashMap::new(), search: String::new(), is_paused: false }
    }
}

impl EventLog {
    /// An empty log.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an event, unless the log is paused. `world` gives the actors' names.
    pub fn record<K: AttributeType, C: EffectContext>(&mut self, world: &World<K, C>, event: &Event<K, C>) {
        let channel = self.channels.iter_mut().find(|channel| channel.topic == event.kind.topic());
        let Some(Channel { lines, .. }) = channel.filter(|_| !self.is_paused) else { return };
        if lines.len() == LINES_PER_TOPIC {
            lines.pop_front();
        }
        if self.names.len() > MOST_NAMES {
            self.names.clear();
        }
        if let Ok(actor) = world.actor(event.actor) {
            self.names.insert(event.actor, actor.to_string());
        }
        let remembered = |id: ActorId| self.names.get(&id).cloned().unwrap_or_else(|| id.to_string());
        let name = |id| world.actor(id).map_or_else(|_| remembered(id), |actor| actor.to_string());
        let text = event.display_with(name).to_string();
        lines.push_back(Line { serial: self.recorded, time: event.time, text });
        self.recorded += 1;
    }

    /// Forgets every event.
    pub fn clear(&mut self) {
        self.channels.iter_mut().for_each(|channel| channel.lines.clear());
    }

    /// Draws the log, newest last.
    pub fn show(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| self.controls(ui));
        let shown = self.channels.iter().filter(|channel| channel.is_shown);
        let mut lines: Vec<(Topic, &Line)> = shown
            .flat_map(|channel| channel.lines.iter().map(|line| (channel.topic, line)))
            .filter(|(_, line)| self.search.is_empty() || matches(&line.text, &self.search))
            .collect();
        lines.sort_by_key(|(_, line)| line.serial);
        let area = ScrollArea::vertical().id_salt("events").auto_shrink(false).stick_to_bottom(true);
        area.show_rows(ui, ui.text_style_height(&TextStyle::Body), lines.len(), |ui, rows| {
            for (topic, line) in lines.get(rows).unwrap_or_default() {
                let text = RichText::new(format!("{:.2}  {}", line.time.as_secs_f64(), line.text));
                let text = match topic {
                    Topic::Faults => text.color(error_colour(ui)),
                    Topic::Deaths => text.strong(),
                    _ => text,
                };
                ui.add(Label::new(text).truncate());
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui) {
        let search = TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(120.0);
        ui.add(search).named("Search events");
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("Topics").config(config).ui(ui, |ui| {
            for channel in &mut self.channels {
                ui.checkbox(&mut channel.is_shown, topic_name(channel.topic));
            }
        });
        ui.toggle_value(&mut self.is_paused, "Pause").on_hover_text("Stop recording, to read in peace");
        if ui.button("Clear").clicked() {
            self.clear();
        }
    }
}

/// `EffectsApplied` as `Effects applied`.
fn topic_name(topic: Topic) -> String {
    let name = format!("{topic:?}");
    let spaced =
        name.chars().flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain([letter]));
    title(spaced.collect::<String>().to_lowercase().trim_start())
}
