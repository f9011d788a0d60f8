//! A request's board and position, and all that a page needs to show one.

use anyhow::{Context, anyhow, bail, ensure};
use serde_json::{Value, json};

use super::fields::Fields;
use super::results;
use crate::analysis::{Lane, Project};
use crate::dosa;
use crate::game::{Action, Due, Game, MoveLimit, OpeningRule, Setup, Side, Variant};
use crate::record::{self, GameRecord, NodeId, Note, ReadOptions, Reader};
use crate::renju::{Rule, Size};

/// Far above the longest game.
const MAX_POSITION_BYTES: usize = 1 << 20;

/// A record with no move yet, for the board that `fields` describe.
pub(super) fn board(fields: &mut Fields) -> anyhow::Result<GameRecord> {
    let start = fields.text("start")?;
    let is_dosa = match fields.text("game")?.map(|game| game.to_ascii_lowercase()).as_deref() {
        None => start.is_some(),
        Some("renju" | "gomoku") => false,
        Some("dosa") => true,
        Some(_) => bail!("game must be renju or dosa"),
    };
    let mut record = if is_dosa {
        let size = fields.named("size")?.unwrap_or(dosa::USUAL_SIZE);
        let setup = Setup::dosa(size, fields.named("layout")?.unwrap_or_default(), fields.named("first")?);
        let given = start.map(|start| {
            Setup::from_notation(&start).map(|found| found.0).context("start is no DOSA position")
        });
        GameRecord::new(given.transpose()?.transpose()?.unwrap_or(setup))
    } else {
        ensure!(start.is_none(), "start is for DOSA");
        let rule = fields.named("rule")?;
        let mut record = GameRecord::new(Setup::renju(
            rule.unwrap_or(Rule::Renju),
            fields.named("size")?.unwrap_or(Size::STANDARD),
        ));
        record.rule_assumed = rule.is_none();
        record
    };
    let setup = &mut record.setup;
    setup.limit =
        fields.number("max_plies", 0..=100_000)?.map_or(setup.limit, |plies| MoveLimit::of(plies as usize));
    setup.opening_rule = fields.named::<OpeningRule>("opening_rule")?;
    Game::new(setup.clone())?;
    Ok(record)
}

/// The fields that [`board`] reads.
pub(super) fn board_fields(record: &GameRecord) -> Value {
    let setup = &record.setup;
    let mut fields = match &setup.variant {
        Variant::Renju { rule, size } => {
            json!({ "game": "renju", "rule": (!record.rule_assumed || *rule != Rule::Renju).then(|| rule.to_string()), "size": size.to_string() })
        }
        Variant::Dosa { size, layout, stones, .. } => {
            let first = setup.side_name(setup.first_side());
            let start = stones.as_ref().map(|stones| format!("{stones}/{first}"));
            json!({ "game": "dosa", "size": size, "layout": layout.to_string(), "first": first, "start": start })
        }
    };
    fields["max_plies"] = (setup.limit != MoveLimit::Unstated).then(|| setup.planned_limit()).into();
    fields["opening_rule"] = setup.opening_rule.map(|rule| rule.to_string()).into();
    fields
}

/// The notes of a word such as `black:h8,i9` or `turn:white`, if it is one.
fn set_up(setup: &Setup, word: &str) -> anyhow::Result<Option<Vec<Note>>> {
    let Some((key, value)) = word.split_once(':') else { return Ok(None) };
    let stone = match key.to_ascii_lowercase().as_str() {
        "black" => Some(Side::First),
        "white" => Some(Side::Second),
        "empty" => None,
        "turn" => {
            ensure!(!setup.is_dosa(), "in DOSA, a position in one word says who is to move");
            let side = value
                .parse::<crate::renju::Color>()
                .map_err(|_| anyhow!("write turn:black or turn:white"))?;
            return Ok(Some(vec![Note::ToMove(side.into())]));
        }
        _ => return Ok(None),
    };
    Ok(Some(setup.parse_spots(value)?.into_iter().map(|spot| Note::Stone(spot, stone)).collect()))
}

/// Adds the steps of `text` after `node`, where `side` is to move. Returns the last node, and who is to move there.
pub(super) fn add_steps(
    record: &mut GameRecord,
    (mut node, mut side): (NodeId, Side),
    text: &str,
) -> anyhow::Result<(NodeId, Side)> {
    let start = node;
    let words: Vec<(&str, Option<Vec<Note>>)> = text
        .split_whitespace()
        .map(|word| Ok((word, set_up(&record.setup, word)?)))
        .collect::<anyhow::Result<_>>()?;
    for run in words.chunk_by(|one, other| one.1.is_some() == other.1.is_some()) {
        if run[0].1.is_none() {
            let text = run.iter().map(|word| word.0).collect::<Vec<_>>().join(" ");
            let actions = record.setup.parse_actions(&text)?;
            if let Some(first) =
                actions.iter().find_map(|action| action.turn()).filter(|_| record.node_count() == 1)
            {
                record.setup.let_start(first);
                side = if record.setup.is_dosa() { record.setup.first_side() } else { side };
            }
            node = record.add_actions(node, side, actions.iter().copied());
            side = actions.iter().filter(|action| action.turn().is_some()).fold(side, |side, _| !side);
            continue;
        }
        if node != start || node != NodeId::ROOT || record.children(node).next().is_some() {
            node = record.add(node, side, None);
        }
        run.iter()
            .flat_map(|word| word.1.iter().flatten())
            .for_each(|note| record.add_note(node, note.clone()));
        side = record.replay(node)?.game.to_move();
    }
    Ok((node, side))
}

