//! Generates the page's types from the protocol's. With `STONELINE_UPDATE_TYPES=1` the test rewrites their file.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use serde::de::DeserializeOwned;
use ts_rs::{Config, TS, TypeVisitor};

use super::about::About;
use super::message::Message;
use crate::analysis::*;
use crate::game::SetupSpec;
use crate::record::GameFilter;

const FILE: &str = "src/web/board/service.d.ts";
const HEADER: &str = "\
// Generated from the Rust types by `STONELINE_UPDATE_TYPES=1 cargo test --lib typescript`. Do not edit.

/** The position that a question is about. */
export type Subject = SetupSpec & { position?: Words };

/** What was found, with what every result says of its position. */
export type Answer<Finding> = Summary & { book?: BookReport; lines: ScoredLine[] } & Finding;

";

struct Module {
    config: Config,
    seen: HashSet<TypeId>,
    /// The definition of each type, by its name.
    types: BTreeMap<String, String>,
    ops: String,
}

impl TypeVisitor for Module {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        // Only a type that derives `TS` has a path, and a name of its own.
        if T::output_path().is_some() {
            self.types.insert(T::ident(&self.config), T::inline(&self.config));
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

impl Module {
    fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    /// As [`Self::name`]. If the type can be read from no fields at all, each of them is optional.
    fn request<T: TS + DeserializeOwned + 'static>(&mut self) -> String {
        let name = self.name::<T>();
        if serde_json::from_str::<T>("{}").is_ok() {
            self.types.insert(name.clone(), format!("Partial<{}>", T::inline(&self.config)));
        }
        name
    }

    /// Adds the `fields` that ts-rs cannot see to the type of this `name`.
    fn extend(&mut self, name: &str, fields: &str) {
        write!(self.types.get_mut(name).unwrap(), " & {fields}").unwrap();
    }

    /// The type of this `name` flattens an `Option<T>`.
    fn extend_optionally<T: TS + 'static>(&mut self, name: &str) {
        let fields = format!("Partial<{}>", self.name::<T>());
        self.extend(name, &fields);
    }

    fn op(&mut self, op: &str, request: &str, result: &str, progress: &str) {
        writeln!(self.ops, "  {op}: {{ request: {request}; result: {result}; progress: {progress} }};")
            .unwrap();
    }

    /// An op that is about no position.
    fn task<Request: TS + DeserializeOwned + 'static, Reply: TS + 'static>(&mut self, op: &str) {
        let (request, result) = (self.request::<Request>(), self.name::<Reply>());
        self.op(op, &request, &result, "never");
    }

