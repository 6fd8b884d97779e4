//! From a file's tree into content, by the shape of each [`Part`].

use alloc::{
    format,
    string::{String, ToString},
    sync::Arc,
    vec,
    vec::Vec,
};

use hashbrown::{HashMap, HashSet};

use super::leaf;
use crate::{
    content::{
        Action, Content, ContentError, Name, Path, Problem, ProblemKind, Segment, Vocabulary,
        extends::{is_definition, note_own_keys},
        inheritance::Keys,
        origins::{Origin, Origins},
        part::{Choice, Field, List, Part, Rule, View, has_alternative},
        table::{KEY_ORDER, not_a_table},
        walk::{MAX_ITEMS, MAX_PATH, too_deep, too_many_items},
    },
    document::{Entry, Node, Value},
    schema::{
        UnknownName,
        names::{fold, nearest},
    },
};

/// The most problems that one load lists.
const MAX_PROBLEMS: usize = 1000;

/// Reads files into one content, and goes on past each mistake.
#[derive(Default)]
pub(super) struct Reader {
    file: Arc<str>,
    path: Path,
    origins: Origins,
    /// The origin of the part at `path`.
    parent: Option<u32>,
    /// Where each table entry, and each setting that only one file may give, was first met.
    claimed: HashMap<Path, Origin>,
    /// The keys that have been read within the present part, if it can inherit the rest.
    given: Option<Keys>,
    items: usize,
    problems: Vec<Problem>,
    /// The parts that hold a default in place of what their file meant.
    spoilt: HashSet<Path>,
    /// Some definitions were never read, so the rest cannot be checked.
    is_partial: bool,
}

/// The order of the entries that one file gives a table.
struct Order {
    /// The table's place in its record.
    field: usize,
    /// How many entries earlier files gave.
    start: usize,
    names: Vec<Name>,
}

impl Reader {
    pub(super) fn begin(&mut self, file: Arc<str>) {
        self.file = file;
    }

    pub(super) fn unreadable(&mut self, line: Option<u32>, message: String) {
        self.is_partial = true;
        self.report(ProblemKind::Unreadable, line, message);
    }

    pub(super) fn file(&mut self, content: &mut Content, root: &Node) {
        let Some(entries) = root.as_map() else {
            let message = leaf::expected("a map with keys such as `effects` and `abilities`", root);
            return self.unreadable(Some(root.line), message);
        };
        for Entry { value, .. } in entries.iter().filter(|entry| entry.key == "version") {
            let fault = match leaf::whole(value, 1..=u32::MAX) {
                Ok(version) => Content::version_fault(version),
                Err(message) => Some(format!("`version` is the format's: {message}")),
            };
            if let Some(fault) = fault {
                return self.unreadable(Some(value.line), fault);
            }
        }
        self.part(content, root);
    }

    pub(super) fn finish(
        mut self,
        mut content: Content,
        vocabulary: Option<&Vocabulary>,
    ) -> Result<Content, ContentError> {
        content.origins = core::mem::take(&mut self.origins);
        content.apply_extends();
        let mut problems = core::mem::take(&mut self.problems);
        if !self.is_partial && (vocabulary.is_some() || !problems.is_empty()) {
            let definitions: HashSet<_> = self.spoilt.iter().map(definition).collect();
            let follows = |problem: &Problem| {
                let path = problem.path();
                (1..=path.len())
                    .any(|end| self.spoilt.contains(&Path::from_iter(path[..end].iter().cloned())))
                    || problem.kind() == ProblemKind::Unused && definitions.contains(definition(path))
            };
            let found = content.check(vocabulary.unwrap_or(&Vocabulary::default()));
            problems.extend(found.into_iter().filter(|problem| !follows(problem)));
        }
        problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        ContentError::unless_harmless(problems).map(|_| content)
    }

    fn report(&mut self, kind: ProblemKind, line: Option<u32>, message: String) {
        let problem = match self.problems.len() {
            ..MAX_PROBLEMS => Problem::error(kind, &self.path, message),
            MAX_PROBLEMS => {
                self.is_partial = true;
                Problem::error(ProblemKind::Limit, &self.path, "there are more mistakes than can be listed")
            }
            _ => return,
        };
        self.problems.push(Problem { file: Some(self.file.clone()), line, ..problem });
    }

