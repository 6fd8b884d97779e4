//! Actions that go to actors other than the source and the target.

use super::{Action, EffectName, Magnitude, Requirement, Who, part::UNREPORTED};

record! {
    /// Runs actions once for each of some actors, with that actor as their `target`.
    pub struct Each as each {
        /// Which actors.
        of: need<Relation>,
        /// Whose allies, enemies, summons or effect.
        whose: one<Who> = Who::Source,
        /// Leaves these out.
        except: list<Who>,
        /// Only the targets that the game gave with the cast, such as those in range.
        among_targets: one<bool>,
        /// What each must be like.
        requires: one<Requirement> [Once],
        /// Whether the dead count too.
        affects_dead: one<bool>,
        /// Takes first those for whom this is lowest, such as `target.Health / target.MaxHealth`.
        lowest: maybe<Magnitude> [Finite, Once, Public]; if each.highest.is_none() => UNREPORTED,
        /// Takes first those for whom this is highest.
        highest: maybe<Magnitude> [Finite, Once, Public];
            if each.lowest.is_none() => "beside `lowest`; keep one of them",
        /// At most this many.
        count: maybe<Magnitude> [NotNegative, WholeSteps, Once, Public],
        /// Makes them the next links of a chain: it skips whom the chain has visited, the present
        /// target too, and `chain` goes up by 1 for each.
        chain: one<bool>,
        /// What happens to each.
        then: list<Action> [MainList],
    }
}

choice! {
    /// Some actors, by how they stand to one.
    pub enum Relation {
        /// Those that are hostile to it.
        Enemies = "enemies",
        /// Those that are not, and itself.
        Allies = "allies",
        /// All actors.
        Everyone = "everyone",
        /// Those that it owns.
        Summons = "summons",
        /// Those that hold this effect from it.
        Holders(EffectName) [Reference] = "holders",
    }
}
