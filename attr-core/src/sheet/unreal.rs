//! Values as Unreal writes them in a data table: `(ItemId=coin,Quantity=3)` and `NSLOCTEXT(…)`.

use alloc::{borrow::Cow, string::String, vec::Vec};

use crate::document::{Entry, MAX_DEPTH, Node, Value};

/// The macros for text that may be translated. The last argument of each is the text.
const TEXT_MACROS: [&str; 3] = ["NSLOCTEXT(", "LOCTEXT(", "INVTEXT("];

/// The text inside `NSLOCTEXT("Units", "imp", "Fire Imp")`. Any other text stays as it is.
pub(super) fn plain_text(text: &str) -> Cow<'_, str> {
    let mut parser = Parser { rest: text };
    parser.text_macro().filter(|_| parser.rest.is_empty()).map_or(text.into(), Cow::Owned)
}

pub(super) fn has_text_macro(text: &str) -> bool {
    TEXT_MACROS.iter().any(|name| text.contains(name))
}

/// A struct or an array in parentheses. Its single values are all text, which their types interpret.
pub(super) fn parse(text: &str) -> Option<Node> {
    let mut parser = Parser { rest: text.starts_with('(').then_some(text)? };
    parser.value(0).filter(|_| parser.rest.trim().is_empty())
}

/// A member's name without what a Blueprint struct adds to it, as in `Health_2_` and 32 hex digits.
fn member_name(name: &str) -> &str {
    let mut parts = name.rsplitn(3, '_');
    match (parts.next(), parts.next(), parts.next()) {
        (Some(id), Some(index), Some(name)) if id.len() == 32 && index.parse::<u32>().is_ok() => name,
        _ => name,
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Node> {
        self.rest = self.rest.trim_start();
        let value = if self.eat("(") {
            self.group((depth < MAX_DEPTH).then_some(depth + 1)?)?
        } else if self.rest.starts_with('"') {
            Value::Text(self.quoted()?)
        } else if TEXT_MACROS.iter().any(|name| self.rest.starts_with(name)) {
            Value::Text(self.text_macro()?)
        } else {
            Value::Text(self.word()?.into())
        };
        Some(Node { line: 0, value })
    }

    /// What follows a `(`: members with names, or items without.
    fn group(&mut self, depth: usize) -> Option<Value> {
        let (mut members, mut items) = (Vec::new(), Vec::new());
        while !self.eat(")") {
            match self.name() {
                Some(key) => {
                    members.push(Entry { key, compound_key: None, line: 0, value: self.value(depth)? });
                }
                None => items.push(self.value(depth)?),
            }
            if !self.eat(",") && !self.rest.trim_start().starts_with(')') {
                return None;
            }
        }
        if items.is_empty() {
            Some(Value::Map(members))
        } else {
            members.is_empty().then_some(Value::List(items))
        }
    }

    /// The name before a `=`, if one comes next.
    fn name(&mut self) -> Option<String> {
        let (name, rest) = self.rest.split_at(self.rest.find(['=', ',', '(', ')', '"'])?);
        self.rest = rest.strip_prefix('=')?;
        Some(member_name(name.trim()).into())
    }

    /// A value without quotes. One that looks like a broken piece of RON is refused.
    fn word(&mut self) -> Option<&'a str> {
        let (word, rest) = self.rest.split_at(self.rest.find([',', ')'])?);
        self.rest = rest;
        let is_path = word.contains('/');
        (!word.contains(['(', '[', '{']) && (is_path || !word.replace("::", "").contains([':', '"'])))
            .then(|| word.trim())
    }

    fn quoted(&mut self) -> Option<String> {
        let mut chars = self.rest.trim_start().strip_prefix('"')?.chars();
        let mut text = String::new();
        loop {
            text.push(match chars.next()? {
                '"' => break,
                '\\' => match chars.next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    other => other,
                },
                other => other,
            });
        }
        self.rest = chars.as_str();
        Some(text.replace("\r\n", "\n"))
    }

    fn text_macro(&mut self) -> Option<String> {
        self.rest = TEXT_MACROS.iter().find_map(|name| self.rest.strip_prefix(name))?;
        let mut text = self.quoted()?;
        while self.eat(",") {
            text = self.quoted()?;
        }
        self.eat(")").then_some(text)
    }
}
