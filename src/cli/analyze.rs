//! `stoneline analyze`

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::diagram;
use super::options::{ThinkOptions, count};
use super::output::{Usage, say};
use super::position::PositionOptions;
use crate::engine::{Line, Monitor, Report};
use crate::game::{Game, Move};
use crate::renju::{Answer, Color, Method, Position};
use crate::review::defences::{self, Defences};

const DEFAULT_TIME: Duration = Duration::from_secs(3);
const MOVES_SHOWN: usize = 14;

/// Show a position's forbidden points and best lines
#[derive(Args)]
pub(super) struct Analyze {
    /// How many lines; mirror images count once
    #[arg(long, value_name = "K", default_value_t = 3, value_parser = count::<usize>(1000))]
    lines: usize,
    /// Also search this move, and compare it with the best
    #[arg(long = "move", value_name = "MOVE")]
    asked: Option<String>,
    /// Leave these moves out
    #[arg(long, value_name = "MOVES")]
    exclude: Option<String>,
    /// In place of lines, list each reply to the opponent's threat as holding, losing or unknown
    #[arg(long, alias = "defenses", conflicts_with_all = ["asked", "exclude"])]
    defences: bool,
    /// With --defences: a reply holds if it leaves no VCF, rather than no VCT
    #[arg(long, requires = "defences")]
    vcf: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "The search [default: 3s; Ctrl-C ends it early]")]
    think: ThinkOptions,
    #[command(flatten)]
    position: PositionOptions,
}

/// Shows the lines on a terminal as they change.
struct Live<'a> {
    game: &'a Game,
    bar: ProgressBar,
    stop: Arc<AtomicBool>,
}

impl Monitor<Move> for Live<'_> {
    fn should_stop(&mut self) -> bool {
        self.stop.load(Relaxed)
    }

    fn progress(&mut self, report: &Report<Move>) {
        self.bar.set_message(lines_text(self.game, report));
    }
}

fn line_text(game: &Game, line: &Line<Move>) -> String {
    let more = if line.moves.len() > MOVES_SHOWN { " ..." } else { "" };
    let moves = game.names(&line.moves[..line.moves.len().min(MOVES_SHOWN)]).join(" ");
    format!("{:>5.1}%  {:>6}  {moves}{more}", 100.0 * line.score.win_chance(), line.score)
}

fn lines_text(game: &Game, report: &Report<Move>) -> String {
    let lines: String = report
        .lines
        .iter()
        .zip(1..)
        .map(|(line, rank)| format!("\n{rank:>2}. {}", line_text(game, line)))
        .collect();
    let (side, seconds) = (game.side_name(game.side()), report.elapsed.as_secs_f64());
    format!(
        "Win chance for {side}, score and line at depth {} ({} nodes, {seconds:.1} s):{lines}",
        report.depth, report.nodes
    )
}

fn line_json(game: &Game, line: &Line<Move>) -> Value {
    let score = line.score;
    json!({
        "move": game.name(line.moves[0]), "line": game.names(&line.moves), "chance": score.rounded_chance(),
        "score": score.points(), "win_in": score.win_in(), "loss_in": score.loss_in(),
    })
}

/// A result as text and as JSON, built side by side.
struct Findings {
    text: Vec<String>,
    fields: Value,
}

impl Analyze {
    pub fn run(self) -> anyhow::Result<()> {
        let game = self.position.game()?;
        let (width, height) = game.extent();
        let rule =
            if let Game::Renju(position) = &game { position.rule().to_string() } else { "dosa".into() };
        let fields = json!({ "rule": rule, "size": format!("{width}x{height}"), "to_move": game.side_name(game.side()), "forbidden": [], "lines": [] });
        let mut findings =
            Findings { text: vec![diagram::draw(&game, &[]), diagram::heading(&game)], fields };
        if let Game::Renju(position) = &game {
            add_fouls(position, &mut findings);
        }
        let asked =
            self.asked.as_deref().map(|text| game.parse_legal_move(text).context("--move")).transpose()?;
        self.flush(&mut findings)?;
        if let Some(ending) = game.ending() {
            findings.text.push(format!("The game is over: {ending}."));
            findings.fields["ending"] = ending.to_string().into();
        } else if self.defences {
            let Game::Renju(position) = &game else { bail!(Usage("--defences is for renju".into())) };
            let method = if self.vcf { Method::Vcf } else { Method::Vct };
            add_defences(
                position,
                method,
                &defences::find(position, method, self.think.time.unwrap_or(DEFAULT_TIME))?,
                &mut findings,
            );
        } else {
            self.add_lines(&game, asked, &mut findings)?;
        }
        self.flush(&mut findings)?;
        if self.json {
            say!("{}", findings.fields)?;
        }
        Ok(())
    }

    fn flush(&self, findings: &mut Findings) -> std::io::Result<()> {
        findings.text.drain(..).filter(|_| !self.json).try_for_each(|text| say!("{text}"))
    }

