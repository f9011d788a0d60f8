//! Which files of `src` may import which, as docs/architecture.md lays it down.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

/// Each may import only those before it.
const ORDER: &[&str] = &[
    "text", "engine", "renju", "dosa", "game", "record", "proof", "prover", "analysis", "api", "store",
    "book", "protocol", "jobs", "service", "web", "train", "arena", "brain", "cli", "binding", "harness",
];
/// It and all before it compile to WebAssembly.
const LAST_PURE: &str = "api";
const OUTSIDE_WORLD: [&str; 10] = [
    "std::fs",
    "std::process",
    "std::net",
    "std::io::stdin",
    "std::io::stdout",
    "std::io::stderr",
    "print!",
    "println!",
    "eprint!",
    "eprintln!",
];

/// The paths in one file, outside its tests and as they are written.
#[derive(Default)]
struct File {
    /// By the name that `use` gives them.
    imports: BTreeMap<String, String>,
    /// Of `pub use`.
    exported: BTreeSet<String>,
    /// Of a private `use`, and of the code.
    used: BTreeSet<String>,
}

impl File {
    fn add_use(&mut self, prefix: &str, tree: &syn::UseTree, is_public: bool) {
        let (last, rename) = match tree {
            syn::UseTree::Path(path) => {
                return self.add_use(&format!("{prefix}{}::", path.ident), &path.tree, is_public);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(prefix, tree, is_public));
            }
            syn::UseTree::Name(name) => (name.ident.to_string(), None),
            syn::UseTree::Rename(name) => (name.ident.to_string(), Some(name.rename.to_string())),
            syn::UseTree::Glob(_) => ("*".into(), None),
        };
        let path = format!("{prefix}{last}").trim_end_matches("::self").to_owned();
        let name = rename.unwrap_or_else(|| path.rsplit("::").next().unwrap().into());
        if name != "*" {
            self.imports.insert(name, path.clone());
        }
        if is_public {
            self.exported.insert(path);
        } else {
            self.used.insert(path);
        }
    }

    /// A macro's arguments have no fixed syntax, so every `a::b` among them counts.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut text = String::new();
        for token in tokens {
            match token {
                TokenTree::Ident(name) if text.ends_with("::") => text += &name.to_string(),
                TokenTree::Ident(name) => text += &format!(" {name}"),
                TokenTree::Punct(mark) if mark.as_char() == ':' => text.push(':'),
                TokenTree::Group(group) => {
                    self.add_tokens(group.stream());
                    text.push(' ');
                }
                _ => text.push(' '),
            }
        }
        let words = text.split(' ').map(|word| word.trim_end_matches(':'));
        self.used.extend(words.filter(|word| word.contains("::")).map(String::from));
    }
}

fn is_test(attribute: &syn::Attribute) -> bool {
    let Ok(list) = attribute.meta.require_list() else { return false };
    list.path.is_ident("cfg") && list.tokens.to_string().split([' ', '(', ',']).any(|word| word == "test")
}

fn written(path: &syn::Path) -> String {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>().join("::")
}

impl Visit<'_> for File {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if !item.attrs.iter().any(is_test) {
            self.add_use("", &item.tree, !matches!(item.vis, syn::Visibility::Inherited));
        }
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if !item.attrs.iter().any(is_test) {
            // In a module that is written inside its parent's file, `super` is that file.
            let mut inner = Self::default();
            visit::visit_item_mod(&mut inner, item);
            let paths = inner.used.into_iter().chain(inner.exported);
            self.used.extend(paths.map(|path| match path.strip_prefix("super::") {
                Some(rest) => format!("self::{rest}"),
                None => path,
            }));
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.used.insert(written(path));
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.used.insert(written(&call.path) + "!");
        self.add_tokens(call.tokens.clone());
    }

    /// `pub(super)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// The files of a crate by their modules' paths, such as `crate::game::state`.
#[derive(Default)]
struct Crate(BTreeMap<String, File>);

impl Crate {
    fn read() -> Self {
        let mut files = Self::default();
        files.add("crate", &std::fs::read_to_string("src/lib.rs").unwrap());
        files.add_folder("crate", Path::new("src"));
        files
    }