/// The record of one line that `fields` give.
pub(super) fn line(fields: &mut Fields) -> anyhow::Result<GameRecord> {
    let text = fields.text("position")?.unwrap_or_default();
    ensure!(text.len() <= MAX_POSITION_BYTES, "position is longer than {} MiB", MAX_POSITION_BYTES >> 20);
    let mut record = board(fields)?;
    if record::is_link(&text) {
        let (rule, size) = record.setup.rule_and_size().unzip();
        let options = ReadOptions {
            size,
            rule: rule.filter(|_| !record.rule_assumed),
            opening_rule: record.setup.opening_rule,
            encoding: None,
        };
        return Ok(Reader::new(text.into_bytes(), &options)?
            .games()
            .next()
            .context("the link holds no game")??);
    }
    let mut steps = text.as_str();
    if let Some((start, rest)) = Setup::from_notation(&text) {
        let stated = record.setup.limit;
        record = GameRecord::new(start?);
        record.setup.limit = if stated == MoveLimit::Unstated { record.setup.limit } else { stated };
        steps = rest;
    }
    let first = record.setup.first_side();
    add_steps(&mut record, (NodeId::ROOT, first), steps).context("position")?;
    Ok(record)
}

fn due(game: &Game, due: Due) -> Value {
    let points = game.due_points();
    let names = |is_kind: fn(&Action) -> bool| -> Vec<String> {
        points
            .iter()
            .filter(|action| is_kind(action))
            .filter_map(|action| Some(game.spot_name(action.spot()?)))
            .collect()
    };
    json!({
        "player": game.setup().side_name(due.player), "swap": due.swap, "defer": due.defer, "declare": due.declare,
        "reach": due.reach, "offers": due.offers,
        "stone_at": names(|action| matches!(action, Action::Move(_))),
        "offer_at": names(|action| matches!(action, Action::Offer(_))),
        "choose_at": names(|action| matches!(action, Action::Choose(_))),
    })
}

/// The result of `position`.
pub(super) fn describe(game: &Game, mut result: Value) -> Value {
    let setup = game.setup();
    let stone = |crate::game::Stone { spot, side, number }| json!({ "at": game.spot_name(spot), "side": setup.side_name(side), "number": number });
    let moves = game.moves();
    result["stones"] = game.stones().into_iter().map(stone).collect();
    result["moves"] = moves.len().into();
    result["last"] = moves.last().map(|&turn| game.name(turn)).into();
    result["end"] = game
        .ending()
        .map(|ending| json!({ "cause": ending.cause(), "winner": ending.winner().map(|side| setup.side_name(side)) }))
        .into();
    if setup.is_dosa() {
        result["legal"] = game.names(&game.legal_moves()).into();
        for side in Side::BOTH {
            let project = |project: Project| match project.lane {
                Lane::Row(y) => json!({ "moves": project.moves, "row": setup.extent().1 - y }),
                Lane::Column(x) => json!({ "moves": project.moves, "column": game.spot_name((x, 0))[..1] }),
            };
            result["race"][setup.side_name(side)] = Project::of(game, side).map(project).into();
        }
        return result;
    }
    let offers = game.offers().into_iter().filter(|_| moves.len() == 4).map(|spot| game.spot_name(spot));
    result["offered"] = offers.collect();
    result["declared"] = game.declared().into();
    result["swapped"] = game.is_swapped().into();
    result["due"] = game.due().map(|step| due(game, step)).into();
    result["preparable"] = game.is_preparable().into();
    result
}

/// The words that set up `game`'s stones.
pub(super) fn words(game: &Game) -> String {
    let of_side = |side: Side| {
        let stones = game.stones().into_iter().filter(|stone| stone.side == side);
        format!(
            "{}:{}",
            game.setup().side_name(side),
            stones.map(|stone| game.spot_name(stone.spot)).collect::<Vec<_>>().join(",")
        )
    };
    game.notation().unwrap_or_else(|| {
        format!("{} {} turn:{}", of_side(Side::First), of_side(Side::Second), game.mover_name())
    })
}

/// The game at the end of `record`, and the fields that every result about it has.
pub(super) fn game(record: &GameRecord) -> anyhow::Result<(Game, Value)> {
    let replay = record.replay(record.end())?;
    let about = results::about(&replay.game, record.rule_assumed, &Vec::from_iter(replay.caution()));
    Ok((replay.game, about))
}
