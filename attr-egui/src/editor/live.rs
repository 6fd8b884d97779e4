//! Taking edits to a running world.

use std::{any::Any, mem::take, ptr};

use attr_core::{
    AttributeType, EffectContext,
    content::{Content, Name},
    world::{AbilityRef, ActorId, Loss, Rules, World, WorldError},
};

use super::Editor;

#[derive(Debug, Default)]
pub(super) struct Link {
    /// Whether the content may have changed since it was last handed out.
    pub is_behind: bool,
    /// The abilities that were renamed since then, in order.
    pub renames: Vec<(Name, Name)>,
    /// The [`Rules`] that the world was last seen with, by which a new world is told from it.
    rules: Option<Box<dyn Any + Send + Sync>>,
}

/// A granted ability that is about to lose its definition to a rename.
struct Renamed {
    actor: ActorId,
    from: Name,
    to: Name,
    level: u32,
    slot: Option<u32>,
}

impl Editor {
    /// Takes valid edits, from the panels or from the files, to a running world. Call it every
    /// frame, whether or not a panel is open. It returns whether the world's content changed.
    ///
    /// While the content has errors the world keeps what it has. Whoever holds a renamed ability is
    /// granted it anew, at the same level and in the same slot, under a new id.
    pub fn sync<K: AttributeType, C: EffectContext>(&mut self, world: &mut World<K, C>) -> bool {
        let known = self.link.rules.as_ref().and_then(|rules| rules.downcast_ref::<Rules<K, C>>());
        if known.is_none_or(|known| !ptr::eq(known.content(), world.rules().content())) {
            self.link.rules = Some(Box::new(world.rules().clone()));
            self.vocabulary = world.rules().vocabulary().clone();
            self.refresh();
        }
        let Some((content, renames)) = self.take_update() else { return false };
        if content == *world.rules().content() {
            return false;
        }
        let outcome = reload(world, content, &renames);
        self.link.rules = Some(Box::new(world.rules().clone()));
        match &outcome {
            Ok(losses) if losses.is_empty() => {}
            Ok(losses) => {
                let more =
                    if losses.len() > 1 { format!(", and {} more", losses.len() - 1) } else { String::new() };
                self.notice = Some(format!("In the running game, {}{more}", losses[0]));
            }
            Err(error) => self.notice = Some(format!("The running game refused the edit: {error}")),
        }
        outcome.is_ok()
    }

    /// In place of [`sync`](Self::sync), for a game that reloads in its own way: the content, if it
    /// is valid and may have changed since it was last given. Call it every frame.
    pub fn poll(&mut self) -> Option<Content> {
        self.take_update().map(|(content, _)| content)
    }

    fn take_update(&mut self) -> Option<(Content, Vec<(Name, Name)>)> {
        self.watch_files();
        (!self.has_errors() && take(&mut self.link.is_behind))
            .then(|| (self.content.clone(), take(&mut self.link.renames)))
    }
}

fn reload<K: AttributeType, C: EffectContext>(
    world: &mut World<K, C>,
    content: Content,
    renames: &[(Name, Name)],
) -> Result<Vec<Loss>, WorldError> {
    let held = world.actors().flat_map(|actor| actor.abilities());
    let renamed: Vec<Renamed> = held.filter_map(|ability| renamed(ability, renames, &content)).collect();
    let mut losses = world.reload(content)?;
    for Renamed { actor, from, to, level, slot } in renamed {
        losses.retain(
            |loss| !matches!(loss, Loss::Ability(_, name) | Loss::Cooldown(_, name) if *name == from),
        );
        let Ok(holder) = world.actor(actor) else { continue };
        // An effect that grants it has done so already.
        let is_lent =
            holder.effects().any(|effect| effect.definition().abilities.iter().any(|lent| **lent == to));
        let lent = holder.ability(&to).filter(|_| is_lent).map(AbilityRef::id);
        let ability = lent.map_or_else(|| world.grant(actor, &to), Ok)?;
        world.set_level(ability, level)?;
        if let Some(slot) = slot.filter(|slot| *slot < world.rules().content().slots) {
            world.fill_slot(slot, ability)?;
        }
    }
    Ok(losses)
}

fn renamed<K: AttributeType, C: EffectContext>(
    ability: AbilityRef<'_, K, C>,
    renames: &[(Name, Name)],
    content: &Content,
) -> Option<Renamed> {
    let (from, actor) = (ability.name(), ability.actor());
    let to = renames.iter().fold(from, |name, (old, new)| if old == name { new } else { name });
    (content.abilities.get(from).is_none() && content.abilities.get(to).is_some()).then(|| Renamed {
        actor: actor.id(),
        from: from.into(),
        to: to.into(),
        level: ability.level(),
        slot: actor
            .slots()
            .zip(0..)
            .find(|(slot, _)| slot.ability == Some(ability.id()))
            .map(|(_, place)| place),
    })
}
