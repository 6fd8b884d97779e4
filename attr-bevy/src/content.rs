//! Content files as assets.
//!
//! One file may name what another declares, so an asset holds only bytes, and all of them are read
//! together whenever one changes.

mod folder;

use std::{error::Error, fmt, io, sync::Arc, time::Duration};

use attr_core::{
    AttributeType, EffectContext,
    files::Loader,
    world::{Loss, WorldError},
};
use bevy_app::{App, PreUpdate};
use bevy_asset::{
    Asset, AssetApp, AssetId, AssetLoadError, AssetLoader, AssetPath, AssetServer, AssetTrackingSystems,
    Assets, Handle, LoadContext, LoadState, io::Reader,
};
use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;
use bevy_reflect::TypePath;
use folder::Folders;

use crate::{AttrSystems, AttrWorld};

/// How long changed files must stay as they are before they are used. Files that are saved together
/// arrive one by one, and some programs empty a file for a moment as they save it.
const SETTLE_TIME: Duration = Duration::from_millis(100);

/// The bytes of one TOML, JSON or RON content file.
#[derive(Asset, TypePath, Clone)]
pub struct ContentFile {
    name: Arc<str>,
    bytes: Arc<[u8]>,
}

impl ContentFile {
    /// A file from memory. `name` appears in messages, and its extension tells the format.
    #[must_use]
    pub fn new(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self { name: name.into(), bytes: bytes.as_ref().into() }
    }
}

impl fmt::Debug for ContentFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContentFile").field("name", &self.name).finish_non_exhaustive()
    }
}

/// It claims no extension, so that it never competes with the game's own loaders of these formats.
#[derive(TypePath)]
struct ContentFileLoader;

impl AssetLoader for ContentFileLoader {
    type Asset = ContentFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<ContentFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(ContentFile::new(&context.path().to_string(), bytes))
    }
}

/// The files that make the world's content. It exists if `AssetPlugin` was added before
/// [`AttrPlugin`](crate::AttrPlugin).
///
/// When all have arrived, and whenever one of them or the list changes, they are checked against
/// the game and swapped in together. A change on disk is used once every file has been still for 100 ms.
/// A [`ContentMessage`] tells how that went. A network client keeps its server's content.
#[derive(Resource, Debug)]
pub struct ContentAssets {
    /// The files, in the order in which they are joined, after those of any folder that the plugin
    /// was given. Change it for a level or a mod.
    pub files: Vec<Handle<ContentFile>>,
    folders: Folders,
    /// The files as they were last seen, and since when.
    seen: (Reading, Instant),
    /// The files as they stood at the last attempt.
    tried: Reading,
    /// The `files` of the last attempt that succeeded. It is `None` until the folders have loaded.
    in_use: Option<Vec<AssetId<ContentFile>>>,
    failure: Option<ContentFailure>,
    /// How many attempts have succeeded.
    pub(crate) loads: u64,
}

impl ContentAssets {
    /// Whether the world has been given content from just these [`files`](Self::files). It stays
    /// true when a later edit to one of them is refused.
    #[must_use]
    pub fn is_loaded(&self) -> bool {
        self.in_use.as_ref().is_some_and(|in_use| self.ids().eq(in_use.iter().copied()))
    }

    /// Why the last attempt failed, until one succeeds.
    #[must_use]
    pub fn failure(&self) -> Option<&ContentFailure> {
        self.failure.as_ref()
    }

    fn ids(&self) -> impl Iterator<Item = AssetId<ContentFile>> {
        self.files.iter().map(Handle::id)
    }

    /// Looks at the files, and returns whether they are to be tried now.
    fn are_due(&mut self, files: &Assets<ContentFile>, server: &AssetServer) -> bool {
        self.folders.update(server);
        let Some(reading) = Reading::of(self, files, server) else { return false };
        if reading != self.seen.0 {
            self.seen = (reading, Instant::now());
        }
        let (reading, settled_at) = (&self.seen.0, self.seen.1 + SETTLE_TIME);
        *reading != self.tried
            && (!reading.is_edit_on_disk(&self.tried, server)
                || Instant::now() >= settled_at && self.folders.confirm(settled_at, server))
    }
}

/// A run condition: [`ContentAssets::is_loaded`]. It is true if content comes from no files.
#[must_use]
pub fn content_is_loaded(assets: Option<Res<ContentAssets>>) -> bool {
    assets.is_none_or(|assets| assets.is_loaded())
}

/// How loading or reloading the [`ContentAssets`] went. Both outcomes are logged too.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub enum ContentMessage {
    /// The world runs the new content. Its rules hold any warnings.
    #[non_exhaustive]
    Loaded {
        /// The live state that the new content has no place for.
        losses: Vec<Loss>,
    },
    /// The world keeps the content that it had.
    Failed(ContentFailure),
}

/// Why content files were not put to use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ContentFailure {
    /// A file could not be read. It is the first such in the list.
    Unreadable(Arc<AssetLoadError>),
    /// The world refused them: [`WorldError::Content`] lists each mistake with its file and line.
    Refused(WorldError),
    /// A folder could not be listed, or has no content files.
    #[non_exhaustive]
    Folder {
        /// Which folder, and why.
        message: Arc<str>,
    },
}

impl fmt::Display for ContentFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(error) => error.fmt(f),
            Self::Refused(error) => error.fmt(f),
            Self::Folder { message } => message.fmt(f),
        }
    }
}

impl Error for ContentFailure {}

