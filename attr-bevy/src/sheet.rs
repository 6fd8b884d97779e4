//! Sheets and level curves as assets.

use std::{any::type_name, fmt, marker::PhantomData, ops::Deref};

use attr_core::{
    AttributeData,
    sheet::{Curves, Options, Sheet, SheetError},
};
use bevy_app::{App, Plugin};
use bevy_asset::{
    Asset, AssetApp, AssetLoader, AssetServer, LoadContext, UntypedAssetId, VisitAssetDependencies,
    io::Reader,
};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use serde::de::DeserializeOwned;

/// Lets the asset server load [`SheetAsset<T>`] and [`CurvesAsset<T>`] from CSV, JSON, TOML and
/// RON, and with the `xlsx` feature from workbooks. It needs no other plugin of this crate, and must be
/// added after Bevy's `AssetPlugin`.
///
/// A file with faults fails to load, so on a reload the old asset stays. Bevy's
/// `AssetLoadFailedEvent` then carries the [`SheetError`]. Warnings are logged.
pub struct SheetPlugin<T>(PhantomData<fn() -> T>);

impl<T> Default for SheetPlugin<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T> fmt::Debug for SheetPlugin<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(type_name::<Self>())
    }
}

impl<T: AttributeData + DeserializeOwned + Send + Sync + 'static> Plugin for SheetPlugin<T> {
    fn build(&self, app: &mut App) {
        assert!(app.world().contains_resource::<AssetServer>(), "add `AssetPlugin` before `SheetPlugin`");
        app.init_asset::<SheetAsset<T>>()
            .register_asset_loader(TableLoader::<SheetAsset<T>>(|options, name, bytes| {
                let sheet = options.from_bytes::<T>(name, bytes)?;
                log_warnings(sheet.warnings());
                Ok(SheetAsset(sheet))
            }))
            .init_asset::<CurvesAsset<T>>()
            .register_asset_loader(TableLoader::<CurvesAsset<T>>(|options, name, bytes| {
                let curves = options.curves_from_bytes::<T>(name, bytes)?;
                log_warnings(curves.warnings());
                Ok(CurvesAsset(curves))
            }));
        #[cfg(feature = "world")]
        crate::row::build::<T>(app);
    }
}

fn log_warnings(warnings: &[impl fmt::Display]) {
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
}

/// Deriving `TypePath` would ask it of the game's struct too.
macro_rules! type_path_by_name {
    ($name:ident) => {
        impl<T: 'static> TypePath for $name<T> {
            fn type_path() -> &'static str {
                type_name::<Self>()
            }

            fn short_type_path() -> &'static str {
                type_name::<Self>()
            }
        }
    };
}

macro_rules! assets {
    ($($(#[$doc:meta])* $name:ident($inner:ident);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name<T>(pub $inner<T>);

        impl<T> Deref for $name<T> {
            type Target = $inner<T>;

            fn deref(&self) -> &$inner<T> {
                &self.0
            }
        }

        impl<T: Send + Sync + 'static> Asset for $name<T> {}

        impl<T> VisitAssetDependencies for $name<T> {
            fn visit_dependencies(&self, _: &mut impl FnMut(UntypedAssetId)) {}
        }

        type_path_by_name!($name);
    )*};
}

assets! {
    /// A [`Sheet`] of `T`s, which it dereferences to. See [`SheetPlugin`].
    SheetAsset(Sheet);
    /// Level [`Curves`] for `T`, which it dereferences to. See [`SheetPlugin`].
    CurvesAsset(Curves);
}

/// It claims no extension: the type of the handle chooses it.
struct TableLoader<A>(fn(&Options, &str, &[u8]) -> Result<A, SheetError>);

type_path_by_name!(TableLoader);

impl<A: Asset> AssetLoader for TableLoader<A> {
    type Asset = A;
    type Settings = Options;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &Options,
        context: &mut LoadContext<'_>,
    ) -> Result<A, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(self.0(settings, &context.path().to_string(), &bytes)?)
    }
}
