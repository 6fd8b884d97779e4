//! Content as a tree, which the shrinker can cut without knowing any key.

use std::{collections::BTreeMap, fmt};

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// A value as TOML writes it, with any quotes.
    Literal(String),
    List(Vec<Node>),
    Table(BTreeMap<String, Node>),
}

/// The keys and list positions that lead to a node.
pub type Path = Vec<String>;

impl Node {
    pub const EMPTY: Self = Self::Table(BTreeMap::new());

    pub fn text(text: &str) -> Self {
        Self::Literal(format!("'{text}'"))
    }

    pub fn children(&self) -> Vec<(String, &Self)> {
        match self {
            Self::Literal(_) => Vec::new(),
            Self::List(items) => {
                items.iter().enumerate().map(|(place, item)| (place.to_string(), item)).collect()
            }
            Self::Table(entries) => entries.iter().map(|(key, value)| (key.clone(), value)).collect(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Table(entries) = self { entries.get(key) } else { None }
    }

    /// The path of everything beneath this node, parents first.
    pub fn paths(&self) -> Vec<Path> {
        let mut paths = Vec::new();
        for (key, child) in self.children() {
            paths.push(vec![key.clone()]);
            paths.extend(child.paths().into_iter().map(|rest| [vec![key.clone()], rest].concat()));
        }
        paths
    }

    pub fn remove(&mut self, path: &[String]) -> Option<Self> {
        let (key, rest) = path.split_first()?;
        match self {
            Self::Literal(_) => None,
            Self::List(items) => {
                let place = key.parse().ok().filter(|&place| place < items.len())?;
                if rest.is_empty() { Some(items.remove(place)) } else { items[place].remove(rest) }
            }
            Self::Table(entries) if rest.is_empty() => entries.remove(key),
            Self::Table(entries) => entries.get_mut(key)?.remove(rest),
        }
    }

    /// A content file, with a line for each definition.
    pub fn to_toml(&self) -> String {
        let mut lines = Vec::new();
        for (key, value) in self.children() {
            match value {
                Self::Table(entries) => {
                    lines.extend(entries.iter().map(|(name, value)| format!("{key}.{name} = {value}\n")));
                }
                _ => lines.push(format!("{key} = {value}\n")),
            }
        }
        lines.concat()
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(text) => f.write_str(text),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Table(entries) => {
                let entries: Vec<_> = entries.iter().map(|(key, value)| format!("{key} = {value}")).collect();
                write!(f, "{{ {} }}", entries.join(", "))
            }
        }
    }
}
