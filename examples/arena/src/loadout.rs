//! A player's slots and bindings, by name, so that they can be kept in a file or sent to a host.

use std::{fs, io, path::Path};

use attr_core::{prelude::*, world::ActorRef};
use serde::{Deserialize, Serialize};

use crate::{Failure, Stat};

/// The ability set that a new player starts with.
pub const PLAYER_SET: &str = "player";
/// It lies in the content folder, where the loader skips names that begin with a dot.
pub const FILE_NAME: &str = ".loadout.toml";
const VERSION: u32 = 1;
/// The key and the gamepad button of each of a new player's slots.
const STARTER_BINDINGS: [(&str, &str); 8] = [
    ("MouseLeft", "RightTrigger2"),
    ("MouseRight", "LeftTrigger2"),
    ("Space", "South"),
    ("R", "West"),
    ("Q", "LeftTrigger"),
    ("E", "RightTrigger"),
    ("F", "North"),
    ("C", "East"),
];

/// What is in each of a player's slots, and what each is bound to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loadout {
    version: u32,
    slots: Vec<NamedSlot>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedSlot {
    ability: Option<String>,
    key: Option<String>,
    button: Option<String>,
}

impl Loadout {
    /// That of a new player.
    #[must_use]
    pub fn starter(content: &Content) -> Self {
        let abilities = content.ability_sets.get(PLAYER_SET).into_iter().flatten();
        let slots = abilities.enumerate().map(|(place, ability)| NamedSlot {
            ability: Some(ability.to_string()),
            key: STARTER_BINDINGS.get(place).map(|&(key, _)| key.into()),
            button: STARTER_BINDINGS.get(place).map(|&(_, button)| button.into()),
        });
        Self { version: VERSION, slots: slots.collect() }
    }

    /// The one that an actor has now.
    #[must_use]
    pub fn of(actor: ActorRef<'_, Stat>) -> Self {
        let slots = actor.slots().map(|slot| NamedSlot {
            ability: actor
                .abilities()
                .find(|held| Some(held.id()) == slot.ability)
                .map(|held| held.name().into()),
            key: slot.key.as_deref().map(Into::into),
            button: slot.button.as_deref().map(Into::into),
        });
        Self { version: VERSION, slots: slots.collect() }
    }

    /// Gives an actor these slots in place of its own, and says why any could not be filled.
    pub fn equip(&self, world: &mut World<Stat>, actor: ActorId) -> Vec<String> {
        let (mut spare, count): (Vec<_>, _) = match world.actor(actor) {
            Ok(actor) => (actor.slots().filter_map(|slot| slot.ability).collect(), actor.slots().len()),
            Err(error) => return vec![error.to_string()],
        };
        let slots = (0..).zip(self.slots.iter().take(count));
        let mut errors: Vec<_> =
            slots.filter_map(|(place, slot)| slot.equip(world, actor, place, &mut spare).err()).collect();
        errors.extend(spare.into_iter().filter_map(|ability| world.revoke(ability).err()));
        if self.slots.iter().skip(count).any(|slot| slot.ability.is_some()) {
            errors.push(WorldError::NoSuchSlot(world.rules().content().slots));
        }
        errors.into_iter().map(|error| format!("A slot is left empty: {error}")).collect()
    }

    /// Reads the one that was saved in a content folder, if any was.
    ///
    /// # Errors
    /// If the file is there and cannot be used.
    pub fn load(folder: &Path) -> Result<Option<Self>, Failure> {
        let path = folder.join(FILE_NAME);
        let unusable = |reason: String| format!("{}: {reason}\nDelete it to start afresh.", path.display());
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            text => text.map_err(|error| unusable(error.to_string()))?,
        };
        match toml::from_str::<Self>(&text).map_err(|error| unusable(error.to_string()))? {
            loadout if loadout.version <= VERSION => Ok(Some(loadout)),
            Self { version, .. } => {
                Err(unusable(format!("version {version} is newer than this program")).into())
            }
        }
    }

    /// Writes it into a content folder, in one step.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, folder: &Path) -> Result<(), Failure> {
        let (path, aside) = (folder.join(FILE_NAME), folder.join(format!("{FILE_NAME}.new")));
        let written = fs::write(&aside, toml::to_string(self)?).and_then(|()| fs::rename(&aside, &path));
        Ok(written.map_err(|error| format!("cannot write {}: {error}", path.display()))?)
    }
}

impl NamedSlot {
    /// Takes its ability from `spare` if it is there, so that a cast or a cooldown carries on.
    fn equip(
        &self,
        world: &mut World<Stat>,
        actor: ActorId,
        place: u32,
        spare: &mut Vec<AbilityId>,
    ) -> Result<(), WorldError> {
        world.bind_key(actor, place, self.key.as_deref())?;
        world.bind_button(actor, place, self.button.as_deref())?;
        world.clear_slot(actor, place)?;
        let Some(name) = &self.ability else { return Ok(()) };
        let ability =
            match spare.iter().position(|&id| world.ability(id).is_ok_and(|held| held.name() == name)) {
                Some(found) => spare.swap_remove(found),
                None => world.grant(actor, name)?,
            };
        world.fill_slot(place, ability)
    }
}
