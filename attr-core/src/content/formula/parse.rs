//! From a formula's text to its tree.

mod chart;
mod expand;
mod facts;

use alloc::{
    boxed::Box,
    format,
    string::{String, ToString},
    vec::Vec,
};

use expand::{Expansion, table_usage};

use super::{
    Ending, Fact, HitNumber, Named, Reads, Variable,
    fact::{QUESTIONS, side},
    node::{Binary, Comparison, Node, Unary},
    token,
};
use crate::{
    content::{Name, NameKind},
    schema::UnknownName,
};

/// The most characters in a formula.
const MAX_LENGTH: usize = 1024;
/// How deeply brackets, calls, signs and `not` may nest.
const MAX_DEPTH: usize = 32;

pub(crate) const WORDS: [(&str, Variable<'static>); 26] = [
    ("level", Variable::Level),
    ("stacks", Variable::Stacks),
    ("held", Variable::Held),
    ("combo", Variable::Combo),
    ("chain", Variable::Chain),
    ("distance", Variable::Distance),
    ("hit.amount", Variable::Hit(HitNumber::Amount)),
    ("hit.requested", Variable::Hit(HitNumber::Requested)),
    ("hit.mitigated", Variable::Hit(HitNumber::Mitigated)),
    ("hit.absorbed", Variable::Hit(HitNumber::Absorbed)),
    ("hit.dealt", Variable::Hit(HitNumber::Dealt)),
    ("hit.overkill", Variable::Hit(HitNumber::Overkill)),
    ("time", Variable::Fact(Fact::Time)),
    ("effect.time_left", Variable::Fact(Fact::TimeLeft)),
    ("effect.duration", Variable::Fact(Fact::Duration)),
    ("effect.elapsed", Variable::Fact(Fact::Elapsed)),
    ("change.from", Variable::Fact(Fact::ChangeFrom)),
    ("change.to", Variable::Fact(Fact::ChangeTo)),
    ("change.amount", Variable::Fact(Fact::ChangeAmount)),
    ("signal.amount", Variable::Fact(Fact::SignalAmount)),
    ("end.expired", Variable::Fact(Fact::Ended(Ending::Expired))),
    ("end.dispelled", Variable::Fact(Fact::Ended(Ending::Dispelled))),
    ("end.depleted", Variable::Fact(Fact::Ended(Ending::Depleted))),
    ("end.died", Variable::Fact(Fact::Ended(Ending::Died))),
    ("end.requirement", Variable::Fact(Fact::Ended(Ending::Requirement))),
    ("end.removed", Variable::Fact(Fact::Ended(Ending::Removed))),
];
const OWNERS: [&str; 14] = [
    "source", "target", "ability", "context", "given", "hit", "formula", "table", "holder", "other",
    "applier", "owner", "effect", "paid",
];

/// Each function's name, and how it is called.
pub(super) const FUNCTIONS: [(&str, &str); 14] = [
    ("if", "`if(condition, then, otherwise)`"),
    ("min", "`min(a, b, …)`"),
    ("max", "`max(a, b, …)`"),
    ("clamp", "`clamp(x, low, high)`"),
    ("floor", "`floor(x)`"),
    ("ceil", "`ceil(x)`"),
    ("round", "`round(x)`"),
    ("abs", "`abs(x)`"),
    ("sqrt", "`sqrt(x)`"),
    ("exp", "`exp(x)`"),
    ("ln", "`ln(x)`"),
    ("pow", "`pow(x, exponent)`"),
    ("mod", "`mod(x, divisor)`"),
    ("random", "`random()` or `random(low, high)`"),
];

/// What a formula may read where it stands. An error is a message.
pub(in crate::content) trait Scope {
    /// The index of an attribute, a stat or a context field.
    fn resolve(&mut self, kind: NameKind, name: &str) -> Result<usize, String>;
    fn given(&mut self, name: &str) -> Result<(), String>;
    fn random(&mut self) -> Result<(), String>;

    /// Is told of each variable that has no name of the game's in it.
    fn word(&mut self, _word: &'static str, _variable: Variable<'static>) -> Result<(), String> {
        Ok(())
    }

    /// Is told of each fact.
    fn fact(&mut self, _fact: Fact) -> Result<(), String> {
        Ok(())
    }

    /// Whether the formula may be `pseudo(…)`.
    fn pseudo(&mut self) -> Result<(), String> {
        Ok(())
    }

    fn has_stat(&self, _name: &str) -> bool {
        false
    }

    /// Is told of each use of a named formula of `length` bytes. `false` if it is known to be wrong.
    fn expand(&mut self, _name: &str, _length: usize) -> Result<bool, String> {
        Ok(true)
    }

    /// The message for a named formula or a table that is not among `known`.
    fn unknown<'a>(
        &mut self,
        what: &'static str,
        name: &str,
        _known: impl ExactSizeIterator<Item = &'a Name>,
    ) -> String {
        UnknownName::new(what, name, []).to_string()
    }

    /// What to read in place of a named formula or a table, where there is no content to find it in.
    fn stand_in(&mut self, word: &str) -> Result<Variable<'static>, String> {
        Err(format!("`{word}` is not defined"))
    }
}

