//! The content that the manual shows.

use std::{fs, path::Path};

use attr_core::{content::Vocabulary, files::Loader};

#[test]
fn every_content_block_of_the_manual_loads_without_a_warning() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let (mut blocks, mut faults) = (0, Vec::new());
    for page in pages.chain([root.join("README.md")]).filter(|page| page.extension() == Some("md".as_ref())) {
        let text = fs::read_to_string(&page).unwrap();
        let lines: Vec<_> = text.lines().map(str::trim).collect();
        for start in (1..lines.len()).filter(|&line| lines[line - 1..=line] == ["```toml", "# content"]) {
            let block: Vec<_> = lines[start..].iter().copied().take_while(|&line| line != "```").collect();
            // Padded, so that a problem's line is the page's.
            let loader = Loader::new()
                .text(&format!("{}.toml", page.display()), &("\n".repeat(start) + &block.join("\n")));
            let problems = match loader.load() {
                Ok(content) => content.check(&Vocabulary::default()),
                Err(error) => error.problems().to_vec(),
            };
            faults.extend(problems.iter().map(ToString::to_string));
            blocks += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(blocks > 0);
}
