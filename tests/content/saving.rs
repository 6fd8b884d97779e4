//! Which files a save writes, and when it refuses.

use std::fs;

use attr_core::{
    content::{Ability, Content, Effect, NameKind, Vocabulary},
    files::{self, ContentFiles, SaveError},
};

use crate::folder;

const FILES: [(&str, &str); 4] = [
    ("a.toml", "tags = ['A']\n\n[effects.a]\nduration = 1\n"),
    ("b.toml", "[effects.b]\nduration = 2\n\n# The best one.\n[effects.c]\nduration = 3\n"),
    ("old.json", r#"{ "tags": ["J"], "effects": { "j": { "on_apply": { "apply": "b" } } } }"#),
    ("old.ron", r#"(effects: { "r": () })"#),
];

pub struct Project {
    pub folder: tempfile::TempDir,
    pub files: ContentFiles,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = folder(files);
        Self { files: ContentFiles::open(folder.path()).unwrap(), folder }
    }

    pub fn save(&mut self, edit: impl FnOnce(&mut Content)) -> Result<(), SaveError> {
        let mut content = self.files.content().clone();
        edit(&mut content);
        self.files.save(&mut content, &Vocabulary::default())
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    /// Every file, hidden ones too, that is not as in `FILES`.
    fn changes(&self) -> Vec<String> {
        let mut changes = Vec::new();
        for entry in fs::read_dir(self.folder.path()).unwrap().map(Result::unwrap) {
            let (name, text) =
                (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
            if !FILES.contains(&(&name, &text)) {
                changes.push(format!("{name}: {text}"));
            }
        }
        changes.sort();
        changes
    }
}

fn lengthen(name: &str) -> impl Fn(&mut Content) {
    move |content| content.effects.get_mut(name).unwrap().duration = 9.into()
}

#[test]
fn an_edit_goes_back_to_its_own_file_and_touches_no_other() {
    let mut project = Project::new(&FILES);
    project.save(|_| {}).unwrap();
    assert_eq!(project.changes(), [""; 0]);
    project.save(lengthen("a")).unwrap();
    assert_eq!(project.changes(), ["a.toml: tags = ['A']\n\n[effects.a]\nduration = \"9s\"\n"]);
    assert!(!project.files.has_changed());
    assert_eq!(*project.files.content(), files::load(project.folder.path()).unwrap());
}

#[test]
fn a_new_definition_joins_its_kind_or_starts_a_file() {
    let mut project = Project::new(&FILES);
    let result = project.save(|content| {
        content.tags.push("New".into());
        content.effects.push("d", Effect::forever());
        content.abilities.push("kick", Ability::default().cooldown(2));
    });
    result.unwrap();
    assert_eq!(
        project.changes(),
        [
            "a.toml: tags = ['A', \"New\"]\n\n[effects.a]\nduration = 1\n",
            "abilities.toml: [abilities.kick]\ncooldown = \"2s\"\n",
            &format!("b.toml: {}\n[effects.d]\nduration = \"forever\"\n", FILES[1].1),
        ]
    );
    assert!(!project.files.has_changed());
}

#[test]
fn an_empty_folder_can_be_filled() {
    let mut project = Project::new(&[]);
    project.save(|content| content.effects.push("a", Effect::instant())).unwrap();
    assert_eq!(project.changes(), ["effects.toml: [effects.a]\n"]);
}

#[test]
fn a_renamed_definition_keeps_its_place_through_an_edit_and_an_undo() {
    let mut project = Project::new(&FILES);
    let original = project.files.content().clone();
    let result = project.save(|content| {
        content.rename(NameKind::Effect, "a", "z").unwrap();
        content.rename(NameKind::Effect, "c", "best").unwrap();
        lengthen("z")(content);
    });
    result.unwrap();
    assert_eq!(
        project.changes(),
        [
            "a.toml: tags = ['A']\n\n[effects.z]\nduration = \"9s\"\n",
            "b.toml: [effects.b]\nduration = 2\n\n# The best one.\n[effects.best]\nduration = 3\n",
        ]
    );
    project.save(|content| *content = original).unwrap();
    assert_eq!(project.changes(), ["a.toml: tags = ['A']\n\n[effects.a]\nduration = \"1s\"\n"]);
}

#[test]
fn invalid_content_is_refused() {
    let mut project = Project::new(&FILES);
    let error = project.save(|content| _ = content.effects.remove("b")).unwrap_err();
    assert!(
        matches!(&error, SaveError::Invalid(error) if error.to_string().contains("old.json:1")),
        "{error}"
    );
    assert_eq!(project.changes(), [""; 0]);
}

#[test]
fn an_edit_to_another_format_is_refused_and_nothing_else_is_saved() {
    let refused = |edit: &dyn Fn(&mut Content), name: &str, expected: &str| {
        let mut project = Project::new(&FILES);
        let result = project.save(|content| {
            lengthen("a")(content);
            edit(content);
        });
        let Err(SaveError::NotToml { file, part, .. }) = result else { panic!("{result:?}") };
        assert!(file.ends_with(name) && part == expected, "{file:?} {part}");
        assert_eq!(project.changes(), [""; 0]);
    };
    refused(&lengthen("r"), "old.ron", "effects.r.duration");
    refused(&|content| _ = content.effects.remove("j"), "old.json", "effects");
    refused(&|content| _ = content.tags.pop(), "old.json", "tags");
    refused(&|content| content.rename(NameKind::Effect, "r", "s").unwrap(), "old.ron", "effects.r");
    refused(&|content| content.rename(NameKind::Effect, "b", "s").unwrap(), "old.json", "effects.j.on_apply");
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten_until_it_is_reloaded() {
    let mut project = Project::new(&FILES);
    let theirs = FILES[0].1.replace('1', "5");
    project.write("a.toml", &theirs);
    assert!(project.files.has_changed());
    let result = project.save(lengthen("a"));
    assert!(matches!(result, Err(SaveError::ChangedOnDisk { file, .. }) if file.ends_with("a.toml")));
    assert_eq!(project.changes(), [format!("a.toml: {theirs}")]);

    assert_eq!(project.files.reload().unwrap().effects.get("a"), Some(&Effect::lasting(5)));
    assert!(!project.files.has_changed());
    project.save(lengthen("a")).unwrap();
}

#[test]
fn added_and_removed_files_are_changes() {
    let mut project = Project::new(&FILES);
    project.write("notes.txt", "not content");
    assert!(!project.files.has_changed());
    project.write("new.toml", "");
    assert!(project.files.has_changed());
    project.files.reload().unwrap();
    fs::remove_file(project.folder.path().join("old.ron")).unwrap();
    assert!(project.files.has_changed());
}

#[test]
fn a_failed_reload_keeps_the_content_and_the_broken_file() {
    let mut project = Project::new(&FILES);
    let before = project.files.content().clone();
    project.write("a.toml", "[effects.a");
    assert!(project.files.reload().is_err());
    assert!(*project.files.content() == before && !project.files.has_changed());
    assert!(matches!(project.save(lengthen("a")), Err(SaveError::ChangedOnDisk { .. })));
    assert_eq!(project.changes(), ["a.toml: [effects.a"]);
}

#[test]
fn one_read_only_file_stops_the_whole_save() {
    let mut project = Project::new(&FILES);
    let path = project.folder.path().join("b.toml");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let result = project.save(|content| ["a", "b"].into_iter().for_each(|name| lengthen(name)(content)));
    assert!(matches!(result, Err(SaveError::Io { file, .. }) if file == path));
    assert_eq!(project.changes(), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_link_is_saved_through() {
    let folder = folder(&FILES[..1]);
    let link = folder.path().join("link.toml");
    std::os::unix::fs::symlink("a.toml", &link).unwrap();
    let mut project = Project { files: ContentFiles::open(&link).unwrap(), folder };
    project.save(lengthen("a")).unwrap();
    assert!(link.is_symlink());
    assert!(project.changes()[0].starts_with("a.toml: "));
}

#[test]
fn a_new_file_never_takes_the_name_of_another_in_any_case() {
    let theirs = "[abilities.kick]\n";
    let mut project = Project::new(&[FILES[0], ("Combat.toml", theirs)]);
    project.save(|content| content.combat.vital = Some("Health".into())).unwrap();
    assert_eq!(project.changes(), [format!("Combat.toml: {theirs}\n[combat]\nvital = \"Health\"\n")]);
}

#[cfg(unix)]
#[test]
fn a_new_file_never_replaces_one_that_has_its_name_too() {
    let mut project = Project::new(&FILES[..2]);
    std::os::unix::fs::symlink("a.toml", project.folder.path().join("combat.toml")).unwrap();
    let result = project.save(|content| content.combat.vital = Some("Health".into()));
    let exists = std::io::ErrorKind::AlreadyExists;
    assert!(matches!(result, Err(SaveError::Io { error, .. }) if error.kind() == exists));
    assert_eq!(project.changes(), [format!("combat.toml: {}", FILES[0].1)]);
}

#[test]
fn a_file_that_is_not_unicode_is_not_rewritten() {
    // Shift-JIS, UTF-8 with a stray byte, and Windows-1252.
    for comment in [&b"\x83\x58\x83\x89\x83\x43\x83\x80"[..], b"caf\xC3\xA9 \xFF", b"caf\xE9"] {
        let bytes = [b"[effects.old]\n# ", comment].concat();
        let mut project = Project::new(&FILES);
        let path = project.folder.path().join("legacy.toml");
        fs::write(&path, &bytes).unwrap();
        project.files.reload().unwrap();
        let error = project.save(lengthen("old")).unwrap_err().to_string();
        assert!(error.contains("legacy.toml") && error.contains("UTF-8"), "{error}");
        project.save(lengthen("a")).unwrap();
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}
