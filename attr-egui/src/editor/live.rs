//! Taking edits to a running world.

use std::{mem::take, ptr};

use attr_core::{
    AttributeType, EffectContext,
    content::{Content, Name, NameKind},
    world::{Loss, Rules, World, WorldError},
};

use super::{Editor, history::Rename, restore};

impl Editor {
    /// Takes valid edits, from the panels or from the files, to a running world. Call it every
    /// frame, whether or not a panel is open. It returns whether the world's content changed.
    ///
    /// While the content has errors the world keeps what it has. Live effects and abilities follow
    /// a rename. An ability, a slot or a tag that an edit took from an actor returns with its definition.
    pub fn sync<K: AttributeType, C: EffectContext>(&mut self, world: &mut World<K, C>) -> bool {
        let known = self.link.rules.as_ref().and_then(|rules| rules.downcast_ref::<Rules<K, C>>());
        if known.is_none_or(|known| !ptr::eq(known.content(), world.rules().content())) {
            self.link.rules = Some(Box::new(world.rules().clone()));
            self.link.lost.clear();
            self.vocabulary = world.rules().vocabulary().clone();
            self.refresh();
        }
        let Some((content, renames)) = self.take_update() else { return false };
        if content == *world.rules().content() {
            return false;
        }
        let at_risk = restore::at_risk(world, &content);
        let outcome = reload(world, content, &renames);
        self.link.rules = Some(Box::new(world.rules().clone()));
        if let Ok(losses) = &outcome {
            self.link.lost.retain(|belonging| !belonging.give_back(world));
            self.link.lost.extend(restore::lost(at_risk, losses));
        }
        match &outcome {
            Ok(losses) if losses.is_empty() => {}
            Ok(losses) => {
                let more =
                    if losses.len() > 1 { format!(", and {} more", losses.len() - 1) } else { String::new() };
                let (id, mut loss) = (losses[0].actor(), losses[0].to_string());
                if let Ok(actor) = world.actor(id) {
                    loss = loss.replacen(&id.to_string(), &actor.to_string(), 1);
                }
                self.notice = Some(format!("In the running game, {loss}{more}"));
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

    fn take_update(&mut self) -> Option<(Content, Vec<Rename>)> {
        self.watch_files();
        (!self.has_errors()
            && self.disk.as_ref().is_none_or(|disk| disk.has_loaded)
            && take(&mut self.link.is_behind))
        .then(|| (self.content.clone(), take(&mut self.link.renames)))
    }
}

/// Reloads by way of content that has the old names as aliases, so that live state follows a rename.
fn reload<K: AttributeType, C: EffectContext>(
    world: &mut World<K, C>,
    content: Content,
    renames: &[Rename],
) -> Result<Vec<Loss>, WorldError> {
    if renames.is_empty() {
        return world.reload(content);
    }
    let mut bridge = content.clone();
    for (place, first) in renames.iter().enumerate() {
        let (kind, old) = (first.kind, &first.from);
        let later = renames[place..].iter().filter(|rename| rename.kind == kind);
        let new = later.fold(old, |name, rename| if rename.from == *name { &rename.to } else { name });
        if !knows(&bridge, kind, old)
            && let Some(aliases) = bridge.aliases_mut(kind, new)
        {
            aliases.push(old.to_string());
        }
    }
    let mut losses = world.reload(bridge)?;
    losses.extend(world.reload(content)?);
    Ok(losses)
}

/// Whether a definition of this kind has `name`, as its own or as an alias.
fn knows(content: &Content, kind: NameKind, name: &str) -> bool {
    let is_named = |own: &Name, aliases: &[String]| own == name || aliases.iter().any(|alias| alias == name);
    match kind {
        NameKind::Effect => content.effects.iter().any(|(own, effect)| is_named(own, &effect.alias)),
        NameKind::Item => content.items.iter().any(|(own, item)| is_named(own, &item.effect.alias)),
        _ => content.abilities.iter().any(|(own, ability)| is_named(own, &ability.alias)),
    }
}