/// A mistake in a formula.
pub(in crate::content) struct Fault {
    /// In characters, from 1.
    column: usize,
    message: String,
}

impl Fault {
    pub(in crate::content) fn describe(&self, text: &str) -> String {
        let cut = if text.chars().nth(80).is_some() { "…" } else { "" };
        format!("in `{text:.80}{cut}`, column {}: {}", self.column, self.message)
    }
}

/// Gives a tree only if there are no faults. A wrong name does not stop the parse.
pub(super) fn parse(
    text: &str,
    scope: &mut impl Scope,
    named: Option<&Named>,
) -> (Option<Node>, Reads, Vec<Fault>) {
    let mut parser = Parser {
        text,
        rest: text.trim_start(),
        scope,
        named,
        expansion: Expansion::default(),
        depth: 0,
        reads: Reads::default(),
        faults: Vec::new(),
    };
    let root = parser.whole().map_err(|fault| parser.faults.push(fault)).ok();
    (root.filter(|_| parser.faults.is_empty()), parser.reads, parser.faults)
}

struct Parser<'a, S> {
    text: &'a str,
    /// From the next token on.
    rest: &'a str,
    scope: &'a mut S,
    named: Option<&'a Named>,
    expansion: Expansion,
    depth: usize,
    reads: Reads,
    faults: Vec<Fault>,
}

type Parsed = Result<Node, Fault>;

