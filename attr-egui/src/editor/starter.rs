//! What new things start as. Distances and attributes are the game's own, so they are borrowed
//! from the content that it already has.

use std::{any::Any, mem::discriminant};

use attr_core::{
    attributes::Operator,
    content::{
        Ability, Action, Content, Cost, Damage, Delivery, Effect, EffectModifier, Heal, Input, Magnitude,
        NameKind, Pattern, Projectiles, RankedGroup, Reapply, Shield, Stacking, Vocabulary, part::Part,
    },
};

/// One projectile that hurts, once a second.
pub(super) fn ability(content: &Content) -> Ability {
    let mut delivery = Projectiles::default().into();
    borrow_distances(&mut delivery, content);
    let damage = content.combat.vital.is_some().then(|| Action::damage(10));
    Ability::default().cooldown(1).delivery(delivery).on_hit(damage)
}

/// Five seconds of -30% on the attribute that effects modify most. A second application refreshes it.
pub(super) fn effect(content: &Content, vocabulary: &Vocabulary) -> Effect {
    let modifiers = content.effects.iter().flat_map(|(_, effect)| &effect.modifiers);
    let used: Vec<&str> = modifiers.map(|modifier| modifier.attribute.as_str()).collect();
    let mut known = vocabulary.names(NameKind::Attribute);
    if known.is_empty() {
        known.extend(used.iter().filter(|name| !name.is_empty()));
    }
    let plain = known.into_iter().filter(|name| vocabulary.pools().all(|pool| pool != *name));
    let attribute = plain.rev().max_by_key(|name| used.iter().filter(|used| *used == name).count());
    let modifier = attribute.map(|attribute| EffectModifier::new(attribute, Operator::Multi, -0.3));
    let harmful = content.combat.harmful.first().filter(|_| modifier.is_some()).cloned();
    Effect::lasting(5).tags(harmful).modifiers(modifier).stacking(Stacking::default())
}

/// Gives a part that was just added or chosen numbers that do something, where its defaults are 0.
pub(super) fn seed(part: &mut dyn Part, content: &Content) {
    let part: &mut dyn Any = part;
    if let Some(delivery) = part.downcast_mut() {
        borrow_distances(delivery, content);
    } else if let Some(Pattern::Cone(degrees)) = part.downcast_mut() {
        *degrees = 30.into();
    } else if let Some(Input::Charge(seconds)) = part.downcast_mut() {
        *seconds = 1.into();
    } else if let Some(Reapply::CarryOver(share)) = part.downcast_mut() {
        *share = 0.3.into();
    } else if let Some(Action::Damage(Damage { amount, .. }) | Action::Heal(Heal { amount, .. })) =
        part.downcast_mut()
    {
        *amount = 10.into();
    } else if let Some(Shield { amount, .. }) = part.downcast_mut() {
        *amount = 10.into();
    } else if let Some(count @ 0) = part.downcast_mut::<u32>() {
        *count = 1;
    } else if let Some(RankedGroup { weights, .. }) = part.downcast_mut() {
        *weights = vec![1.into(), 0.5.into()];
    } else if let Some(cost) = part.downcast_mut::<Cost>() {
        let usual = content.abilities.iter().find_map(|(_, ability)| ability.costs.first());
        *cost = Cost::new(usual.map(|cost| cost.pool.clone()).unwrap_or_default(), 1);
    }
}

/// Takes plain numbers from the first delivery of the same kind. A formula may read a stat that
/// only its own ability has.
fn borrow_distances(delivery: &mut Delivery, content: &Content) {
    let models = content.abilities.iter().map(|(_, ability)| &ability.delivery);
    let kind = discriminant(delivery);
    // The earliest is the last to write.
    for model in models.filter(|model| discriminant(*model) == kind).collect::<Vec<_>>().into_iter().rev() {
        let pairs = match (&mut *delivery, model) {
            (Delivery::Projectiles(new), Delivery::Projectiles(old)) => {
                vec![
                    (&mut new.speed, &old.speed),
                    (&mut new.range, &old.range),
                    (&mut new.radius, &old.radius),
                ]
            }
            (Delivery::Hitscan(new), Delivery::Hitscan(old)) => {
                vec![(&mut new.range, &old.range), (&mut new.radius, &old.radius)]
            }
            (Delivery::Dash(new), Delivery::Dash(old)) => {
                vec![(&mut new.speed, &old.speed), (&mut new.radius, &old.radius)]
            }
            (Delivery::Area(new), Delivery::Area(old)) => vec![(&mut new.radius, &old.radius)],
            _ => Vec::new(),
        };
        for (new, old) in pairs {
            if matches!(old, Magnitude::Number(number) if *number > 0.0 && number.is_finite()) {
                new.clone_from(old);
            }
        }
    }
}