    /// Reports that the present part could not be read.
    fn spoil(&mut self, kind: ProblemKind, line: u32, message: String) {
        self.report(kind, Some(line), message);
        if !self.is_partial {
            self.spoilt.insert(self.path.clone());
        }
    }

    fn within(&mut self, segment: Segment, line: u32, read: impl FnOnce(&mut Self)) {
        if self.path.len() == MAX_PATH {
            self.is_partial = true;
            return self.report(ProblemKind::Limit, Some(line), too_deep());
        }
        let outer = self.parent;
        self.parent = Some(self.origins.note(outer, segment.clone(), (self.file.clone(), line)));
        // A list is replaced whole, so its items inherit nothing.
        let inner = (self.given.is_some() && !matches!(segment, Segment::Item(_))).then(Keys::default);
        let given = core::mem::replace(&mut self.given, inner);
        self.path.push(segment);
        read(self);
        let inner = self.path.pop().zip(core::mem::replace(&mut self.given, given));
        self.given.iter_mut().zip(inner).for_each(|(given, (key, inner))| _ = given.0.insert(key, inner));
        self.parent = outer;
    }

    /// Whether this is the first time that the present part is given.
    fn claim(&mut self, name: &str, line: u32) -> bool {
        let Some((file, first)) = self.claimed.get(&self.path) else {
            self.claimed.insert(self.path.clone(), (self.file.clone(), line));
            return true;
        };
        let message = format!("`{name:.128}` is defined twice; the first is at {file}:{first}");
        self.report(ProblemKind::Duplicate, Some(line), message);
        false
    }

    /// Whether there is room for one more item.
    fn admit(&mut self, line: u32) -> bool {
        self.items += 1;
        if self.items == MAX_ITEMS + 1 {
            self.is_partial = true;
            self.report(ProblemKind::Limit, Some(line), too_many_items());
        }
        self.items <= MAX_ITEMS
    }

    fn part(&mut self, part: &mut dyn Part, node: &Node) {
        let result = match part.view() {
            View::Flag(flag) => leaf::flag(node).map(|value| *flag = value),
            View::Count(count) => leaf::whole(node, 0..=u32::MAX).map(|value| *count = value),
            View::Layer(layer) => leaf::whole(node, i8::MIN..=i8::MAX).map(|value| *layer = value),
            View::Data(data) => leaf::data(node, 0).map(|value| *data = value),
            View::Text(text) => leaf::text(node, "text").map(|value| *text = value.into()),
            View::Name(_, name) => leaf::text(node, "a name").map(|value| *name = value.into()),
            View::Magnitude(magnitude) => leaf::magnitude(node).map(|value| *magnitude = value),
            View::Span(span) => leaf::span(node).map(|value| *span = value),
            View::Lifetime(lifetime) => leaf::lifetime(node).map(|value| *lifetime = value),
            View::Optional(optional) => return self.part(optional.fill(), node),
            View::List(table) if table.is_table() => self.table(table, node),
            View::List(list) => return self.list(list, node),
            View::Record(fields) => return self.record(fields, node),
            View::Choice(choice) => return self.choice(choice, node),
        };
        if let Err(message) = result {
            self.spoil(ProblemKind::WrongType, node.line, message);
        } else if matches!(part.view(), View::Magnitude(_) | View::Span(_) | View::Lifetime(_))
            && let Some(text) = leaf::spelling(node)
        {
            self.origins.spellings.note(&self.path, &text);
        }
    }

    fn list(&mut self, list: &mut dyn List, node: &Node) {
        // Each file adds to a top-level list. Any other list replaces its default.
        if self.path.len() > 1 {
            (0..list.count()).rev().for_each(|place| list.delete(place));
        }
        for item in leaf::items(node).unwrap_or(core::slice::from_ref(node)) {
            if self.admit(item.line) {
                self.within(Segment::Item(list.count()), item.line, |this| this.part(list.append(), item));
            }
        }
    }

    fn table(&mut self, table: &mut dyn List, node: &Node) -> Result<(), String> {
        self.is_partial |= node.as_map().is_none() && self.path.len() == 1;
        for entry in node.as_map().ok_or_else(|| leaf::expected("a map from names to values", node))? {
            if !self.admit(entry.line) {
                break;
            }
            self.within(Segment::Entry(entry.key.as_str().into()), entry.line, |this| {
                if this.claim(&entry.key, entry.line) {
                    this.entry(table.append(), &entry.value);
                    if let Some(name) = table.name(table.count() - 1) {
                        *name = entry.key.as_str().into();
                    }
                }
            });
        }
        Ok(())
    }

