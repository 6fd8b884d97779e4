//! What `edit` refuses before it opens a window. `attr-egui` tests the panels.

use crate::harness::{Folder, assert_has};

#[test]
fn a_missing_path_and_two_folders_of_content_are_refused() {
    let folder = Folder::with(&[("a.toml", "[effects.a]"), ("b.toml", "[effects.b]")]);
    for (line, code, message) in
        [("edit ./c.toml", 1, "cannot open it"), ("edit ./a.toml ./b.toml", 2, "name the one folder")]
    {
        let output = folder.run(line);
        assert_eq!(output.code, code);
        assert_has(&output.err, message);
    }
}
