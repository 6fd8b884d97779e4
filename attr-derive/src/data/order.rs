//! The order in which fields are evaluated, with every input before what reads it.

use syn::Ident;

use super::field::Field;
use crate::errors::Errors;

pub struct Order {
    /// The fields' places, by rank.
    pub places: Vec<usize>,
    /// The fields' ranks, by place.
    pub ranks: Vec<usize>,
    /// By place, the ranks of the fields that read it, lowest first.
    pub dependants: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unseen,
    OnPath,
    Ranked,
}

impl Order {
    /// Keeps declaration order where it can, and reports each cycle once.
    pub fn find(fields: &[Field], errors: &mut Errors) -> Self {
        let inputs: Vec<Vec<&(usize, Ident)>> = fields.iter().map(inputs_of).collect();
        let mut visits = vec![Visit::Unseen; fields.len()];
        let mut places = Vec::new();
        for root in 0..fields.len() {
            if visits[root] != Visit::Unseen {
                continue;
            }
            // An explicit stack, because a chain may be as long as the struct.
            let mut path = vec![(root, inputs[root].iter())];
            while let Some((place, unread)) = path.last_mut() {
                visits[*place] = Visit::OnPath;
                let Some((input, mention)) = unread.next() else {
                    visits[*place] = Visit::Ranked;
                    places.push(*place);
                    path.pop();
                    continue;
                };
                match visits[*input] {
                    Visit::Unseen => path.push((*input, inputs[*input].iter())),
                    Visit::OnPath => {
                        let cycle = path.iter().map(|(place, _)| place).skip_while(|place| *place != input);
                        let names: Vec<&str> =
                            cycle.chain([input]).map(|&place| &*fields[place].name).collect();
                        errors
                            .at(mention, format!("formulas and bounds form a cycle: {}", names.join(" -> ")));
                    }
                    Visit::Ranked => {}
                }
            }
        }
        let mut ranks = vec![0; fields.len()];
        let mut dependants = vec![Vec::new(); fields.len()];
        for (rank, &place) in places.iter().enumerate() {
            ranks[place] = rank;
            inputs[place].iter().for_each(|(input, _)| dependants[*input].push(rank));
        }
        Self { places, ranks, dependants }
    }
}

fn inputs_of<'a>(field: &'a Field) -> Vec<&'a (usize, Ident)> {
    let mut inputs: Vec<_> = field.expressions().flat_map(|expression| &expression.inputs).collect();
    inputs.sort_by_key(|(place, _)| *place);
    inputs.dedup_by_key(|(place, _)| *place);
    inputs
}
