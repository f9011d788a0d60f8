//! Runs the manual: the examples and links of README.md, docs/ and protocol/.
//!
//! | A block marked | Holds |
//! |---|---|
//! | `sh` | Commands that must succeed. Those of a page run in order, in a folder that starts empty |
//! | `console` | `$ command` lines, each followed by what it prints. `...` stands for any text |
//! | `sh no-run` | Commands that cannot run here. Those of `stoneline` must still parse |
//! | `jsonl` | Requests to `stoneline serve` on `> ` lines, each followed by its answer. See [`json_fits`] |
//! | `rust` | A doctest, so `src/lib.rs` must include the page |
//!
//! `STONELINE_PAGE=docs/book.md cargo test --test product manual` tests one page.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

const ANYTHING: &str = "...";

/// A line of a page, and what is wrong there.
type Fault = (usize, String);

#[derive(Default)]
struct Page {
    blocks: Vec<Block>,
    /// Each with its line.
    links: Vec<(usize, String)>,
    anchors: Vec<String>,
}

struct Block {
    kind: String,
    /// Where its text starts.
    line: usize,
    text: String,
}

/// A command or a request, and what the page shows after it.
struct Example {
    line: usize,
    input: String,
    output: String,
}

impl Page {
    fn read(path: &Path) -> Self {
        Self::parse(&std::fs::read_to_string(path).unwrap())
    }

    fn parse(source: &str) -> Self {
        let mut page = Self::default();
        let mut text = String::new();
        for (event, range) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
            let line = 1 + source[..range.start].matches('\n').count();
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::Start(Tag::CodeBlock(kind)) => {
                    let kind = match kind {
                        CodeBlockKind::Fenced(kind) => kind.into_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                    page.blocks.push(Block { kind, line: line + 1, text: String::new() });
                    text.clear();
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.last_mut().unwrap().text = text.clone(),
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push((line, dest_url.into_string()));
                }
                Event::Html(html) | Event::InlineHtml(html) => {
                    let attribute = |name: &str| html.split_once(&format!(" {name}=\""))?.1.split('"').next();
                    page.links.extend(attribute("src").map(|target| (line, target.to_owned())));
                    page.anchors.extend(attribute("id").map(String::from));
                }
                _ => {}
            }
        }
        page
    }
}

/// The name that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let mut name = heading.to_lowercase().replace(' ', "-");
    name.retain(|letter| letter.is_alphanumeric() || letter == '-' || letter == '_');
    name
}

impl Block {
    /// Each line that starts with `prompt` begins an example, and a final `\` or `|` continues it.
    fn examples(&self, prompt: &str) -> Vec<Example> {
        let mut examples: Vec<Example> = Vec::new();
        for (text, line) in self.text.lines().zip(self.line..) {
            let unfinished = examples.last_mut().filter(|last| last.input.ends_with(['\\', '|']));
            if let Some(last) = unfinished {
                last.input = format!("{}\n{text}", last.input);
            } else if let Some(input) = text.strip_prefix(prompt) {
                examples.push(Example { line, input: input.into(), output: String::new() });
            } else if let Some(last) = examples.last_mut() {
                last.output = format!("{}{text}\n", last.output);
            }
        }
        examples
    }
}

/// Runs `script`, which starts at `line` of its page. Returns whether it succeeded, and all that it printed.
fn shell(desk: &Desk, line: usize, script: &str) -> (bool, String) {
    let programs = Path::new(STONELINE).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let log = tempfile::NamedTempFile::new().unwrap();
    // The empty lines make the shell count lines as the page does.
    let script = format!("set -eo pipefail; {}{script}", "\n".repeat(line - 1));
    let mut command = Command::new("bash");
    command.args(["-c", &script]).current_dir(desk.path("")).env("PATH", path).env("LC_ALL", "C");
    command.env_remove("LANGUAGE").env_remove("CLICOLOR_FORCE").stdin(Stdio::null());
    command.stdout(log.as_file().try_clone().unwrap()).stderr(log.as_file().try_clone().unwrap());

    let mut child = command.spawn().unwrap();
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    let succeeded = child.wait().unwrap().success();
    (succeeded, String::from_utf8_lossy(&std::fs::read(log.path()).unwrap()).into_owned())
}

