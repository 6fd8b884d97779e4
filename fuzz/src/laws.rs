//! What holds for all content that loads, and for every world.

use attr_core::{
    content::{Problem, Vocabulary},
    files::{self, Loader},
    prelude::*,
    save::SavedWorld,
};
use serde::{Serialize, de::DeserializeOwned};

pub fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_slice(&serde_json::to_vec(value).unwrap()).unwrap()
}

pub fn through_postcard<T: Serialize + DeserializeOwned>(value: &T) -> T {
    postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap()
}

/// Content with no mistake reads back the same from every format.
pub fn assert_content_round_trips(content: &Content) {
    let problems = content.check(&Vocabulary::default());
    let written = files::to_toml(content);
    if problems.iter().any(Problem::is_error) {
        return;
    }
    let text = written.unwrap();
    assert_eq!(&Loader::new().text("copy.toml", &text).load().unwrap(), content, "{text}");
    assert_eq!(&through_json(content), content);
    assert_eq!(&through_postcard(content), content);
}

/// Every value is a number within its limits.
pub fn assert_in_range<K: AttributeType>(stats: &Attributes<K>) {
    for (attribute, value) in stats.iter() {
        let (low, high) = stats.limits(attribute);
        assert!(low <= value && value <= high, "{}", stats.explain(attribute));
    }
}

/// A world's save restores to an equal world, with nothing to report.
pub fn assert_world_round_trips<K: AttributeType, C: EffectContext>(
    world: &World<K, C>,
    copy: fn(&SavedWorld) -> SavedWorld,
) {
    world.actors().for_each(|actor| assert_in_range(actor.attributes()));
    let (again, report) = match World::restore(world.rules().clone(), copy(&world.save())) {
        // A save that was edited to the very last serial number plays on past it.
        Err(error) if error.to_string().contains("the last serial number") => return,
        restored => restored.unwrap(),
    };
    assert!(report.is_clean(), "{report}");
    let text = |world: &World<K, C>| serde_json::to_string(&world.save()).unwrap();
    assert!(again == *world, "it restores as another:\n{}\n{}", text(world), text(&again));
}
