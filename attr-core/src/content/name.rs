//! Names by which content refers to things.

use alloc::string::String;
use core::{
    borrow::Borrow,
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    ops::Deref,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

/// A name in content. It is cheap to clone, and reads and compares as a `str`.
#[derive(Clone)]
pub struct Name {
    /// Up to 23 bytes are held inline, so that events copy most names without counting references.
    text: SmolStr,
    /// The place of what is named, once the content is linked.
    index: u32,
    /// One past the last tag beneath this one. Tags are numbered parents first.
    end: u32,
}

/// An [`AttributeName`] may name a variable of `[variables]`. Their indices start here.
pub(crate) const FIRST_VARIABLE: usize = 1 << 30;

/// The place among `[variables]` that an attribute's index stands for, if it stands for one.
#[inline]
pub(crate) fn variable_place(index: usize) -> Option<usize> {
    index.checked_sub(FIRST_VARIABLE).filter(|&place| place < FIRST_VARIABLE)
}

impl Name {
    /// A name that stands for place `index`, and for a tag, has the tags before `end` beneath it.
    pub(crate) fn resolved(text: &str, index: u32, end: u32) -> Self {
        Self { text: text.into(), index, end }
    }

    /// The text.
    #[inline]
    #[must_use]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    #[inline]
    pub(crate) fn index(&self) -> usize {
        self.index as usize
    }

    /// Whether the tag at `index` is this one, or beneath it.
    #[inline]
    pub(crate) fn covers(&self, index: usize) -> bool {
        (self.index()..self.end as usize).contains(&index)
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::resolved(text, u32::MAX, 0)
    }
}

impl Default for Name {
    fn default() -> Self {
        "".into()
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Name {}

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

macro_rules! like_text {
    ($($name:ident)*) => {$(
        impl From<String> for $name {
            fn from(text: String) -> Self {
                text.as_str().into()
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }

        impl Borrow<str> for $name {
            #[inline]
            fn borrow(&self) -> &str {
                self.as_str()
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl Ord for $name {
            fn cmp(&self, other: &Self) -> Ordering {
                self.as_str().cmp(other.as_str())
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, other: &str) -> bool {
                self.as_str() == other
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, other: &&str) -> bool {
                self.as_str() == *other
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(self.as_str(), f)
            }
        }
    )*};
}

macro_rules! names {
    ($($(#[$doc:meta])* $kind:ident $name:ident $noun:literal;)*) => {
        /// What a [`Name`] names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum NameKind {
            $($(#[$doc])* $kind,)*
        }

        impl NameKind {
            /// What messages call it.
            #[must_use]
            pub const fn noun(self) -> &'static str {
                match self {
                    $(Self::$kind => $noun,)*
                }
            }
        }

        like_text!(Name $($name)*);

        $(
            $(#[$doc])*
            #[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
            #[serde(transparent)]
            pub struct $name(pub(crate) Name);

            impl From<&str> for $name {
                fn from(text: &str) -> Self {
                    Self(text.into())
                }
            }

            impl Deref for $name {
                type Target = Name;

                #[inline]
                fn deref(&self) -> &Name {
                    &self.0
                }
            }
        )*
    };
}

names! {
    /// A declared tag, such as `Status.Control.Stun`.
    Tag TagName "tag";
    /// The name of an effect.
    Effect EffectName "effect";
    /// The name of an ability.
    Ability AbilityName "ability";
    /// The name of a variant of the game's attribute enum; or, in most places, of one of `[variables]`.
    Attribute AttributeName "attribute";
    /// The name of a stat that some ability declares.
    Stat StatName "ability stat";
    /// The name under which the game registers a behaviour.
    Behaviour BehaviourName "behaviour";
    /// The name of a number or flag in the game's context.
    Context ContextName "context field";
    /// The name of a sound or visual. It needs no declaration.
    Cue CueName "cue";
    /// The name of a group of modifiers or cooldowns. It needs no declaration.
    Group GroupName "group";
    /// The name of an item.
    Item ItemName "item";
    /// The name of one of the `item_slots`.
    ItemSlot ItemSlotName "item slot";
    /// The name of a variable that some effect declares.
    EffectVariable EffectVariableName "effect variable";
}

impl TagName {
    /// Whether this is `tag` or beneath it: `Status.Control.Stun` matches `Status.Control`.
    #[must_use]
    pub fn matches(&self, tag: &str) -> bool {
        self.strip_prefix(tag).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    /// Its parents, outermost first, and then itself.
    pub(super) fn lineage(&self) -> impl Iterator<Item = &str> {
        self.match_indices('.').map(|(dot, _)| &self.as_str()[..dot]).chain([self.as_str()])
    }

    /// Whether any of `tags` is this one or beneath it. All must be linked.
    #[inline]
    pub(crate) fn is_among(&self, tags: &[Self]) -> bool {
        tags.iter().any(|tag| self.covers(tag.index()))
    }
}