impl<'a, S: Scope> Parser<'a, S> {
    fn peek(&self) -> &'a str {
        token::first(self.rest)
    }

    fn advance(&mut self) {
        self.rest = self.rest[self.peek().len()..].trim_start();
    }

    /// Takes the next token if it is one of `choices`, and gives its meaning.
    fn take<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let next = self.peek();
        let &(_, meaning) = choices.iter().find(|(token, _)| *token == next)?;
        self.advance();
        Some(meaning)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.take(&[(token, ())]).is_some()
    }

    fn fault(&self, rest: &str, message: impl Into<String>) -> Fault {
        let before = &self.text[..self.text.len() - rest.len()];
        Fault { column: before.chars().count() + 1, message: message.into() }
    }

    fn unexpected(&self, expected: &str) -> Fault {
        let message = match self.peek() {
            "" => format!("expected {expected}, but the formula ends"),
            "=" => "write `==` to compare".into(),
            "^" | "**" => "write `pow(x, exponent)` for a power".into(),
            "%" => "`%` goes straight after a number, as in `30%`".into(),
            found => format!("expected {expected}, found `{found}`"),
        };
        self.fault(self.rest, message)
    }

    fn whole(&mut self) -> Parsed {
        if self.text.chars().nth(MAX_LENGTH).is_some() {
            let message = format!("the formula is longer than the limit of {MAX_LENGTH} characters");
            return Err(Fault { column: MAX_LENGTH + 1, message });
        }
        if self.expansion.is_outermost() && self.eat("pseudo") {
            return if self.eat("(") { self.pseudo() } else { Err(self.unexpected("`(`")) };
        }
        let root = self.either()?;
        if self.rest.is_empty() { Ok(root) } else { Err(self.unexpected("an operator")) }
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            return Err(self.fault(self.rest, format!("this is nested deeper than the limit of {MAX_DEPTH}")));
        }
        self.depth += 1;
        let node = inner(self);
        self.depth -= 1;
        node
    }

    fn either(&mut self) -> Parsed {
        self.logic(["or", "||"], Self::both, Node::Any)
    }

    fn both(&mut self) -> Parsed {
        self.logic(["and", "&&"], Self::negation, Node::All)
    }

    fn logic(
        &mut self,
        spellings: [&str; 2],
        operand: fn(&mut Self) -> Parsed,
        join: fn(Box<[Node]>) -> Node,
    ) -> Parsed {
        let first = operand(self)?;
        if !spellings.contains(&self.peek()) {
            return Ok(first);
        }
        let mut parts = alloc::vec![first];
        while spellings.iter().any(|spelling| self.eat(spelling)) {
            parts.push(operand(self)?);
        }
        Ok(join(parts.into()))
    }

    fn negation(&mut self) -> Parsed {
        if self.eat("not") || self.eat("!") {
            return Ok(Node::Unary(Unary::Not, self.nested(Self::negation)?.into()));
        }
        const COMPARISONS: &[(&str, Comparison)] = &[
            ("<", Comparison::Less),
            ("<=", Comparison::AtMost),
            ("==", Comparison::Equal),
            ("!=", Comparison::Unequal),
            (">=", Comparison::AtLeast),
            (">", Comparison::Greater),
        ];
        let left = self.sum()?;
        let Some(comparison) = self.take(COMPARISONS) else { return Ok(left) };
        let right = self.sum()?;
        let at = self.rest;
        if self.take(COMPARISONS).is_some() {
            return Err(self.fault(at, "comparisons cannot be chained; join them with `and`"));
        }
        Ok(Node::Compare(comparison, [left, right].into()))
    }

    fn sum(&mut self) -> Parsed {
        self.run(&[("+", Binary::Add), ("-", Binary::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.run(&[("*", Binary::Multiply), ("/", Binary::Divide)], Self::operand)
    }

    fn run(&mut self, operators: &[(&str, Binary)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.take(operators) {
            let at = self.rest;
            let right = operand(self)?;
            if matches!((operator, &right), (Binary::Divide, Node::Number(0.0))) {
                self.faults.push(self.fault(at, "this divides by zero"));
            }
            rest.push((operator, right));
        }
        Ok(if rest.is_empty() { first } else { Node::Run(first.into(), rest.into()) })
    }

    fn operand(&mut self) -> Parsed {
        let (at, next) = (self.rest, self.peek());
        if self.eat("-") {
            Ok(Node::Unary(Unary::Negate, self.nested(Self::operand)?.into()))
        } else if self.eat("+") {
            self.nested(Self::operand)
        } else if self.eat("(") {
            let inner = self.nested(Self::either)?;
            if self.eat(")") { Ok(inner) } else { Err(self.unexpected("an operator or `)`")) }
        } else if token::is_number(next) {
            self.advance();
            let number = token::number(next).filter(|number| number.is_finite());
            number.map(Node::Number).ok_or_else(|| self.fault(at, format!("`{next}` is not a finite number")))
        } else if token::is_name(next) && !matches!(next, "and" | "or" | "not") {
            self.advance();
            let node = if !self.eat("(") {
                self.variable(next)
            } else if let Some((side, word)) = next.split_once('.').and_then(|(a, b)| Some((side(a)?, b))) {
                self.question(side, word)?
            } else if next == "hit.has" {
                self.hit_question()?
            } else if let Some(name) = next.strip_prefix("table.")
                && let Some(rows) = self.named.and_then(|named| named.charts.get(name))
            {
                self.chart(name, rows)?
            } else if self.named.is_none() && next.starts_with("table.") && self.sides().is_some() {
                self.scope.stand_in(next).map(Node::Read)
            } else if QUESTIONS.iter().any(|(known, ..)| *known == next) {
                return Err(self.fault(at, unknown_word(next)));
            } else {
                let arguments = self.arguments()?;
                self.call(next, arguments)
            };
            Ok(node.unwrap_or_else(|message| {
                self.faults.push(self.fault(at, message));
                Node::Random
            }))
        } else {
            Err(self.unexpected("a number, a name or `(`"))
        }
    }

    fn arguments(&mut self) -> Result<Vec<Node>, Fault> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.unexpected("`,` or `)`"));
            }
            arguments.push(self.nested(Self::either)?);
        }
        Ok(arguments)
    }

    fn call(&mut self, name: &str, arguments: Vec<Node>) -> Result<Node, String> {
        if let Some(table) = name.strip_prefix("table.") {
            return self.lookup(table, arguments);
        } else if name.starts_with("formula.") {
            return Err(format!("a named formula takes no arguments; write `{name}`"));
        }
        let Some((_, usage)) = FUNCTIONS.iter().find(|(known, _)| *known == name) else {
            if name == "pseudo" {
                return Err("`pseudo(…)` must hold the whole chance of a reaction".into());
            }
            if self.named.is_some_and(|named| named.tables.contains_key(name)) {
                return Err(format!("unknown function `{name}`; the table is `table.{name}`"));
            }
            return Err(UnknownName::new("function", name, FUNCTIONS.map(|(known, _)| known)).to_string());
        };
        if name == "random" {
            self.reads.random = true;
            self.scope.random()?;
        }
        apply(name, arguments).ok_or_else(|| format!("`{name}` is written {usage}"))
    }

    fn variable(&mut self, word: &str) -> Result<Node, String> {
        if let Some(&(word, variable)) = WORDS.iter().find(|(known, _)| *known == word) {
            if let Variable::Fact(fact) = variable {
                return self.fact(fact);
            }
            self.reads.stacks |= variable == Variable::Stacks;
            return self.scope.word(word, variable).map(|()| Node::Read(variable));
        }
        let (owner, name) = word.split_once('.').unwrap_or((word, ""));
        let (kind, variable): (_, fn(usize) -> Variable<'static>) = match owner {
            "true" | "false" if owner == word => return Ok(Node::Number(f64::from(word == "true"))),
            _ if self.scope.has_stat(word) => {
                return Err(format!("unknown variable `{word}`; the stat is `ability.{word}`"));
            }
            _ if self.named.is_some_and(|named| named.formulas.contains_key(word)) => {
                return Err(format!("unknown variable `{word}`; the formula is `formula.{word}`"));
            }
            _ if name.is_empty() || name.contains('.') => return Err(unknown_word(word)),
            "formula" => return self.named_formula(name),
            "table" => return Err(table_usage(name)),
            _ if let Some(side) = side(owner) => return self.value_of(side, name),
            "effect" => {
                (NameKind::EffectVariable, |index| Variable::Fact(Fact::EffectVariable(index as u32)))
            }
            "paid" => (NameKind::Attribute, |index| Variable::Fact(Fact::Paid(index as u32))),
            "ability" => (NameKind::Stat, Variable::Stat),
            "context" => (NameKind::Context, Variable::Context),
            "given" => return self.scope.given(name).map(|()| Node::Given(name.into())),
            _ => return Err(unknown_word(word)),
        };
        match variable(self.scope.resolve(kind, name)?) {
            Variable::Fact(fact) => self.fact(fact),
            variable => Ok(Node::Read(variable)),
        }
    }
}

