//! `stoneline analyze`

use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::options::{ThinkOptions, count};
use super::output::{Usage, say};
use super::position::{Given, PositionOptions};
use super::solve::winning_line;
use super::watch::Live;
use super::{diagram, race};
use crate::analysis::{Asked, Defences, DefencesRequest, Lines, LinesRequest};
use crate::engine::{Line, Report};
use crate::game::{Game, Move, Spot};
use crate::renju::{Answer, Color, Method, Position};

const DEFAULT_TIME: Duration = Duration::from_secs(3);
const MOVES_SHOWN: usize = 14;
/// More replies of one kind than this are counted, and not listed.
const REPLIES_SHOWN: usize = 30;

/// Show a position's best lines, with its forbidden points or DOSA's race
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

fn line_text(game: &Game, line: &Line<Move>) -> String {
    let more = if line.moves.len() > MOVES_SHOWN { " ..." } else { "" };
    let moves = game.names(&line.moves[..line.moves.len().min(MOVES_SHOWN)]).join(" ");
    // DOSA's scores measure the race, and are no win chances.
    let chance = if game.setup().is_dosa() {
        String::new()
    } else {
        format!("{:>5.1}%  ", 100.0 * line.score.win_chance())
    };
    format!("{chance}{:>6}  {moves}{more}", line.score)
}

fn lines_text(game: &Game, report: &Report<Move>) -> String {
    let lines: String = report
        .lines
        .iter()
        .zip(1..)
        .map(|(line, rank)| format!("\n{rank:>2}. {}", line_text(game, line)))
        .collect();
    let side = game.mover_name();
    let seconds = report.elapsed.as_secs_f64();
    let columns = if game.setup().is_dosa() {
        format!("Score for {side}")
    } else {
        format!("Win chance for {side}, score")
    };
    format!("{columns} and line at depth {} ({} nodes, {seconds:.1} s):{lines}", report.depth, report.nodes)
}

fn line_json(game: &Game, line: &Line<Move>) -> Value {
    let score = line.score;
    json!({
        "move": game.name(line.moves[0]), "line": game.names(&line.moves), "chance": score.rounded_chance(),
        "score": score.points(), "win_in": score.win_in(), "loss_in": score.loss_in(),
    })
}

/// A result as text and as JSON, built side by side.
pub(super) struct Findings {
    pub text: Vec<String>,
    pub fields: Value,
}

impl Analyze {
    pub fn run(self) -> anyhow::Result<()> {
        let given = self.position.given()?;
        let game = &given.game;
        let mut findings = Findings::about(&given);
        let mut marks = Vec::new();
        if let Some(ending) = game.ending() {
            findings.text.push(format!("The game is over: {ending}."));
            findings.fields["ending"] = ending.to_string().into();
        } else if self.defences && game.setup().is_dosa() {
            ensure!(!self.vcf, Usage("--vcf is for renju".into()));
            let analyst = self.think.analyst()?;
            race::explain(&analyst, game, &mut findings);
            race::add_defences(&analyst, game, self.think.proof_limits(DEFAULT_TIME), &mut findings)?;
        } else if self.defences {
            let request = DefencesRequest::new(
                if self.vcf { Method::Vcf } else { Method::Vct },
                self.think.proof_limits(DEFAULT_TIME),
            );
            let defences =
                self.think.analyst()?.defences(game, &request, &mut Live::new(|_| String::new())?)?;
            marks = add_defences(game, request.method, &defences, &mut findings);
        } else {
            let request = self.lines_request(game)?;
            let mut analyst = self.think.analyst()?;
            if game.setup().is_dosa() {
                race::explain(&analyst, game, &mut findings);
            }
            self.print_text(&[diagram::draw(game, &marks)], &mut findings)?;
            let lines = analyst.lines(game, &request, &mut Live::new(|report| lines_text(game, report))?)?;
            add_lines(game, &lines, request.asked, &mut findings);
            return self.print(&[], findings);
        }
        self.print(&[diagram::draw(game, &marks)], findings)
    }

    fn lines_request(&self, game: &Game) -> anyhow::Result<LinesRequest> {
        let mut request = LinesRequest::new(self.think.limits(DEFAULT_TIME).lines(self.lines));
        request.exclude = game.parse_moves(self.exclude.as_deref().unwrap_or("")).context("--exclude")?;
        request.asked =
            self.asked.as_deref().map(|text| game.parse_legal_move(text).context("--move")).transpose()?;
        Ok(request)
    }

    /// Prints `first`, and the text that has been found so far.
    fn print_text(&self, first: &[String], findings: &mut Findings) -> anyhow::Result<()> {
        let text = std::mem::take(&mut findings.text);
        first.iter().chain(&text).filter(|_| !self.json).try_for_each(|text| say!("{text}"))
    }

    fn print(&self, first: &[String], mut findings: Findings) -> anyhow::Result<()> {
        self.print_text(first, &mut findings)?;
        if self.json { say!("{}", findings.fields) } else { Ok(()) }
    }
}

