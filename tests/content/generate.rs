//! Seeded content and seeded edits, made through the view so that no field is forgotten.

use attr_core::content::{
    Data, Lifetime, Magnitude, NameKind, Span,
    part::{List, Part, View},
};

pub struct Generator {
    state: u64,
    names: usize,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { state: seed, names: 0 }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.state =
            self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn magnitude(&mut self) -> Magnitude {
        let number = self.pick(&[1.0, 1.0, 0.5, 0.5, 3.0, 0.1 + 0.2, -7.0, 1e-8, 1e300, 123_456_789_012.0]);
        self.pick(&[
            number.into(),
            number.into(),
            [number].into(),
            [1.0, number].into(),
            "(1 + level) * 2".into(),
        ])
    }

    fn span(&mut self) -> Span {
        let amount = self.magnitude();
        self.pick(&[Span::seconds(amount.clone()), Span::turns(amount)])
    }

    fn append(&mut self, list: &mut dyn List, one_in: usize, depth: usize) {
        self.fill(list.append(), one_in, depth + 1);
        self.names += 1;
        let name = format!("{}{}", self.pick(&["n", "n", "a.b \"c\" é"]), self.names);
        if let Some(key) = list.name(list.count() - 1) {
            *key = name.into();
        }
    }

    /// Sets one field in `one_in`, and every needed one. Names are mostly those of the sample game.
    pub fn fill(&mut self, part: &mut dyn Part, one_in: usize, depth: usize) {
        match part.view() {
            View::Flag(flag) => *flag = !*flag,
            View::Count(count) => *count = self.pick(&[1, 2, 3, u32::MAX]),
            View::Layer(layer) => *layer = self.pick(&[i8::MIN, 0, 2]),
            View::Text(text) => {
                // No two definitions may share an alias.
                self.names += 1;
                let number = self.names.to_string();
                *text = self.pick(&["", &number, "two\n# lines", "'\"\\\u{1}\r\n🔥"]).into();
            }
            View::Name(NameKind::Group, name) => {
                // A global cooldown may not share its group with a cooldown.
                self.names += 1;
                *name = self.names.to_string().into();
            }
            View::Name(kind, name) => {
                *name = match kind {
                    NameKind::Tag => self.pick(&["Status", "Dead", "Damage.Fire"]),
                    NameKind::Effect => self.pick(&["burn", "stun"]),
                    NameKind::Ability => "fireball",
                    NameKind::Stat => "power",
                    _ => self.pick(&["Health", "true", "12"]),
                }
                .into();
            }
            View::Data(data) => {
                let nested = Data::Table([("a b".into(), Data::List(vec![1.into(), true.into()]))].into());
                *data =
                    self.pick(&["12".into(), 12.into(), 12.0.into(), Data::List(vec![0.5.into()]), nested]);
            }
            View::Magnitude(magnitude) => *magnitude = self.magnitude(),
            View::Span(span) => *span = self.span(),
            View::Lifetime(lifetime) => {
                let span = self.span();
                *lifetime = self.pick(&[span.into(), Lifetime::Forever]);
            }
            View::Optional(optional) => self.fill(optional.fill(), one_in, depth),
            View::List(list) if depth < 9 => {
                (0..=self.below(2)).for_each(|_| self.append(list, one_in, depth));
            }
            View::List(_) => {}
            View::Record(fields) => {
                for field in fields {
                    if field.required || depth == 0 || self.below(one_in) == 0 {
                        self.fill(field.part, one_in, depth + 1);
                    }
                }
            }
            View::Choice(choice) => {
                choice.choose(self.pick(choice.variants()).name);
                choice.payload().into_iter().for_each(|payload| self.fill(payload, one_in, depth + 1));
            }
            other => panic!("{other:?} is not generated"),
        }
    }

    /// Makes one change somewhere, as an editor might.
    pub fn edit(&mut self, part: &mut dyn Part) {
        match part.view() {
            View::Optional(optional) if self.below(4) == 0 => optional.clear(),
            View::Optional(optional) => self.edit(optional.fill()),
            View::List(list) => {
                let [a, b] = [(); 2].map(|()| self.below(list.count().max(1)));
                match (self.below(8), list.item(a)) {
                    (0, _) | (_, None) => self.append(list, 8, 6),
                    (1, _) => list.delete(a),
                    (2, _) => list.exchange(a, b),
                    (_, Some(item)) => self.edit(item),
                }
            }
            View::Record(mut fields) => {
                if self.below(3) > 0 && fields.iter().any(|field| !field.is_default) {
                    fields.retain(|field| !field.is_default);
                }
                let place = self.below(fields.len());
                self.edit(fields[place].part);
            }
            View::Choice(choice) if self.below(3) > 0 => {
                choice.payload().into_iter().for_each(|payload| self.edit(payload));
            }
            _ => self.fill(part, 4, 6),
        }
    }
}