/// Whether `shown` is `printed`, apart from its ellipses and the spaces at the ends of lines.
fn text_fits(shown: &str, printed: &str) -> bool {
    let tidy = |text: &str| {
        // A match on a slow machine says how far it is.
        let lines = text.trim_end().lines().filter(|line| !line.starts_with("progress:"));
        lines.fold(String::from("\n"), |text, line| text + line.trim_end() + "\n")
    };
    // An ellipsis on a line of its own may stand for no line at all.
    let shown = tidy(shown).replace("\n...\n", "\n...");
    let printed = tidy(printed);
    let parts: Vec<&str> = shown.split(ANYTHING).collect();
    let [first, middle @ .., last] = &parts[..] else { return shown == printed };
    let Some(mut rest) = printed.strip_prefix(first) else { return false };
    for part in middle {
        match rest.split_once(part) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(last)
}

/// `"..."` stands for any value, as the last item of a list for more items, and as a key for more keys.
fn json_fits(shown: &Value, answer: &Value) -> bool {
    match (shown, answer) {
        _ if shown == ANYTHING => true,
        (Value::Number(shown), Value::Number(answer)) => shown.as_f64() == answer.as_f64(),
        (Value::Array(shown), Value::Array(answer)) => {
            let length_fits = match shown.last() {
                Some(last) if last == ANYTHING => answer.len() + 1 >= shown.len(),
                _ => answer.len() == shown.len(),
            };
            length_fits && shown.iter().zip(answer).all(|(shown, answer)| json_fits(shown, answer))
        }
        (Value::Object(shown), Value::Object(answer)) => {
            let mut fields = shown.iter().filter(|(key, _)| *key != ANYTHING);
            (shown.contains_key(ANYTHING) || shown.len() == answer.len())
                && fields.all(|(key, shown)| answer.get(key).is_some_and(|answer| json_fits(shown, answer)))
        }
        _ => shown == answer,
    }
}

fn run_script(desk: &Desk, block: &Block) -> Vec<Fault> {
    let script = format!("trap 'echo \"line $LINENO failed: $BASH_COMMAND\"' ERR\n{}", block.text);
    match shell(desk, block.line - 1, &script) {
        (true, _) => Vec::new(),
        (false, printed) => vec![(block.line, format!("the block fails:\n{printed}"))],
    }
}

fn run_console(desk: &Desk, example: &Example) -> Result<(), String> {
    let (succeeded, printed) = shell(desk, example.line, &example.input);
    if !text_fits(&example.output, &printed) {
        return Err(format!("`{}` prints:\n{printed}", example.input));
    }
    if !succeeded && !example.output.contains("error") {
        return Err(format!("`{}` fails, and the page shows no error:\n{printed}", example.input));
    }
    Ok(())
}

fn parse_commands(example: &Example) -> Result<(), String> {
    let words = shlex::split(&example.input.replace("\\\n", " ")).ok_or("a quote is not closed")?;
    let is_operator = |word: &String| word.starts_with(['|', '&', ';', '<', '>']) || word.starts_with("2>");
    for command in words.split(is_operator) {
        let command: Vec<&str> =
            command.iter().map(String::as_str).skip_while(|word| word.contains('=')).collect();
        if let ["stoneline", arguments @ ..] | ["cargo", "run", "--release", "--", arguments @ ..] =
            &command[..]
        {
            stoneline::harness::parse_command(arguments)?;
        }
    }
    Ok(())
}

fn ask(server: &mut Brain, example: &Example) -> Result<(), String> {
    server.send(&example.input);
    // A request that is cancelled later shows no answer, and its cancellation shows two, in either order.
    let shown: Result<Vec<Value>, _> =
        serde_json::Deserializer::from_str(&example.output).into_iter().collect();
    let mut shown = shown.map_err(|error| format!("the answer is no JSON: {error}"))?;
    while !shown.is_empty() {
        let line = server.line();
        let answer: Value = line.parse().map_err(|_| format!("the server prints {line}"))?;
        if answer.get("progress").is_none() {
            let at = shown.iter().position(|shown| json_fits(shown, &answer));
            shown.remove(at.ok_or_else(|| format!("the answer is {line}"))?);
        }
    }
    Ok(())
}

fn each(examples: Vec<Example>, mut check: impl FnMut(&Example) -> Result<(), String>) -> Vec<Fault> {
    examples.iter().filter_map(|example| Some((example.line, check(example).err()?))).collect()
}

fn faulty_examples(path: &Path, page: &Page) -> Vec<Fault> {
    let desk = Desk::new();
    let mut server = None;
    let mut faults = Vec::new();
    let is_doctest = include_str!("../../src/lib.rs").contains(&format!("\"../{}\"", path.display()));
    for block in &page.blocks {
        faults.extend(match block.kind.as_str() {
            "sh" => run_script(&desk, block),
            "sh no-run" => each(block.examples(""), parse_commands),
            "console" | "jsonl" if !block.text.starts_with(['$', '>']) => {
                vec![(block.line, "the block starts with no prompt".into())]
            }
            "console" => each(block.examples("$ "), |example| run_console(&desk, example)),
            "jsonl" => {
                let server = server.get_or_insert_with(|| Brain::spawn(&mut desk.command("serve")));
                each(block.examples("> "), |example| ask(server, example))
            }
            "rust" if !is_doctest => vec![(block.line, "src/lib.rs does not include this page".into())],
            _ => Vec::new(),
        });
    }
    faults
}

fn broken_links(path: &Path, page: &Page) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (line, link) in page.links.iter().filter(|(_, link)| !link.contains(':')) {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { path.to_owned() } else { path.parent().unwrap().join(file) };
        if !target.exists() {
            faults.push((*line, format!("{link}: there is no such file")));
        } else if !anchor.is_empty() && !Page::read(&target).anchors.iter().any(|name| name == anchor) {
            faults.push((*line, format!("{link}: there is no such heading")));
        }
    }
    faults
}