impl Findings {
    fn about(Given { game, rule_assumed, notes }: &Given) -> Self {
        let (width, height) = game.setup().extent();
        let fields = json!({
            "rule": game.renju().map_or("dosa".into(), |position| position.rule().to_string()),
            "rule_assumed": rule_assumed, "size": format!("{width}x{height}"), "to_move": game.mover_name(),
            "notes": notes, "forbidden": [], "lines": [],
        });
        let mut findings = Self { text: vec![diagram::heading(game, *rule_assumed)], fields };
        findings.text.extend(notes.iter().map(|note| format!("Note: {note}.")));
        if let Some(position) = game.notation() {
            findings.fields["position"] = position.into();
        }
        if let Some(position) = game.renju() {
            add_fouls(position, &mut findings);
        }
        findings
    }
}

fn add_lines(
    game: &Game,
    Lines { report, asked: verdict }: &Lines,
    asked: Option<Move>,
    findings: &mut Findings,
) {
    findings.text.push(lines_text(game, report));
    findings.text.extend(lost_to_a_foul(game));
    findings.fields["lines"] = report.lines.iter().map(|line| line_json(game, line)).collect();
    findings.fields["depth"] = report.depth.into();
    findings.fields["nodes"] = report.nodes.into();
    let name = asked.map(|asked| game.name(asked)).unwrap_or_default();
    match verdict {
        None => {}
        Some(Asked::Forbidden(reason)) => {
            findings.text.push(format!("{name} is forbidden, and loses at once: {reason}"));
            findings.fields["move"] = json!({ "move": name, "chance": 0.0, "forbidden": reason });
        }
        Some(Asked::Searched(line)) => {
            let best = &report.lines[0];
            let verdict = match 100.0 * (best.score.win_chance() - line.score.win_chance()) {
                _ if line.score.loss_in().is_some() => "it loses by force, as the line shows".into(),
                _ if game.setup().is_dosa()
                    && best.score.win_in().is_some()
                    && line.score.win_in().is_none() =>
                {
                    format!("it lets the forced win by {} go", game.name(best.moves[0]))
                }
                _ if game.setup().is_dosa() => "no forced loss is in sight after it".into(),
                cost if cost < 1.0 => "it is as good as the best move".into(),
                cost => {
                    format!("it gives up {cost:.0} points of win chance against {}", game.name(best.moves[0]))
                }
            };
            findings.text.push(format!("Why not {name}? {verdict}:\n    {}", line_text(game, line)));
            findings.fields["move"] = line_json(game, line);
        }
    }
}

fn add_fouls(position: &Position, findings: &mut Findings) {
    let size = position.size();
    let mut fouls = Vec::new();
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
    let position = game.renju()?;
    let five = |color: Color| position.size().points().find(|&point| position.completes_five(point, color));
    let block = five(Color::White).filter(|&block| {
        position.to_move() == Color::Black && five(Color::Black).is_none() && position.foul(block).is_some()
    })?;
    Some(format!(
        "Black has lost: white's four can be blocked only at {}, which is forbidden.",
        position.size().name(block)
    ))
}

/// Returns the marks for the board.
fn add_defences(
    game: &Game,
    method: Method,
    defences: &Defences,
    findings: &mut Findings,
) -> Vec<(Spot, char)> {
    let threat = winning_line(game, &defences.threat);
    findings.text.push(match defences.threat {
        Answer::Win(_) => format!("The threat: {}", threat.join(" ")),
        Answer::None => format!("No {method} is threatened."),
        Answer::Unknown => format!("No threat of a {method} was found in the time."),
    });
    findings.fields["threat"] = threat.into();

    let mut holding = Vec::new();
    let mut unknown = Vec::new();
    let mut losing = Vec::new();
    let mut replies = Vec::new();
    for (reply, answer) in &defences.replies {
        let (status, group) = match answer {
            Answer::None => ("holding", &mut holding),
            Answer::Unknown => ("unknown", &mut unknown),
            Answer::Win(_) => ("losing", &mut losing),
        };
        group.push(*reply);
        replies
            .push(json!({ "move": game.name(*reply), "status": status, "line": winning_line(game, answer) }));
    }
    findings.fields["defences"] = replies.into();

    let groups = [
        (holding, '*', format!("holding (no {method} follows)")),
        (unknown, '?', "unknown (out of time)".into()),
        (losing, '-', "losing (a forced win follows)".into()),
    ];
    let largest = groups.iter().map(|(group, ..)| group.len()).max().filter(|&count| count > REPLIES_SHOWN);
    let mut marks = Vec::new();
    let mut has_rest = false;
    for (group, sign, meaning) in groups.iter().filter(|(group, ..)| !group.is_empty()) {
        if Some(group.len()) == largest && !std::mem::replace(&mut has_rest, true) {
            findings.text.push(format!("{} {meaning}: every point without a mark", group.len()));
            continue;
        }
        let names = if group.len() > REPLIES_SHOWN {
            String::new()
        } else {
            format!(": {}", game.names(group).join(" "))
        };
        findings.text.push(format!("{} {meaning}, marked {sign}{names}", group.len()));
        marks.extend(
            group
                .iter()
                .filter_map(|turn| if let Move::Place(spot) = *turn { Some((spot, *sign)) } else { None }),
        );
    }
    marks
}