/// `None` if the function does not take this many arguments.
fn apply(function: &str, mut arguments: Vec<Node>) -> Option<Node> {
    let unary = |function, mut arguments: Vec<Node>| Some(Node::Unary(function, arguments.pop()?.into()));
    let run = |operator, arguments: Vec<Node>| {
        let mut arguments = arguments.into_iter();
        Some(Node::Run(arguments.next()?.into(), arguments.map(|operand| (operator, operand)).collect()))
    };
    match (function, arguments.len()) {
        ("if", _) => arguments.try_into().ok().map(Node::If),
        ("min", 2..) => run(Binary::Min, arguments),
        ("max", 2..) => run(Binary::Max, arguments),
        // The lower bound comes last, so that it wins if they cross, as an attribute's does.
        ("clamp", 3) => {
            let low = arguments.remove(1);
            run(Binary::Max, alloc::vec![run(Binary::Min, arguments)?, low])
        }
        ("floor", 1) => unary(Unary::Floor, arguments),
        ("ceil", 1) => unary(Unary::Ceil, arguments),
        ("round", 1) => unary(Unary::Round, arguments),
        ("abs", 1) => unary(Unary::Abs, arguments),
        ("sqrt", 1) => unary(Unary::Sqrt, arguments),
        ("exp", 1) => unary(Unary::Exp, arguments),
        ("ln", 1) => unary(Unary::Ln, arguments),
        ("pow", 2) => run(Binary::Pow, arguments),
        ("mod", 2) => Some(Node::Unary(Unary::Exact, run(Binary::Remainder, arguments)?.into())),
        ("random", 0) => Some(Node::Random),
        ("random", 2) => run(Binary::Between, arguments),
        _ => None,
    }
}

fn unknown_word(word: &str) -> String {
    if let Some((_, usage)) = FUNCTIONS.iter().find(|(known, _)| *known == word) {
        return format!("`{word}` is written {usage}");
    }
    if QUESTIONS.iter().any(|(known, ..)| *known == word) {
        return format!("`{word}` is asked of an actor, as in `target.{word}(name)`");
    }
    let unknown = UnknownName::new("variable", word, WORDS.map(|(known, _)| known));
    let (owner, name) = word.split_once('.').unwrap_or((word, ""));
    match crate::schema::names::nearest(owner, OWNERS) {
        _ if unknown.suggestion().is_some() => unknown.to_string(),
        Some("hit") => {
            format!(
                "{unknown}; a hit has `amount`, `requested`, `mitigated`, `absorbed`, `dealt` and `overkill`"
            )
        }
        Some(near) if name.is_empty() || near == owner => format!("{unknown}; write `{near}.` and one name"),
        Some(near) => format!("{unknown}; did you mean `{near}.{name}`?"),
        None if name.is_empty() => format!("{unknown}; an attribute is `source.{word}` or `target.{word}`"),
        None => format!("{unknown}; a name begins with one of `{}`", OWNERS.join("`, `")),
    }
}
