//! An asset source in memory, which tells Bevy of each write as a file watcher does.

use std::{
    path::Path,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{
    AssetApp, AssetPlugin,
    io::{
        AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher,
        memory::{Dir, MemoryAssetReader},
    },
};

pub struct Disk {
    root: Dir,
    tell: Box<dyn Fn(AssetSourceEvent)>,
}

struct Watcher;

impl AssetWatcher for Watcher {}

impl Disk {
    /// An app that has Bevy's asset plugins, and these files.
    pub fn app(files: &[(&str, &str)]) -> (App, Self) {
        let root = Dir::default();
        files.iter().for_each(|(path, text)| root.insert_asset_text(Path::new(path), text));
        let reader = MemoryAssetReader { root: root.clone() };
        let (hand_over, handed) = mpsc::channel();
        let source = AssetSourceBuilder::new(move || Box::new(reader.clone())).with_watcher(move |sender| {
            hand_over.send(sender).unwrap();
            Some(Box::new(Watcher))
        });
        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, source).add_plugins((
            TaskPoolPlugin::default(),
            AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() },
        ));
        let sender = handed.try_recv().unwrap();
        (app, Self { root, tell: Box::new(move |event| sender.try_send(event).unwrap()) })
    }

    pub fn write_bytes(&self, path: &str, bytes: Vec<u8>) {
        self.root.insert_asset(Path::new(path), bytes);
        (self.tell)(AssetSourceEvent::ModifiedAsset(path.into()));
    }

    #[cfg(feature = "world")]
    pub fn remove(&self, path: &str) {
        self.root.remove_asset(Path::new(path));
        (self.tell)(AssetSourceEvent::RemovedAsset(path.into()));
    }

    pub fn write(&self, path: &str, text: &str) {
        self.write_bytes(path, text.into());
    }
}

/// Runs frames until `outcome` gives something.
pub fn wait<T>(app: &mut App, mut outcome: impl FnMut(&mut App) -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(outcome) = outcome(app) {
            return outcome;
        }
        assert!(start.elapsed() < Duration::from_secs(30), "the assets never arrived");
        app.update();
        thread::yield_now();
    }
}
