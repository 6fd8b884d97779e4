//! Macros that declare a definition once, for Rust, for files and for editors alike.

/// The `RuleSet` of one key. It does not compile for a magnitude that has no range.
macro_rules! rules {
    ($key:ident: $type:ty, $($rule:ident $(if $holds:expr)?),*) => {{
        #[allow(unused_imports)]
        use $crate::content::rule::{NeedsRange as _, Rule, RuleSet};
        const _: () = assert!(
            RuleSet::of(&[$(Rule::$rule),*]).has_any(RuleSet::RANGES) || !<$type>::NEEDS_RANGE,
            concat!("give `", stringify!($key), "` a range, such as `[Finite]` or `[Fraction]`"),
        );
        RuleSet::default()$(.with_if(Rule::$rule, true $(&& $holds)?))*
    }};
}

/// Declares a struct with its `Default`, its setters and its [`Part`](super::part::Part) view.
///
/// A field is `need<T>` (files must give it), `one<T>`, `maybe<T>`, `list<T>` (its setter appends),
/// `whole<T>` (a list whose setter replaces) or `table<T>`. `int<T>` and `maybe_int<T>` have setters
/// that take `T` itself, so that a bare literal fits. A field after `+` is no part of the view.
/// One after `..` is shown as the keys that its function gives, beside the record's own.
///
/// After its type a field may have, in this order:
/// - `[Rule, Rule if condition]`: its [`Rule`](super::part::Rule)s.
/// - `= default`.
/// - `; if condition => "reason"`, any number of times. It has a meaning only if every condition
///   holds. Setting it otherwise is an error, with the reason of the first that fails.
///
/// Conditions read the record by the name after `as`.
macro_rules! record {
    ($(
        $(#[doc = $doc:literal])*
        pub struct $name:ident $(as $this:ident)? {$(
            $(#[doc = $field_doc:literal])*
            $field:ident: $shape:ident<$type:ty> $([$($rule:ident $(if $holds:expr)?),*])?
                $(= $default:expr)? $(; if $applies:expr => $reason:expr)*,
        )*} $(+ $hidden:ident: $hidden_type:ty;)?
        $(..$inner:ident: $inner_type:ty = $inner_default:expr, $inner_keys:ident, $inner_doc:literal;)?
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {$(
            $(#[doc = $field_doc])*
            pub $field: record!(@type $shape $type),
        )* $(#[doc = $inner_doc] pub $inner: $inner_type,)? $(pub(crate) $hidden: $hidden_type,)?}

        #[allow(clippy::derivable_impls)]
        impl Default for $name {
            fn default() -> Self {
                Self {
                    $($field: record!(@default $($default)?),)*
                    $($inner: $inner_default,)?
                    $($hidden: Default::default(),)?
                }
            }
        }

        impl $name {$(
            record!(@setter $shape $field $type, $($field_doc)*);
        )* $(record!(@setter one $inner $inner_type, $inner_doc);)?}

        impl $crate::content::part::Sealed for $name {}

        impl $crate::content::part::Part for $name {
            fn view(&mut self) -> $crate::content::part::View<'_> {
                let blank = Self::default();
                $(let $this = &*self;)?
                $(let $field = (
                    rules!($field: $type, $($($rule $(if $holds)?),*)?),
                    $(if !$applies { Some($reason) } else)* { None },
                    self.$field == blank.$field,
                );)*
                $crate::content::part::View::Record(alloc::vec![$($crate::content::part::Field {
                    name: stringify!($field),
                    doc: concat!($($field_doc),*).trim_ascii(),
                    required: record!(@required $shape),
                    rules: $field.0,
                    applies: $field.1.is_none(),
                    reason: $field.1.unwrap_or_default(),
                    is_default: $field.2,
                    part: &mut self.$field,
                }),*]$(.into_iter().chain($inner_keys(&mut self.$inner)).collect())?)
            }
        }
    )*};

    (@type maybe $type:ty) => { Option<$type> };
    (@type maybe_int $type:ty) => { Option<$type> };
    (@type list $type:ty) => { alloc::vec::Vec<$type> };
    (@type whole $type:ty) => { alloc::vec::Vec<$type> };
    (@type table $type:ty) => { $crate::content::Table<$type> };
    (@type $shape:ident $type:ty) => { $type };

    (@default) => { Default::default() };
    (@default $default:expr) => { $default.into() };

    (@required need) => { true };
    (@required $shape:ident) => { false };

    // A method called `default` would hide the trait's.
    (@setter one default $type:ty, $($doc:literal)*) => {
        $(#[doc = $doc])*
        #[must_use]
        pub fn with_default(self, value: impl Into<$type>) -> Self {
            Self { default: value.into(), ..self }
        }
    };
    (@setter list $field:ident $type:ty, $($doc:literal)*) => {
        $(#[doc = $doc])*
        ///
        /// Adds to those that it has.
        #[must_use]
        pub fn $field(mut self, items: impl IntoIterator<Item = impl Into<$type>>) -> Self {
            self.$field.extend(items.into_iter().map(Into::into));
            self
        }
    };
    (@setter whole $field:ident $type:ty, $($doc:literal)*) => {
        $(#[doc = $doc])*
        ///
        /// Replaces those that it has.
        #[must_use]
        pub fn $field(mut self, items: impl IntoIterator<Item = impl Into<$type>>) -> Self {
            self.$field = items.into_iter().map(Into::into).collect();
            self
        }
    };
    (@setter table $field:ident $type:ty, $($doc:literal)*) => {
        $(#[doc = $doc])*
        ///
        /// Adds to those that it has.
        #[must_use]
        pub fn $field<'a>(mut self, entries: impl IntoIterator<Item = (&'a str, impl Into<$type>)>) -> Self {
            entries.into_iter().for_each(|(name, value)| self.$field.push(name, value.into()));
            self
        }
    };
    (@setter int $field:ident $type:ty, $($doc:literal)*) => {
        record!(@setter maybe_int $field $type, $($doc)*);
    };
    (@setter maybe_int $field:ident $type:ty, $($doc:literal)*) => {
        $(#[doc = $doc])*
        #[must_use]
        #[allow(clippy::useless_conversion)]
        pub fn $field(mut self, value: $type) -> Self {
            self.$field = value.into();
            self
        }
    };
    (@setter $shape:ident $field:ident $type:ty, $($doc:literal)*) => {
        $(#[doc = $doc])*
        #[must_use]
        #[allow(clippy::useless_conversion)]
        pub fn $field(mut self, value: impl Into<$type>) -> Self {
            self.$field = Into::<$type>::into(value).into();
            self
        }
    };
}

/// Declares an enum whose first variant is its `Default`, with its [`Part`](super::part::Part) view.
///
/// A variant's payload may be followed by its rules, as a record's field is.
macro_rules! choice {
    ($(
        $(#[doc = $doc:literal])*
        $(#[derive($($derive:path),*)] $(#[serde($($serde:tt)*)])?)?
        pub enum $name:ident {$(
            $(#[doc = $variant_doc:literal])*
            $variant:ident $(($type:ty) $([$($rule:ident),*])?)? = $word:literal,
        )*}
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq $($(, $derive)*)?)]
        $($(#[serde($($serde)*)])?)?
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant)]
        pub enum $name {$(
            $(#[doc = $variant_doc])*
            $variant $(($type))?,
        )*}

        impl $name {
            const BLANKS: &[fn() -> Self] = &[$(|| Self::$variant $((<$type>::default()))?),*];
        }

        impl Default for $name {
            fn default() -> Self {
                Self::BLANKS[0]()
            }
        }

        impl $crate::content::part::Sealed for $name {}

        impl $crate::content::part::Part for $name {
            fn view(&mut self) -> $crate::content::part::View<'_> {
                $crate::content::part::View::Choice(self)
            }
        }

        impl $crate::content::part::Choice for $name {
            fn variants(&self) -> &'static [$crate::content::part::Variant] {
                const {
                    &[$($crate::content::part::Variant {
                        name: $word,
                        doc: concat!($($variant_doc),*).trim_ascii(),
                    }),*]
                }
            }

            fn chosen(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $word,)*
                }
            }

            fn rules(&self) -> $crate::content::part::RuleSet {
                match self {
                    $(Self::$variant { .. } => choice!(@rules $($variant: $type, $($($rule),*)?)?),)*
                }
            }

            fn choose(&mut self, name: &str) {
                if let Some(place) = self.variants().iter().position(|variant| variant.name == name) {
                    *self = Self::BLANKS[place]();
                }
            }

            fn payload(&mut self) -> Option<&mut dyn $crate::content::part::Part> {
                match self {
                    $(choice!(@pattern $variant payload $($type)?) => choice!(@payload payload $($type)?),)*
                }
            }
        }
    )*};

    (@rules) => { Default::default() };
    (@rules $($key:tt)+) => { rules!($($key)+) };
    (@pattern $variant:ident $payload:ident) => { Self::$variant };
    (@pattern $variant:ident $payload:ident $type:ty) => { Self::$variant($payload) };
    (@payload $payload:ident) => { None };
    (@payload $payload:ident $type:ty) => { Some($payload) };
}

/// Lets a variant's payload stand for the enum in a setter.
macro_rules! payloads {
    ($name:ident: $($variant:ident($type:ty)),*) => {$(
        impl From<$type> for $name {
            fn from(payload: $type) -> Self {
                Self::$variant(payload)
            }
        }
    )*};
}
