//! The checks that need types or the values of constants, which a macro cannot see.
//!
//! The derive calls each in a constant, at the tokens to blame. Each keeps quiet about a mistake
//! that another reports.

use super::{AttributeType, FieldInfo, Number, NumberKind, field::Bound};

/// Fails the build if the field cannot hold its `min`, or that is above its `max`.
#[track_caller]
pub const fn check_min<K: AttributeType>(field: &FieldInfo<K>) {
    let Some(min) = field.min() else { return };
    check_fit("min", min, field);
    if let Some(max) = field.max()
        && fits(max, field.kind())
        && is_above(min, max, field.kind())
    {
        about("min", field).value(min).text("above its `max`").beside(max).fail();
    }
}

/// Fails the build if the field cannot hold its `max`.
#[track_caller]
pub const fn check_max<K: AttributeType>(field: &FieldInfo<K>) {
    if let Some(max) = field.max() {
        check_fit("max", max, field);
    }
}

/// Fails the build if the field cannot hold its `default`, or that is out of range.
#[track_caller]
pub const fn check_default<K: AttributeType>(field: &FieldInfo<K>) {
    let Some(default) = field.default() else { return };
    check_fit("default", default, field);
    let (low, high) = field.range();
    if !bounds_fit(field) || low > high {
        return;
    }
    if is_above(low, default, field.kind()) {
        about("default", field).value(default).text("below its minimum").beside(low).fail();
    } else if is_above(default, high, field.kind()) {
        about("default", field).value(default).text("above its maximum").beside(high).fail();
    }
}

/// Fails the build if a constant of a float field divides integers and drops a remainder.
#[track_caller]
pub const fn check_division<K: AttributeType, N: Number>(field: &FieldInfo<K>, _: N, remainder: f64) {
    if N::KIND.is_integer() && !field.kind().is_integer() && remainder != 0.0 {
        let message = Message::new().text("this divides integers and drops the remainder, but `");
        message.text(field.name()).text("` is a float; divide floats, as in `1.0 / 2.0`").fail();
    }
}

/// Fails the build if the runtime's number type cannot hold every value of the field.
#[track_caller]
pub const fn check_precision<K: AttributeType>(field: &FieldInfo<K>) {
    let (kind, runtime) = (field.kind(), K::Value::KIND);
    let message = Message::new().text("`").text(field.name());
    if matches!((kind, runtime), (NumberKind::F64, NumberKind::F32)) {
        message
            .text("` is an `f64`, but the runtime's numbers are `f32`; make it an `f32`")
            .offer_f64()
            .fail();
    }
    if !kind.is_integer() || !bounds_fit(field) {
        return;
    }
    let lowest = match field.declared.min {
        Bound::None if field.pool().is_none() => kind.range().0,
        _ => field.range().0,
    };
    let highest = if matches!(field.declared.max, Bound::None) { kind.range().1 } else { field.range().1 };
    let last = runtime.last_exact();
    let (too_low, too_high) = (lowest < -last, highest > last);
    if !too_low && !too_high {
        return;
    }
    let mut message = message.text("` has whole numbers that the runtime's `").text(runtime.name());
    message = message.text("` cannot hold; limit it to `");
    if too_low {
        message = message.text("min = ").whole(-last as i128).text(if too_high { ", " } else { "" });
    }
    if too_high {
        message = message.text("max = ").whole(last as i128);
    }
    message = message.text("`");
    if highest.max(-lowest) <= NumberKind::F64.last_exact() {
        message = message.offer_f64();
    }
    message.fail();
}

#[track_caller]
const fn check_fit<K: AttributeType>(key: &str, value: f64, field: &FieldInfo<K>) {
    let (kind, message) = (field.kind(), about(key, field));
    if fits(value, kind) {
        return;
    }
    if value.is_nan() {
        message.text("NaN").fail();
    } else if value.is_infinite() {
        message.text("infinite; give a finite number, or leave the key out").fail();
    }
    let (low, high) = kind.range();
    let message = message.value(value);
    if value >= low && value <= high {
        message.text("not whole, and `").text(kind.name()).text("` holds whole numbers only").fail();
    }
    let (side, end) = if value < low { ("below the lowest `", low) } else { ("above the highest `", high) };
    message.text(side).text(kind.name()).text("`").beside(end).fail();
}

const fn fits(value: f64, kind: NumberKind) -> bool {
    let (low, high) = kind.range();
    value >= low && value <= high && (!kind.is_integer() || value % 1.0 == 0.0)
}

const fn bounds_fit<K: AttributeType>(field: &FieldInfo<K>) -> bool {
    !matches!(field.min(), Some(min) if !fits(min, field.kind()))
        && !matches!(field.max(), Some(max) if !fits(max, field.kind()))
}

const fn is_above(a: f64, b: f64, kind: NumberKind) -> bool {
    kind.represent(a) > kind.represent(b)
}

const fn about<K: AttributeType>(key: &str, field: &FieldInfo<K>) -> Message {
    Message::new().text("the `").text(key).text("` of `").text(field.name()).text("` is ")
}

/// Text that is put together in a constant, where `format!` is not available.
struct Message {
    bytes: [u8; Self::CAPACITY],
    len: usize,
}

impl Message {
    const CAPACITY: usize = 512;
    const MILLION: i128 = 1_000_000;

    const fn new() -> Self {
        Self { bytes: [0; Self::CAPACITY], len: 0 }
    }

    const fn text(mut self, text: &str) -> Self {
        if text.len() <= Self::CAPACITY - self.len {
            self.bytes.split_at_mut(self.len).1.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
            self.len += text.len();
        }
        self
    }

    const fn digit(self, digit: i128) -> Self {
        self.text("0123456789".split_at(digit as usize).1.split_at(1).0)
    }

    /// Grouped as a Rust literal, from five digits on.
    const fn whole(mut self, number: i128) -> Self {
        self = self.text(if number < 0 { "-" } else { "" });
        let number = number.abs();
        let mut place = if number == 0 { 0 } else { number.ilog10() };
        loop {
            self = self.digit(number / 10_i128.pow(place) % 10);
            if place == 0 {
                return self;
            }
            self = self.text(if place % 3 == 0 && number >= 10_000 { "_" } else { "" });
            place -= 1;
        }
    }

    /// `number` between two texts, or nothing unless six decimal places show it exactly.
    const fn number(mut self, before: &str, number: f64, after: &str) -> Self {
        let millionths = (number.abs() * Self::MILLION as f64 + 0.5) as i128;
        if number.abs() >= 1e15 || millionths as f64 / Self::MILLION as f64 != number.abs() {
            return self;
        }
        self = self.text(before).text(if number < 0.0 { "-" } else { "" }).whole(millionths / Self::MILLION);
        let mut fraction = millionths % Self::MILLION;
        self = self.text(if fraction > 0 { "." } else { "" });
        while fraction > 0 {
            self = self.digit(fraction * 10 / Self::MILLION);
            fraction = fraction * 10 % Self::MILLION;
        }
        self.text(after)
    }

    const fn value(self, number: f64) -> Self {
        self.number("", number, ", which is ")
    }

    const fn beside(self, number: f64) -> Self {
        self.number(" (", number, ")")
    }

    const fn offer_f64(self) -> Self {
        self.text(", or put `#[attribute(value = f64)]` on the enum (on the struct, if it has no `types`)")
    }

    #[track_caller]
    const fn fail(self) -> ! {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => panic!("{}", text),
            Err(_) => panic!("this attribute is declared wrongly"),
        }
    }
}