    fn entry(&mut self, part: &mut dyn Part, node: &Node) {
        if !is_definition(part) || node.get("extends").is_none_or(Node::is_null) {
            return self.part(part, node);
        }
        self.given = Some(Keys::default());
        self.part(part, node);
        note_own_keys(part, self.given.take().unwrap_or_default());
    }

    fn record(&mut self, mut fields: Vec<Field<'_>>, node: &Node) {
        let names: Vec<&str> = fields.iter().map(|field| field.name).collect();
        let mut given = vec![false; fields.len()];
        // The base may have them, which is checked once every file is read.
        fields.iter_mut().for_each(|field| field.required &= self.given.is_none());
        let Some(entries) = node.as_map() else {
            if fields[1..].iter().any(|field| field.required) {
                let needed: Vec<_> =
                    fields.iter().filter(|field| field.required).map(|field| field.name).collect();
                let message = leaf::expected(format_args!("a map with `{}`", needed.join("` and `")), node);
                return self.spoil(ProblemKind::WrongType, node.line, message);
            }
            return self.field(&mut fields[0], node.line, node);
        };
        let orders = node.get(KEY_ORDER).map(|orders| self.orders(&mut fields, orders)).unwrap_or_default();
        for entry in entries.iter().filter(|entry| entry.key != KEY_ORDER) {
            let find = |key: &str| names.iter().position(|&name| name == key);
            let place = match find(&entry.key) {
                Some(place) if given[place] => {
                    self.report(
                        ProblemKind::Duplicate,
                        Some(entry.line),
                        format!("`{}` is given twice", entry.key),
                    );
                    continue;
                }
                Some(place) => place,
                None if self.path.is_empty() && matches!(&*entry.key, "version" | "$schema") => continue,
                None => {
                    self.report(
                        ProblemKind::UnknownKey,
                        Some(entry.line),
                        unknown_key(&entry.key, &fields, &names),
                    );
                    // Reading it as the key that was meant spares the errors that its absence would cause.
                    let meant =
                        nearest(&entry.key, names.iter().copied()).filter(|&key| node.get(key).is_none());
                    let Some(place) = meant.and_then(find).filter(|&place| !given[place]) else { continue };
                    place
                }
            };
            if !entry.value.is_null() {
                given[place] = true;
                self.field(&mut fields[place], entry.line, &entry.value);
            }
        }
        for Order { field, start, names } in orders {
            if let View::List(table) = fields[field].part.view() {
                table.reorder(start, &names);
            }
        }
        if has_alternative(&mut fields) {
            return;
        }
        for (field, _) in fields.iter().zip(given).filter(|(field, given)| field.required && !given) {
            self.within(Segment::Key(field.name), node.line, |this| {
                this.spoil(ProblemKind::Missing, node.line, format!("`{}` is missing", field.name));
            });
        }
    }