    fn add_folder(&mut self, module: &str, folder: &Path) {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let child = if name == "mod" { module.into() } else { format!("{module}::{name}") };
            if child == "crate::bin" || child == "crate::lib" {
                continue;
            }
            if path.is_dir() {
                self.add_folder(&child, &path);
            } else if path.extension().is_some_and(|end| end == "rs") {
                self.add(&child, &std::fs::read_to_string(&path).unwrap());
            }
        }
    }

    fn add(&mut self, module: &str, source: &str) {
        self.0.entry(module.into()).or_default().visit_file(&syn::parse_file(source).unwrap());
    }

    /// The steps by which `path` in `module` leads to its definition. The last one is that definition.
    fn follow(&self, module: &str, path: &str) -> Vec<String> {
        let (first, rest) = path.split_once("::").unwrap_or((path, ""));
        let child = format!("{module}::{first}");
        let import = self.0[module].imports.get(first);
        let inner = match first {
            "" => return vec![module.into()],
            "crate" => "crate",
            "self" => module,
            "super" => module.rsplit_once("::").unwrap().0,
            // A module and a function may share a name, and a path ends in the function.
            _ if self.0.contains_key(&child) && (import.is_none() || !rest.is_empty()) => &child,
            _ => {
                let Some(import) = import else { return vec![format!("{module}::{path}")] };
                let next = format!("{import}::{rest}");
                let start = import.split("::").next().unwrap();
                if self.is_foreign(module, start) || (start == first && !self.0.contains_key(&child)) {
                    return vec![next.trim_end_matches("::").into()];
                }
                return [vec![child], self.follow(module, next.trim_end_matches("::"))].concat();
            }
        };
        self.follow(inner, rest)
    }

    fn is_foreign(&self, module: &str, first: &str) -> bool {
        !["crate", "self", "super"].contains(&first)
            && !self.0.contains_key(&format!("{module}::{first}"))
            && !self.0[module].imports.contains_key(first)
    }

    /// As [`Self::follow`], but a path into another crate stays as it is.
    fn steps(&self, module: &str, path: &str) -> Vec<String> {
        if self.is_foreign(module, path.split("::").next().unwrap()) {
            return vec![path.into()];
        }
        self.follow(module, path)
    }

    /// The other files that define what `module` uses.
    fn imports(&self, module: &str) -> BTreeSet<&str> {
        let mut files = BTreeSet::new();
        for path in &self.0[module].used {
            let definition = self.steps(module, path).pop().unwrap();
            // To name a module is not yet to use anything in it.
            if !self.0.contains_key(&definition) {
                files.extend(self.0.keys().rfind(|file| is_within(&definition, file)).map(String::as_str));
            }
        }
        files.remove(module);
        files
    }

    /// The shortest circle through each import that lies on one.
    fn circles(&self) -> BTreeSet<String> {
        let imports: BTreeMap<&str, _> = self.0.keys().map(|file| (&file[..], self.imports(file))).collect();
        let mut circles = BTreeSet::new();
        for (&start, nexts) in &imports {
            for &next in nexts {
                let mut seen = BTreeSet::from([next]);
                let mut trails = VecDeque::from([vec![next]]);
                while let Some(mut trail) = trails.pop_front() {
                    let last = *trail.last().unwrap();
                    if last == start {
                        let least = (0..trail.len()).min_by_key(|&at| trail[at]).unwrap();
                        trail.rotate_left(least);
                        circles.insert(trail.join(" -> ").replace("crate::", ""));
                        break;
                    }
                    for &file in imports[last].iter().filter(|file| seen.insert(**file)) {
                        trails.push_back([&trail[..], &[file]].concat());
                    }
                }
            }
        }
        circles
    }

    /// Each import that points the wrong way, or that reaches outside from a pure layer.
    fn trespasses(&self) -> BTreeSet<String> {
        let rank = |path: &str| {
            let layer = path.strip_prefix("crate::")?.split("::").next()?;
            ORDER.iter().position(|known| *known == layer)
        };
        let mut faults = BTreeSet::new();
        for (module, file) in self.0.iter().filter(|(module, _)| *module != "crate") {
            let own = rank(module).unwrap_or_else(|| panic!("{module} has no place in ORDER"));
            let is_pure = ORDER[own..].contains(&LAST_PURE);
            for step in file.used.union(&file.exported).flat_map(|path| self.steps(module, path)) {
                let is_later = rank(&step).is_some_and(|other| other > own);
                let is_other_game = is_within(module, "crate::dosa") && is_within(&step, "crate::renju");
                let is_outside = OUTSIDE_WORLD.iter().any(|outside| is_within(&step, outside));
                if is_later || is_other_game || (is_pure && is_outside) {
                    faults.insert(format!("{module} uses {step}").replace("crate::", ""));
                }
            }
        }
        faults
    }
}

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

#[test]
fn imports_point_one_way_and_the_lower_layers_touch_nothing_outside() {
    let files = Crate::read();
    for layer in ORDER {
        assert!(files.0.contains_key(&format!("crate::{layer}")), "there is no {layer}");
    }
    let trespasses = files.trespasses();
    assert!(trespasses.is_empty(), "{trespasses:#?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = Crate::read().circles();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn every_form_of_import_is_seen() {
    let with = |source: &str| {
        let mut files = Crate::default();
        files.add("crate", "pub use game::Game;");
        files.add("crate::renju", "pub struct Board;");
        files.add("crate::dosa", source);
        files.add("crate::game", "mod state; pub use state::Game;");
        files.add("crate::game::state", "use crate::dosa; pub struct Game(dosa::Position);");
        files
    };
    let forms = [
        "use crate::{game::{self, Game as Other}};",
        "use super::game::state::*;",
        "use crate::Game;",
        "use crate::game as rules; fn f(_: Vec<rules::Game>) {}",
        "fn f() { assert!(matches!(crate::game::Game::new(), _)); }",
        "mod inner { fn f() { use super::super::game::Game; } }",
    ];
    for source in forms {
        assert!(
            with(source).trespasses().iter().any(|fault| fault.starts_with("dosa uses game")),
            "{source}"
        );
        assert_eq!(with(source).circles(), ["dosa -> game::state".into()].into(), "{source}");
    }
    for source in ["use crate::{renju};", "use std::{io}; fn f() { io::stdin(); }", "fn f() { println!(); }"]
    {
        assert_eq!(with(source).trespasses().len(), 1, "{source}");
    }
    let harmless = with("/// [`crate::Game`]\nuse std::io; #[cfg(test)] mod tests { use crate::Game; }");
    assert!(harmless.trespasses().is_empty() && harmless.circles().is_empty());
}