/// The outcome of one reading of a file. Only its clones equal it, so comparing costs nothing.
#[derive(Clone, Debug)]
struct Version(Result<ContentFile, Arc<AssetLoadError>>);

impl Version {
    /// `None` while the file is on its way.
    fn of(id: AssetId<ContentFile>, files: &Assets<ContentFile>, server: &AssetServer) -> Option<Self> {
        match server.get_load_state(id) {
            Some(LoadState::Failed(error)) => Some(Self(Err(error))),
            Some(LoadState::Loading) => None,
            _ => files.get(id).map(|file| Self(Ok(file.clone()))),
        }
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Ok(a), Ok(b)) => Arc::ptr_eq(&a.bytes, &b.bytes),
            (Err(a), Err(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// Every file at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
struct Reading {
    /// Those of the folders, and then the listed ones. It is empty before the first.
    versions: Vec<(AssetId<ContentFile>, Version)>,
    listed: Vec<AssetId<ContentFile>>,
    folder_failure: Option<Arc<str>>,
}

impl Reading {
    /// `None` while any file is on its way.
    fn of(assets: &ContentAssets, files: &Assets<ContentFile>, server: &AssetServer) -> Option<Self> {
        let found = assets.folders.files()?;
        let ids = found.iter().flatten().map(Handle::id).chain(assets.ids());
        Some(Self {
            versions: ids.map(|id| Some((id, Version::of(id, files, server)?))).collect::<Option<_>>()?,
            listed: assets.ids().collect(),
            folder_failure: found.as_ref().err().cloned(),
        })
    }

    /// Whether it differs from `old` by something other than the first load or the game's own doing.
    fn is_edit_on_disk(&self, old: &Self, server: &AssetServer) -> bool {
        let mut pairs = self.versions.iter().zip(&old.versions);
        !old.versions.is_empty()
            && self.listed == old.listed
            && (self.versions.len() != old.versions.len()
                || pairs.any(|(new, old)| new != old && server.get_path(new.0).is_some()))
    }
}

/// The part of [`AttrSystems::LoadContent`] that reloads the world from assets.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReloadFromAssets;

pub(crate) fn build<K: AttributeType, C: EffectContext>(app: &mut App, paths: &[AssetPath<'static>]) {
    app.add_message::<ContentMessage>();
    let Some(server) = app.world().get_resource::<AssetServer>().cloned() else {
        assert!(paths.is_empty(), "to load content files, add `AssetPlugin` before `AttrPlugin`");
        return;
    };
    app.init_asset::<ContentFile>().register_asset_loader(ContentFileLoader);
    let (files, folders): (Vec<_>, Vec<_>) =
        paths.iter().cloned().partition(|path| path.path().extension().is_some());
    let assets = ContentAssets {
        files: files.into_iter().map(|path| server.load(path)).collect(),
        in_use: folders.is_empty().then(Vec::new),
        folders: Folders::new(folders),
        seen: (Reading::default(), Instant::now()),
        tried: Reading::default(),
        failure: None,
        loads: 0,
    };
    app.insert_resource(assets)
        .configure_sets(PreUpdate, AttrSystems::LoadContent.after(AssetTrackingSystems))
        .configure_sets(PreUpdate, ReloadFromAssets.in_set(AttrSystems::LoadContent))
        .add_systems(PreUpdate, load_changes::<K, C>.in_set(ReloadFromAssets));
}

// It looks at the assets and not at their events, which come a frame late, and may have passed
// before a handle joins the list.
fn load_changes<K: AttributeType, C: EffectContext>(
    mut world: If<ResMut<AttrWorld<K, C>>>,
    mut assets: ResMut<ContentAssets>,
    files: Res<Assets<ContentFile>>,
    server: Res<AssetServer>,
    mut messages: MessageWriter<ContentMessage>,
) {
    if world.is_client() || !assets.bypass_change_detection().are_due(&files, &server) {
        return;
    }
    assets.tried = assets.seen.0.clone();
    match reload(&mut world, &assets.tried) {
        Ok(losses) => {
            log::info!("loaded the content files");
            world.rules().warnings().iter().for_each(|warning| log::warn!("{warning}"));
            losses.iter().for_each(|loss| log::warn!("{loss}"));
            (assets.in_use, assets.failure) = (Some(assets.ids().collect()), None);
            assets.loads += 1;
            messages.write(ContentMessage::Loaded { losses });
        }
        Err(failure) => {
            log::error!("the content files were not loaded:\n{failure}");
            assets.failure = Some(failure.clone());
            messages.write(ContentMessage::Failed(failure));
        }
    }
}

fn reload<K: AttributeType, C: EffectContext>(
    world: &mut AttrWorld<K, C>,
    reading: &Reading,
) -> Result<Vec<Loss>, ContentFailure> {
    if let Some(failure) = &reading.folder_failure {
        return Err(ContentFailure::Folder { message: Arc::clone(failure) });
    }
    let (mut loader, mut added) = (Loader::new(), hashbrown::HashSet::new());
    for (id, Version(file)) in &reading.versions {
        let file = file.as_ref().map_err(|error| ContentFailure::Unreadable(Arc::clone(error)))?;
        // A file that is listed twice counts once, as it does on disk.
        if added.insert(id) {
            loader = loader.bytes(&file.name, &file.bytes);
        }
    }
    let content = loader.load_checked(world.rules().vocabulary()).map_err(WorldError::Content);
    content.and_then(|content| world.reload(content)).map_err(ContentFailure::Refused)
}