    /// A question that is answered at once.
    fn lookup<Request: TS + DeserializeOwned + 'static>(&mut self, op: &str, finding: &str) {
        let request = format!("Subject & {}", self.request::<Request>());
        self.op(op, &request, &format!("Answer<{finding}>"), "never");
    }

    /// A question that takes thought.
    fn search<Request: TS + DeserializeOwned + 'static>(&mut self, op: &str, finding: &str, progress: &str) {
        let request = format!("Subject & Effort & {}", self.request::<Request>());
        self.op(op, &request, &format!("Answer<{finding}>"), progress);
    }

    fn add_questions(&mut self) {
        let finding = self.name::<Description>();
        self.op("position", "Subject", &format!("Answer<{finding}>"), "never");
        self.lookup::<BookRequest>("book", "Partial<Extract<Preparation, { table: unknown }>>");
        let finding = self.name::<Games>();
        self.lookup::<GamesRequest>("games", &finding);
        let finding = self.name::<ProofStep>();
        self.lookup::<ProofRequest>("proof", &finding);
        let request =
            format!(r#"Subject & Pick<Effort, "time_ms" | "threads"> & {}"#, self.request::<ProveRequest>());
        let result = format!("Answer<{}>", self.name::<ProveReport>());
        self.op("prove", &request, &result, "Extract<Progress, { lemmas: number }>");
        let finding = self.name::<Hint>();
        self.op("hint", "Subject & Effort", &format!("Answer<{finding}>"), "Progress");

        // A game that is over gets none of these three findings.
        let finding = format!("Partial<{}>", self.name::<Lines>());
        self.search::<LinesRequest>("lines", &finding, "Search");
        let finding = format!("Partial<{}>", self.name::<Defences>());
        self.search::<DefencesRequest>("defences", &finding, "Progress");
        let finding = format!("Partial<{}>", self.name::<Balance>());
        self.search::<BalanceRequest>("balance", &finding, "Progress");

        let finding = self.name::<Choice>();
        self.search::<ChoiceRequest>("move", &finding, "Progress");
        let finding = self.name::<Solution>();
        self.search::<SolveRequest>("solve", &finding, "Progress");
        let finding = self.name::<Preparation>();
        self.search::<OpeningRequest>("opening", &finding, "Progress");
        let finding = self.name::<ReviewReport>();
        self.search::<ReviewOptions>("review", &finding, "Progress");
        let finding = format!("{{ puzzle: {} }}", self.name::<MadePuzzle>());
        self.search::<PuzzleRequest>("puzzle", &finding, "Progress");
        let finding = self.name::<Ruling>();
        self.search::<JudgeRequest>("judge", &finding, "Progress");
        let finding = self.name::<Walk>();
        self.search::<WalkRequest>("walk", &finding, "Progress");
    }

    fn of_protocol() -> Self {
        let config = Config::new().with_large_int("number");
        let mut module = Self { config, seen: HashSet::new(), types: BTreeMap::new(), ops: String::new() };
        module.visit::<Message>();
        module.visit::<Progress>();
        module.visit::<Summary>();
        module.visit::<BookReport>();
        module.request::<SetupSpec>();
        module.request::<Effort>();
        module.request::<GameFilter>();
        module.request::<NewGame>();

        let about = module.name::<About>();
        module.op("about", "{}", &about, "never");
        module.task::<ReadRequest, ReadFile>("read");
        module.task::<WriteRequest, WrittenFile>("write");
        let (request, report) = (module.request::<SessionRequest>(), module.name::<SessionReport>());
        module.op("session", &format!("Effort & {request}"), &report, "Progress");
        module.add_questions();

        module.extend_optionally::<OpeningState>("Description");
        module.extend_optionally::<OpeningState>("Board");
        module.extend_optionally::<Tactics>("Lines");
        module.extend_optionally::<ReviewedStep>("Judgement");
        module.extend("RaceLine", "{ line: string }");
        module
    }

    fn text(&self) -> String {
        let mut text = format!("{HEADER}export interface Ops {{\n{}}}\n", self.ops);
        for (name, definition) in &self.types {
            writeln!(text, "\nexport type {name} = {};", laid_out(definition)).unwrap();
        }
        text
    }
}

/// `definition` without the comments that ts-rs copies, which speak of Rust, and with a line for each field.
fn laid_out(definition: &str) -> String {
    let is_comment = |line: &str| line.trim_start().starts_with(['/', '*']);
    let mut text = String::new();
    let mut open = Vec::new();
    for letter in definition.lines().filter(|line| !is_comment(line)).flat_map(str::chars) {
        let is_in_object = open.last() == Some(&'{');
        match letter {
            '{' | '[' | '<' => open.push(letter),
            '}' | ']' | '>' => _ = open.pop(),
            ' ' if text.ends_with(' ') => continue,
            _ => {}
        }
        let indent = "  ".repeat(open.iter().filter(|&&bracket| bracket == '{').count());
        match letter {
            '{' => write!(text, "{{\n{indent}").unwrap(),
            ',' if is_in_object => write!(text, ";\n{indent}").unwrap(),
            '}' => text = format!("{}\n{indent}}}", text.trim_end()),
            _ => text.push(letter),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{FILE, Module};

    #[test]
    fn the_types_of_the_page_are_those_of_the_protocol() {
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(FILE);
        let text = Module::of_protocol().text();
        if std::env::var_os("STONELINE_UPDATE_TYPES").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let stored = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(stored == text, "{FILE} is out of date: run this test with STONELINE_UPDATE_TYPES=1");
    }
}