    fn add_lines(&self, game: &Game, asked: Option<Move>, findings: &mut Findings) -> anyhow::Result<()> {
        let (mut player, limits) = (self.think.player()?, self.think.limits(DEFAULT_TIME));
        player.blocked = game.parse_moves(self.exclude.as_deref().unwrap_or("")).context("--exclude")?;
        let bar = ProgressBar::no_length()
            .with_style(ProgressStyle::with_template("{msg}")?)
            .with_finish(indicatif::ProgressFinish::AndClear);
        let mut live = Live { game, bar, stop: Arc::default() };
        let stop = live.stop.clone();
        ctrlc::set_handler(move || stop.store(true, Relaxed)).context("cannot watch for Ctrl-C")?;

        let report = player.search(game, limits.lines(self.lines), &mut live);
        ensure!(
            report.best_move().is_some_and(|best| !player.blocked.contains(&best)),
            "--exclude leaves no move"
        );
        findings.text.push(lines_text(game, &report));
        findings.text.extend(lost_to_a_foul(game));
        findings.fields["lines"] = report.lines.iter().map(|line| line_json(game, line)).collect();
        (findings.fields["depth"], findings.fields["nodes"]) = (report.depth.into(), report.nodes.into());
        let Some(asked) = asked else { return Ok(()) };
        if let Some(reason) = game.foul_reason(asked) {
            findings.text.push(format!("{} is forbidden, and loses at once: {reason}", game.name(asked)));
            findings.fields["move"] = json!({ "move": game.name(asked), "chance": 0.0, "forbidden": reason });
            return Ok(());
        }
        player.only = vec![asked];
        let listed = report.lines.iter().find(|line| line.moves[0] == asked).cloned();
        let line = listed
            .or_else(|| player.search(game, limits, &mut live).lines.pop())
            .context("the move cannot be searched")?;
        let verdict = match 100.0 * (report.lines[0].score.win_chance() - line.score.win_chance()) {
            _ if line.score.loss_in().is_some() => "it loses by force, as the line shows".into(),
            cost if cost < 1.0 => "it is as good as the best move".into(),
            cost => format!(
                "it gives up {cost:.0} points of win chance against {}",
                game.name(report.lines[0].moves[0])
            ),
        };
        findings.text.push(format!(
            "Why not {}? {verdict}:\n    {}",
            game.name(asked),
            line_text(game, &line)
        ));
        findings.fields["move"] = line_json(game, &line);
        Ok(())
    }
}

fn add_fouls(position: &Position, findings: &mut Findings) {
    let (size, mut fouls) = (position.size(), Vec::new());
    for (point, foul) in position.fouls() {
        let reason = position.foul_reason(point).unwrap_or_default();
        let lines: Vec<Vec<String>> = position
            .foul_lines(point)
            .iter()
            .map(|line| line.iter().map(|&stone| size.name(stone)).collect())
            .collect();
        findings.text.push(format!("Forbidden to black: {}, {reason}", size.name(point)));
        fouls.push(json!({ "point": size.name(point), "foul": foul.to_string(), "lines": lines }));
    }
    findings.fields["forbidden"] = fouls.into();
}

fn lost_to_a_foul(game: &Game) -> Option<String> {
    let Game::Renju(position) = game else { return None };
    let five = |color: Color| position.size().points().find(|&point| position.completes_five(point, color));
    let block = five(Color::White).filter(|&block| {
        position.to_move() == Color::Black && five(Color::Black).is_none() && position.foul(block).is_some()
    })?;
    Some(format!(
        "Black has lost: white's four can be blocked only at {}, which is forbidden.",
        position.size().name(block)
    ))
}

fn add_defences(
    position: &Position,
    method: Method,
    Defences { threat, replies }: &Defences,
    findings: &mut Findings,
) {
    let size = position.size();
    let describe = |answer: &Answer| match answer {
        Answer::Win(proof) => ("losing", proof.line().into_iter().map(|point| size.name(point)).collect()),
        Answer::None => ("holding", Vec::new()),
        Answer::Unknown => ("unknown", Vec::new()),
    };
    let (status, threat) = describe(threat);
    findings.text.push(match status {
        "losing" => format!("The threat: {}", threat.join(" ")),
        "holding" => format!("No {method} is threatened."),
        _ => format!("No threat of a {method} was found in the time."),
    });
    let replies: Vec<(String, (&str, Vec<String>))> =
        replies.iter().map(|(point, answer)| (size.name(*point), describe(answer))).collect();
    for (status, meaning) in [
        ("holding", format!("no {method} follows")),
        ("unknown", "out of time".into()),
        ("losing", "a forced win follows".into()),
    ] {
        let names: Vec<&str> =
            replies.iter().filter(|reply| reply.1.0 == status).map(|reply| reply.0.as_str()).collect();
        findings.text.push(format!("{} {status} ({meaning}): {}", names.len(), names.join(" ")));
    }
    findings.fields["threat"] = threat.into();
    findings.fields["defences"] = replies
        .into_iter()
        .map(|(name, (status, line))| json!({ "move": name, "status": status, "line": line }))
        .collect();
}