    /// Reads a record's `key_order`, before any of its tables.
    fn orders(&mut self, fields: &mut [Field<'_>], node: &Node) -> Vec<Order> {
        let order = |entry: &Entry| {
            let field = fields.iter().position(|field| field.name == entry.key);
            let (field, start) = match field.map(|field| (field, fields[field].part.view())) {
                Some((field, View::List(table))) if table.is_table() => (field, table.count()),
                _ => return Err(not_a_table(&entry.key)),
            };
            let names =
                leaf::items(&entry.value).ok_or_else(|| leaf::expected("a list of names", &entry.value))?;
            let names = names.iter().map(|name| leaf::text(name, "a name").map(Name::from));
            Ok(Order { field, start, names: names.collect::<Result<_, _>>()? })
        };
        let entries = node.as_map().ok_or_else(|| leaf::expected("a map from tables to their names", node));
        entries.and_then(|entries| entries.iter().map(order).collect()).unwrap_or_else(|message| {
            self.report(ProblemKind::WrongType, Some(node.line), message);
            Vec::new()
        })
    }

    fn field(&mut self, field: &mut Field<'_>, line: u32, node: &Node) {
        let is_setting = self.path.is_empty() && !matches!(field.part.view(), View::List(_));
        self.within(Segment::Key(field.name), line, |this| {
            if is_setting && !this.claim(field.name, line) {
                return;
            }
            if field.rules.has(Rule::OrPseudo)
                && node.as_map().is_some()
                && let View::Optional(chance) = field.part.view()
                && let View::Magnitude(magnitude) = chance.fill().view()
            {
                return match leaf::pseudo(node) {
                    Ok(chance) => *magnitude = chance,
                    Err(message) => this.spoil(ProblemKind::WrongType, node.line, message),
                };
            }
            match node.as_bool().filter(|_| field.rules.has(Rule::OrFlag)) {
                Some(flag) if let View::Magnitude(magnitude) = field.part.view() => {
                    *magnitude = f64::from(flag).into();
                }
                _ if field.rules.has(Rule::TagKeys)
                    && let Some(tag) = leaf::unquoted_tag(field.part, node) =>
                {
                    let message = format!("write a tag that has dots in quotes: \"{tag:.128}\"");
                    this.spoil(ProblemKind::WrongType, node.line, message);
                }
                _ => this.part(field.part, node),
            }
        });
    }

    fn choice(&mut self, choice: &mut dyn Choice, node: &Node) {
        let names: Vec<&str> = choice.variants().iter().map(|variant| variant.name).collect();
        let Some((word, payload)) = node.as_variant() else {
            return self.spoil(ProblemKind::WrongType, node.line, not_a_variant(&names, node));
        };
        let Some(&name) = names.iter().find(|name| fold(name).eq(fold(word))) else {
            return self.spoil(ProblemKind::UnknownKey, node.line, unknown("choice", word, &names));
        };
        choice.choose(name);
        let payload = payload.filter(|node| !node.is_null() && node.as_map() != Some(&[]));
        match (choice.payload(), payload) {
            (None, None) => {}
            (None, Some(_)) => {
                self.spoil(ProblemKind::WrongType, node.line, format!("`{name}` takes no value"));
            }
            (Some(part), _) => self.within(Segment::Key(name), node.line, |this| match payload {
                Some(payload) => this.part(part, payload),
                None if matches!(part.view(), View::Record(_)) => {
                    this.part(part, &Node { line: node.line, value: Value::Map(Vec::new()) });
                }
                None => {
                    let message = format!("`{name}` needs a value, as in `{{ {name} = … }}`");
                    this.spoil(ProblemKind::Missing, node.line, message);
                }
            }),
        }
    }
}

/// The start of `path` that names a whole effect, ability or rule.
fn definition(path: &Path) -> &[Segment] {
    &path[..path.len().min(2)]
}

/// Suggests a near miss, or else lists what is allowed.
fn unknown(what: &'static str, word: &str, names: &[&str]) -> String {
    let unknown = UnknownName::new(what, word, names.iter().copied());
    match unknown.suggestion() {
        Some(_) => unknown.to_string(),
        None => format!("{unknown}; expected one of `{}`", names.join("`, `")),
    }
}

/// An action that is written as a key of an effect or an ability belongs in one of its lists.
fn unknown_key(key: &str, fields: &[Field<'_>], names: &[&str]) -> String {
    let list = fields.iter().find(|field| field.rules.has(Rule::MainList)).map(|field| field.name);
    let is_action = || Action::default().variants().iter().any(|variant| variant.name == key);
    match list {
        Some(list) if is_action() => {
            format!("`{key}` is an action; put it in a list of them, as in `{list}.{key} = …`")
        }
        _ => unknown("key", key, names),
    }
}

fn not_a_variant(names: &[&str], node: &Node) -> String {
    let keys = node.as_map().unwrap_or_default().iter().map(|entry| entry.key.as_str());
    let (variants, others): (Vec<_>, Vec<_>) = keys.partition(|key| names.contains(key));
    match (&variants[..], &others[..]) {
        ([name], [other, ..]) => {
            format!("`{other:.40}` goes inside `{name}`, as in `{{ {name} = {{ {other:.40} = … }} }}`")
        }
        ([first, second, ..], _) => {
            format!("`{first}` and `{second}` cannot share one map; give each its own")
        }
        _ => leaf::expected(format_args!("one of `{}`", names.join("`, `")), node),
    }
}
