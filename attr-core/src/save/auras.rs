//! Who is in range of each aura, to and from the saved form.

use alloc::vec::Vec;

use super::{
    RestoreError, format as saved,
    read::{actor_id, ensure, within},
    write::who,
};
use crate::{
    AttributeType,
    attributes::Wide,
    world::{
        EffectId,
        base::Serial,
        effect::in_range::{InRange, Reach},
        state::State,
    },
};

pub(super) fn write(in_range: &InRange) -> Vec<saved::Aura> {
    let reach = |reach| match reach {
        Reach::Skipped => saved::Reach::Skipped,
        Reach::Blocked => saved::Reach::Blocked,
        Reach::Given => saved::Reach::Given,
    };
    let aura = |id: EffectId| saved::Aura {
        holder: who(id.actor),
        serial: Wide(id.serial.0),
        in_range: in_range.of(id).map(|(actor, it)| (who(actor), reach(it))).collect(),
    };
    in_range.auras().map(aura).collect()
}

pub(super) fn read<K: AttributeType, C>(
    auras: &[saved::Aura],
    state: &State<K, C>,
) -> Result<InRange, RestoreError> {
    let mut in_range = InRange::default();
    for aura in auras {
        let id = EffectId { actor: actor_id(aura.holder), serial: Serial(aura.serial.0) };
        let check = |holds, fault| within(format_args!("an aura of {}", id.actor), ensure(holds, fault));
        check(state.effect(id).is_some(), "is not among its effects")?;
        for &(actor, reach) in &aura.in_range {
            let reach = match reach {
                saved::Reach::Skipped => Reach::Skipped,
                saved::Reach::Blocked => Reach::Blocked,
                saved::Reach::Given => Reach::Given,
            };
            check(state.actors.get(actor_id(actor)).is_some(), "reaches an actor that is not in the save")?;
            check(in_range.set(id, actor_id(actor), reach).is_none(), "lists an actor twice")?;
        }
    }
    Ok(in_range)
}
