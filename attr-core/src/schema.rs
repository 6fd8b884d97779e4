//! What the derives declare: the attribute enum, the annotated struct and its field table.

mod attribute_type;
mod checks;
pub(crate) mod data;
pub(crate) mod decimal;
mod error;
mod field;
pub(crate) mod generated;
mod lines;
pub(crate) mod names;
mod number;
mod table;
mod validated;
mod variant_serde;

pub use attr_derive::{AttributeData, AttributeType};
pub use attribute_type::AttributeType;
pub use data::AttributeData;
pub use error::{AttributeError, RangeError, RangeFault, ValidationError};
pub use field::{Expression, FieldInfo, PoolPolicy, Replicate, Rounding, Unit};
pub use names::UnknownName;
pub use number::{Float, Number, NumberKind};
pub use table::Schema;
pub use validated::Validated;

pub(crate) use attribute_type::{Array, Values};
pub(crate) use lines::write_lines;
pub(crate) use number::Brief;
