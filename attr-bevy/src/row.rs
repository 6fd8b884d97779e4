//! Actors that come from a sheet's row, and follow it.

use attr_core::{AttributeData, Attributes, world::Team};
use bevy_app::{App, PreUpdate};
use bevy_asset::{AssetEvent, AssetTrackingSystems, Assets, Handle};
use bevy_ecs::{entity_disabling::Disabled, lifecycle::HookContext, prelude::*, world::DeferredWorld};
use hashbrown::HashSet;

use crate::{Actor, AttrSystems, AwaitedActor, SheetAsset, spawn::Spawner};

/// Makes an actor from a sheet's row as soon as the sheet has loaded, and gives it the row's bases
/// again whenever the sheet is reloaded. Its pools, modifiers and effects stay.
///
/// It needs [`SheetPlugin<T>`](crate::SheetPlugin). On an entity that has an [`Actor`] or an
/// [`AwaitedActor`] already, as from a save, it makes none and only follows reloads. A missing row goes
/// to Bevy's error handler, and is looked for again at the next reload.
#[derive(Component, Debug)]
#[component(immutable, on_insert = spawn_when_loaded::<T>)]
#[non_exhaustive]
pub struct SheetRow<T: AttributeData + Send + Sync + 'static> {
    /// The sheet.
    pub sheet: Handle<SheetAsset<T>>,
    /// What the row has in the sheet's key column.
    pub key: String,
    /// The team that the actor starts on.
    pub team: Team,
}

impl<T: AttributeData + Send + Sync + 'static> SheetRow<T> {
    /// The row of `sheet` with this key.
    #[must_use]
    pub fn new(sheet: Handle<SheetAsset<T>>, key: impl Into<String>, team: Team) -> Self {
        Self { sheet, key: key.into(), team }
    }
}

impl<T: AttributeData + Send + Sync + 'static> Clone for SheetRow<T> {
    fn clone(&self) -> Self {
        Self::new(self.sheet.clone(), &self.key, self.team)
    }
}

/// The entity's row has yet to make its actor.
#[derive(Component, Debug)]
pub(crate) struct AwaitsRow;

pub(crate) fn build<T: AttributeData + Send + Sync + 'static>(app: &mut App) {
    app.add_systems(
        PreUpdate,
        follow_sheets::<T>.in_set(AttrSystems::LoadContent).after(AssetTrackingSystems),
    );
}

fn spawn_when_loaded<T: AttributeData + Send + Sync + 'static>(
    mut ecs: DeferredWorld<'_>,
    HookContext { entity, .. }: HookContext,
) {
    ecs.commands().queue(move |ecs: &mut World| match ecs.get_entity_mut(entity) {
        Ok(mut waiting) if !waiting.contains::<Actor>() && !waiting.contains::<AwaitedActor>() => {
            waiting.insert(AwaitsRow);
            use_row::<T>(ecs, entity)
        }
        _ => Ok(()),
    });
}

fn follow_sheets<T: AttributeData + Send + Sync + 'static>(
    mut events: MessageReader<AssetEvent<SheetAsset<T>>>,
    rows: Query<(Entity, &SheetRow<T>), Allow<Disabled>>,
    waiting: Query<(), (With<AwaitsRow>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    let (mut added, mut modified) = (HashSet::new(), HashSet::new());
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } => _ = added.insert(id),
            AssetEvent::Modified { id } => _ = modified.insert(id),
            _ => {}
        }
    }
    if added.is_empty() && modified.is_empty() {
        return;
    }
    for (entity, row) in &rows {
        if modified.contains(&row.sheet.id()) || added.contains(&row.sheet.id()) && waiting.contains(entity) {
            commands.queue(move |ecs: &mut World| use_row::<T>(ecs, entity));
        }
    }
}

/// Makes the entity's actor, or gives it the row's bases. It does nothing until the sheet has loaded.
fn use_row<T: AttributeData + Send + Sync + 'static>(ecs: &mut World, entity: Entity) -> Result {
    let Some(row) = ecs.get::<SheetRow<T>>(entity) else { return Ok(()) };
    let sheets = ecs.get_resource::<Assets<SheetAsset<T>>>();
    let sheets =
        sheets.ok_or_else(|| BevyError::error("a `SheetRow` needs the `SheetPlugin` of its struct"))?;
    let Some(sheet) = sheets.get(&row.sheet) else { return Ok(()) };
    let data = sheet.get(&row.key).ok_or_else(|| {
        let path = row.sheet.path().map_or_else(|| "the sheet".into(), ToString::to_string);
        BevyError::error(format!("{path} has no row `{}`", row.key))
    })?;
    let (spawner, sheet, key) = (Spawner::of(ecs)?, row.sheet.id(), row.key.clone());
    if ecs.get::<AwaitsRow>(entity).is_some() && ecs.get::<Actor>(entity).is_none() {
        let (attributes, team) = (Attributes::new(data), row.team);
        ecs.entity_mut(entity).remove::<AwaitsRow>();
        return (spawner.spawn)(ecs, entity, attributes, team);
    }
    ecs.entity_mut(entity).remove::<AwaitsRow>();
    ecs.resource_scope(|ecs, sheets: Mut<Assets<SheetAsset<T>>>| {
        let data = sheets.get(sheet).and_then(|sheet| sheet.get(&key));
        data.map_or(Ok(()), |data| (spawner.edit)(ecs, entity, &|attributes| attributes.set_bases(data)))
    })
}
