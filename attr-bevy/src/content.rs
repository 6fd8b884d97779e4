//! Content files as assets.
//!
//! One file may name what another declares, so an asset holds only bytes, and all of them are read
//! together whenever one changes.

use std::{error::Error, fmt, io, sync::Arc};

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
use bevy_reflect::TypePath;

use crate::{AttrSystems, AttrWorld};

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
/// the game and swapped in together. A [`ContentMessage`] tells how that went.
#[derive(Resource, Debug)]
pub struct ContentAssets {
    /// The files, in the order in which they are joined. Change it for a level or a mod.
    pub files: Vec<Handle<ContentFile>>,
    /// The files as they stood at the last attempt.
    tried: Vec<(AssetId<ContentFile>, Version)>,
    /// The files of the last attempt that succeeded.
    in_use: Vec<AssetId<ContentFile>>,
    failure: Option<ContentFailure>,
}

impl ContentAssets {
    /// Whether the world has been given content from just these [`files`](Self::files). It stays
    /// true when a later edit to one of them is refused.
    #[must_use]
    pub fn is_loaded(&self) -> bool {
        self.ids().eq(self.in_use.iter().copied())
    }

    /// Why the last attempt failed, until one succeeds.
    #[must_use]
    pub fn failure(&self) -> Option<&ContentFailure> {
        self.failure.as_ref()
    }

    fn ids(&self) -> impl Iterator<Item = AssetId<ContentFile>> {
        self.files.iter().map(Handle::id)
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
}

impl fmt::Display for ContentFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(error) => error.fmt(f),
            Self::Refused(error) => error.fmt(f),
        }
    }
}

impl Error for ContentFailure {}

/// The outcome of one reading of a file. Only its clones equal it, so comparing costs nothing.
#[derive(Debug)]
struct Version(Result<ContentFile, Arc<AssetLoadError>>);

impl Version {
    /// `None` while the file is on its way.
    fn of(id: AssetId<ContentFile>, files: &Assets<ContentFile>, server: &AssetServer) -> Option<Self> {
        match server.get_load_state(id) {
            Some(LoadState::Failed(error)) => Some(Self(Err(error))),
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

pub(crate) fn build<K: AttributeType, C: EffectContext>(app: &mut App, paths: &[AssetPath<'static>]) {
    app.add_message::<ContentMessage>();
    let Some(server) = app.world().get_resource::<AssetServer>().cloned() else {
        assert!(paths.is_empty(), "to load content files, add `AssetPlugin` before `AttrPlugin`");
        return;
    };
    app.init_asset::<ContentFile>().register_asset_loader(ContentFileLoader);
    let files = paths.iter().map(|path| server.load(path)).collect();
    app.insert_resource(ContentAssets { files, tried: Vec::new(), in_use: Vec::new(), failure: None })
        .configure_sets(PreUpdate, AttrSystems::LoadContent.after(AssetTrackingSystems))
        .add_systems(PreUpdate, load_changes::<K, C>.in_set(AttrSystems::LoadContent));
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
    let versions: Option<Vec<(AssetId<ContentFile>, Version)>> =
        assets.ids().map(|id| Some((id, Version::of(id, &files, &server)?))).collect();
    let Some(versions) = versions.filter(|versions| *versions != assets.tried) else { return };
    assets.tried = versions;
    match reload(&mut world, &assets.tried) {
        Ok(losses) => {
            log::info!("loaded the content files");
            world.rules().warnings().iter().for_each(|warning| log::warn!("{warning}"));
            losses.iter().for_each(|loss| log::warn!("{loss}"));
            (assets.in_use, assets.failure) = (assets.ids().collect(), None);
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
    versions: &[(AssetId<ContentFile>, Version)],
) -> Result<Vec<Loss>, ContentFailure> {
    let mut loader = Loader::new();
    for (place, (id, Version(file))) in versions.iter().enumerate() {
        let file = file.as_ref().map_err(|error| ContentFailure::Unreadable(Arc::clone(error)))?;
        // A file that is listed twice counts once, as it does on disk.
        if versions[..place].iter().all(|(earlier, _)| earlier != id) {
            loader = loader.bytes(&file.name, &file.bytes);
        }
    }
    let content = loader.load_checked(world.rules().vocabulary()).map_err(WorldError::Content);
    content.and_then(|content| world.reload(content)).map_err(ContentFailure::Refused)
}
