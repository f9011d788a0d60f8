//! The released flags and JSON fields.

use serde_json::Value;

use super::stored_text;
use crate::support::*;

/// A flag that ends with `=` takes a value.
#[test]
fn every_released_flag_is_still_taken() {
    for row in stored_text("flags.tsv").lines() {
        let (command, flags) = row.split_once('\t').unwrap();
        let help = Desk::new().run(&format!("{command} --help")).text();
        for flag in flags.split(' ') {
            let name = flag.trim_end_matches('=');
            let lists_it = |line: &&str| line.split_whitespace().take(2).any(|word| word == name);
            let line = help.lines().filter(|line| line.trim_start().starts_with('-')).find(lists_it);
            let line = line.unwrap_or_else(|| panic!("{command} has lost {name}"));
            assert_eq!(line.contains(&format!("{name} <")), flag.ends_with('='), "{command} {name}");
        }
    }
}

#[test]
fn every_released_alias_is_still_taken() {
    let lines = [
        "analyse --defenses --attacker black --game gomoku --rule exact5",
        "play --side white --rule standard",
        "play --colour white --rule 0",
        "match --preset fastgame --match-time 1m --memory 1.5GiB",
        "convert --to moves",
        "convert --to pos",
    ];
    for line in lines {
        assert_has(&Desk::new().run(&format!("{line} --help")).text(), &["Usage"]);
    }
}

/// The values at `path`, in which `*` stands for every item of a list.
fn values_at<'a>(value: &'a Value, path: &[&str]) -> Vec<&'a Value> {
    match path {
        [] => vec![value],
        ["*", rest @ ..] => {
            value.as_array().into_iter().flatten().flat_map(|item| values_at(item, rest)).collect()
        }
        [key, rest @ ..] => value.get(key).map_or(Vec::new(), |field| values_at(field, rest)),
    }
}

/// A field may be null in one run and not in another, so null fits every type.
#[test]
fn every_released_json_field_keeps_its_place_and_type() {
    let desk = Desk::new();
    desk.write("game.txt", "h8 c3 i8 d3 j8 o15 a15 e3 a13 f3 g3 b3");
    desk.write("set.tsv", "id\tblack\twhite\na\th8 i8 j8\ta1 a3 a5\n");
    for row in stored_text("fields.tsv").lines() {
        let (command, fields) = row.split_once('\t').unwrap();
        let output = desk.run(&format!("{command} --json")).text();
        let result: Value = output.lines().next().unwrap().parse().unwrap();
        for field in fields.split(' ') {
            let (path, kind) = field.split_once(':').unwrap();
            let values = values_at(&result, &path.split('/').skip(1).collect::<Vec<_>>());
            let fits = |value: &&Value| match kind {
                "number" => value.is_number() || value.is_null(),
                "string" => value.is_string() || value.is_null(),
                "boolean" => value.is_boolean() || value.is_null(),
                _ => true,
            };
            assert!(!values.is_empty() && values.iter().all(fits), "{command}: {field} is {values:?}");
        }
    }
}
