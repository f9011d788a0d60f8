//! A page of puzzles to print, with the answers on a sheet of their own.

use std::fmt::Write;

use quick_xml::escape::escape;

use crate::game::Game;
use crate::record::svg;

const STYLE: &str = include_str!("worksheet.css");

pub(crate) struct Worksheet<'a> {
    /// Such as `en`.
    pub language: &'a str,
    pub title: String,
    pub instructions: String,
    pub answers_title: String,
    pub problems: Vec<Problem<'a>>,
}

pub(crate) struct Problem<'a> {
    pub game: &'a Game,
    pub task: String,
    pub answer: String,
    /// Crosses mark the forbidden points, unless those are the answer.
    pub shows_fouls: bool,
}

impl Worksheet<'_> {
    pub fn page(&self) -> Result<String, std::fmt::Error> {
        let Self { language, problems, .. } = self;
        let title = escape(&self.title);
        let mut page = format!(
            r#"<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}</style>
<h1>{title}</h1>
<p>{}</p>
<main>
"#,
            escape(&self.instructions)
        );
        for (problem, number) in problems.iter().zip(1..) {
            page.push_str("<figure>");
            svg::draw(&mut page, problem.game, &problem.task, problem.shows_fouls)?;
            writeln!(page, "<figcaption><b>{number}.</b> {}</figcaption></figure>", escape(&problem.task))?;
        }
        writeln!(page, "</main>\n<section>\n<h2>{}</h2>\n<ol>", escape(&self.answers_title))?;
        problems.iter().try_for_each(|problem| writeln!(page, "<li>{}</li>", escape(&problem.answer)))?;
        Ok(page + "</ol>\n</section>\n")
    }
}
