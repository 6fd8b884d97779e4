//! Creating, duplicating, renaming and deleting an entry.

use attr_core::content::Name;
use egui::{Context, Id, Modal};

use super::{
    Editor,
    dialog::{Dialog, Verb},
    entry::Entry,
    history::{Change, Rename},
};

impl Editor {
    pub(super) fn dialog(&mut self, ctx: &Context) {
        let pass = ctx.cumulative_pass_nr();
        let Some(mut dialog) = self.dialog.take_if(|dialog| dialog.drawn != Some(pass)) else { return };
        let is_new = dialog.drawn.replace(pass).is_none();
        let modal = Modal::new(Id::new("attr dialog")).show(ctx, |ui| dialog.show(ui, &self.content, is_new));
        if modal.inner == Some(true) {
            dialog.fault = self.carry_out(&dialog).err();
            self.dialog = dialog.fault.is_some().then_some(dialog);
        } else if modal.inner.is_none() && !modal.should_close() {
            self.dialog = Some(dialog);
        }
    }

    fn carry_out(
        &mut self,
        Dialog { verb, kind, subject, name, keeps_alias, .. }: &Dialog,
    ) -> Result<(), String> {
        let (mut content, name) = (self.content.clone(), Name::from(name.trim()));
        let mut change = Change::new(format!("{} {name}", verb.word().to_lowercase()));
        match verb {
            Verb::Rename if name == *subject => return Ok(()),
            Verb::Delete => kind.delete(&mut content, subject),
            // The files may have changed since the name was typed.
            _ if let Some(fault) = kind.name_fault(&content, &name) => return Err(fault),
            Verb::Create => kind.create(&mut content, &name, &self.vocabulary),
            Verb::Duplicate => {
                kind.duplicate(&mut content, subject, &name).ok_or_else(|| format!("`{subject}` is gone"))?;
            }
            Verb::Rename => {
                kind.rename(&mut content, subject, &name)?;
                if let Some(kind) = kind.name_kind()
                    && let Some(aliases) = content.aliases_mut(kind, &name)
                {
                    aliases.extend(keeps_alias.then(|| subject.to_string()));
                    change.renamed = Some(Rename { kind, from: subject.clone(), to: name.clone() });
                }
            }
        }
        self.commit(content, change);
        match verb {
            Verb::Delete => {}
            Verb::Rename => self.turn_to(Some(Entry::Named(*kind, name))),
            Verb::Create | Verb::Duplicate => self.visit(Entry::Named(*kind, name)),
        }
        Ok(())
    }
}