fn pages() -> Vec<PathBuf> {
    if let Some(page) = std::env::var_os("STONELINE_PAGE") {
        return vec![page.into()];
    }
    let mut pages = vec![PathBuf::from("README.md")];
    for folder in ["docs", "protocol"] {
        let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        pages.extend(files.filter(|file| file.extension().is_some_and(|end| end == "md")));
    }
    pages.sort();
    pages
}

fn assert_no_faults(pages: Vec<PathBuf>, find: fn(&Path, &Page) -> Vec<Fault>) {
    let report = |path: &PathBuf| -> String {
        let faults = find(path, &Page::read(path));
        faults.iter().map(|(line, fault)| format!("\n{}:{line}: {fault}", path.display())).collect()
    };
    let faults: String = pages.par_iter().map(report).collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn every_example_does_what_its_page_shows() {
    assert_no_faults(pages(), faulty_examples);
}

#[test]
fn every_link_leads_somewhere() {
    assert_no_faults(pages(), broken_links);
}

#[test]
fn each_kind_of_fault_is_found_at_its_line() {
    let source = r#"# A `page`, with faults
[Right](README.md) and [right](README.md#stoneline).
[wrong](nowhere.md)
[wrong](README.md#nothing)
```sh
echo one > file
```
```sh
stoneline no-such-command | cat
```
```console
$ cat file
one
$ cat file
two
$ cat file; false
...
```
```sh no-run
stoneline match --games 1000000 \
    --out long > log  # stoneline nonsense
echo | stoneline match --no-such-option
```
```jsonl
> {"op": "position", "position": "h8"}
{"result": {"to_move": "white", "...": "..."},
 "...": "..."}
> {"op": "position", "position": "h8"}
{"result": {"to_move": "black", "...": "..."}, "...": "..."}
```
```rust
```
"#;
    let lines = |find: fn(&Path, &Page) -> Vec<Fault>| -> Vec<usize> {
        find(Path::new("Cargo.toml"), &Page::parse(source)).iter().map(|fault| fault.0).collect()
    };
    assert_eq!(lines(faulty_examples), [9, 14, 16, 22, 28, 32]);
    assert_eq!(Page::parse(source).anchors, ["a-page-with-faults"]);
    assert_eq!(lines(broken_links), [3, 4]);
}

#[test]
fn an_ellipsis_stands_for_anything_and_the_rest_must_match() {
    for shown in ["one\ntwo 2 ", "...\none\n...\ntwo ...\n...", "o...2", "..."] {
        assert!(text_fits(shown, "one\ntwo 2\n"), "{shown}");
    }
    for shown in ["", "one", "two ...", "one\n...\none", "...two...one..."] {
        assert!(!text_fits(shown, "one\ntwo 2\n"), "{shown}");
    }
    let answer = json!({"a": [1, 2.0], "b": null});
    for shown in [json!({"a": [1, 2, "..."], "b": "..."}), json!({"a": ["..."], "...": "..."})] {
        assert!(json_fits(&shown, &answer), "{shown}");
    }
    for shown in [json!({"a": "..."}), json!({"a": [1], "b": null}), json!({"c": "...", "...": "..."})] {
        assert!(!json_fits(&shown, &answer), "{shown}");
    }
}
