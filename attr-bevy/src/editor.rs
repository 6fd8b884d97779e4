//! The content editor and the inspector, in windows of `bevy_egui`.

use std::{marker::PhantomData, path::PathBuf};

use attr_core::{AttributeType, EffectContext};
use attr_egui::{Editor, EventLog, Inspector};
use bevy_app::{App, Plugin, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui::Window};

use crate::{ActorMessage, AttrSystems, AttrWorld, ContentAssets, ContentMessage, content::ReloadFromAssets};

/// Shows attr's content editor, actor inspector and event log in the primary egui context. Add it after
/// [`AttrPlugin`](crate::AttrPlugin), in an app that has `bevy_egui`'s `EguiPlugin`.
///
/// Only one of the editor and the asset loader reloads the world. The loader goes first. If the editor
/// then has the same content, it takes over: its edits apply at once, and it follows the files itself.
/// If not, as when a mod is loaded too, the loader stays in charge, and edits arrive as saved files.
/// On a network client, neither reloads and the inspector only reads.
#[derive(Debug)]
#[must_use = "add it to the app"]
pub struct AttrEditorPlugin<K: AttributeType, C: EffectContext = ()> {
    path: Option<PathBuf>,
    types: PhantomData<fn() -> (K, C)>,
}

/// An editor of the world's content as it is, which cannot save. Each load of assets replaces its edits.
impl<K: AttributeType, C: EffectContext> Default for AttrEditorPlugin<K, C> {
    fn default() -> Self {
        Self { path: None, types: PhantomData }
    }
}

impl<K: AttributeType, C: EffectContext> AttrEditorPlugin<K, C> {
    /// An editor of this file or folder on disk, such as `assets/content`. If that cannot be opened, the
    /// reason is logged, and the editor is the default one.
    pub fn open(path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), types: PhantomData }
    }
}

/// The panels of [`AttrEditorPlugin`].
#[derive(Resource, Debug)]
#[non_exhaustive]
pub struct AttrEditor {
    /// Whether the windows are drawn. Edits and changed files reach the world either way.
    pub is_shown: bool,
    /// The content editor.
    pub editor: Editor,
    /// The inspector, in which the game may select the actor that was clicked.
    pub inspector: Inspector,
    /// The event log.
    pub log: EventLog,
    has_files: bool,
    /// The asset loader's count of loads, when it was last decided who reloads.
    loads: Option<u64>,
    /// Whether the editor's changes go straight to the world.
    is_linked: bool,
}

impl<K: AttributeType, C: EffectContext> Plugin for AttrEditorPlugin<K, C> {
    fn build(&self, app: &mut App) {
        let world = app.world().get_resource::<AttrWorld<K, C>>();
        let world = world.expect("add `AttrPlugin` first, with the same attribute and context types");
        let opened = self.path.as_ref().and_then(|path| {
            Editor::open(path).inspect_err(|error| log::error!("the editor has no files:\n{error}")).ok()
        });
        let panels = AttrEditor {
            is_shown: true,
            has_files: opened.is_some(),
            editor: opened.unwrap_or_else(|| Editor::new(world.rules().content().clone())),
            inspector: Inspector::new(),
            log: EventLog::new(),
            loads: None,
            is_linked: false,
        };
        app.insert_resource(panels)
            .configure_sets(PreUpdate, ReloadFromAssets.run_if(not(editor_follows_files)))
            .add_systems(PreUpdate, reload::<K, C>.in_set(AttrSystems::LoadContent).after(ReloadFromAssets))
            .add_systems(PreUpdate, record::<K, C>.after(AttrSystems::Sync))
            .add_systems(EguiPrimaryContextPass, show::<K, C>);
    }
}

fn editor_follows_files(panels: Option<Res<AttrEditor>>, assets: Option<Res<ContentAssets>>) -> bool {
    panels.is_some_and(|panels| panels.is_linked && panels.has_files) && crate::content_is_loaded(assets)
}

fn reload<K: AttributeType, C: EffectContext>(
    If(mut panels): If<ResMut<AttrEditor>>,
    If(mut world): If<ResMut<AttrWorld<K, C>>>,
    assets: Option<Res<ContentAssets>>,
    mut messages: MessageWriter<ContentMessage>,
) {
    let loads = assets.as_ref().map_or(0, |assets| assets.loads);
    if world.is_client() || !crate::content_is_loaded(assets) {
        return;
    }
    if panels.loads.replace(loads) != Some(loads) {
        if !panels.has_files && loads > 0 {
            panels.editor = Editor::new(world.rules().content().clone());
        }
        panels.editor.check_files();
        panels.is_linked = loads == 0 || panels.editor.content() == world.rules().content();
        if !panels.is_linked {
            log::info!("the editor's content is not the game's, so edits apply once they are saved");
        }
    }
    if panels.is_linked && panels.editor.sync(&mut **world.bypass_change_detection()) {
        world.set_changed();
        messages.write(ContentMessage::Loaded { losses: Vec::new() });
    }
}

fn record<K: AttributeType, C: EffectContext>(
    If(mut panels): If<ResMut<AttrEditor>>,
    If(world): If<Res<AttrWorld<K, C>>>,
    mut messages: MessageReader<ActorMessage<K, C>>,
) {
    messages.read().for_each(|message| panels.log.record(&world, message));
}

fn show<K: AttributeType, C: EffectContext>(
    If(panels): If<ResMut<AttrEditor>>,
    If(mut world): If<ResMut<AttrWorld<K, C>>>,
    mut contexts: EguiContexts,
) {
    let AttrEditor { is_shown: true, editor, inspector, log, .. } = panels.into_inner() else { return };
    let Ok(context) = contexts.ctx_mut() else { return };
    Window::new("Content").default_size([720.0, 480.0]).show(context, |ui| editor.show(ui));
    Window::new("Actors").default_width(320.0).show(context, |ui| {
        AttrWorld::edit(&mut world, |world| match world.try_mut() {
            Some(world) => inspector.show(ui, world),
            None => inspector.show_read_only(ui, world),
        });
    });
    Window::new("Events").default_open(false).show(context, |ui| log.show(ui));
}
