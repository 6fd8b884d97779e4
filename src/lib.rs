//! Compiles and runs the Rust snippets of the manual as doctests.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    readme "../README.md"
    content "../docs/content.md"
    sheets "../docs/sheets.md"
    attribute_keys "../docs/attribute-keys.md"
    modifiers "../docs/modifiers.md"
    context "../docs/context.md"
    effects "../docs/effects.md"
    hits "../docs/hits.md"
    variables "../docs/variables.md"
    abilities "../docs/abilities.md"
    items "../docs/items.md"
    tooltips "../docs/tooltips.md"
    cookbook "../docs/cookbook.md"
    reloading "../docs/reloading.md"
    saves "../docs/saves.md"
    networking "../docs/networking.md"
}

#[test]
fn the_readme_shows_the_quickstart() {
    let [example, readme] = [include_str!("../examples/quickstart.rs"), include_str!("../README.md")]
        .map(|text| text.replace("\r\n", "\n"));
    let (_, code) = example.split_once("\n\n").unwrap();
    assert!(readme.contains(code));
}
