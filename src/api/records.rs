//! Records of any format to a tree in JSON, and back.

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use fxhash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fields::Fields;
use super::position::{add_steps, board, board_fields};
use crate::game::{Ending, ResultCode, Side};
use crate::record::{self, Encoding, Event, Format, GameRecord, Loss, NodeId, Note, ReadOptions, Reader};

/// A page holds its whole tree. A larger library belongs in a book.
const MAX_NODES: usize = 500_000;
const GAMES_LISTED: usize = 1000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Node {
    /// Its place in the list, which is before this node's. The first node has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    steps: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    labels: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    properties: Vec<(String, String)>,
}

/// `node` without its parent, and who is to move after it if that is plain. `due` is the same before it.
fn node_of(record: &GameRecord, node: NodeId, mut due: Option<Side>) -> (Node, Option<Side>) {
    let setup = &record.setup;
    let turn = |side: Side| format!("turn:{}", setup.side_name(side));
    let mut written = Node::default();
    let mut words = Vec::new();
    let mut given = None;
    for note in record.notes(node) {
        match note {
            Note::Comment(text) => written.comment.clone_from(text),
            Note::Label(spot, text) => written.labels.push((setup.spot_name(*spot), text.clone())),
            Note::Property(name, value) => written.properties.push((name.clone(), value.clone())),
            Note::ToMove(side) => given = Some(*side),
            Note::Stone(spot, stone) => {
                words.push(format!(
                    "{}:{}",
                    stone.map_or("empty", |side| setup.side_name(side)),
                    setup.spot_name(*spot)
                ));
                due = None;
            }
        }
    }
    if let Some((side, _)) = record.turn(node) {
        words.extend((due != Some(side) && !setup.is_dosa()).then(|| turn(side)));
        due = Some(!side);
    }
    words.extend(record.action(node).map(|action| setup.action_name(action)));
    words.extend(given.filter(|&side| due != Some(side)).map(turn));
    written.steps = words.join(" ");
    (written, given.or(due))
}

fn tree(record: &GameRecord) -> anyhow::Result<Value> {
    ensure!(
        record.node_count() <= MAX_NODES,
        "it has more than {MAX_NODES} moves; `stoneline book import` takes a library of any size"
    );
    let mut places = FxHashMap::<NodeId, (usize, Option<Side>)>::default();
    let mut nodes = Vec::new();
    for id in record.nodes() {
        let parent = record.parent(id).map(|parent| places[&parent]);
        let (node, due) =
            node_of(record, id, parent.map_or(Some(record.setup.first_side()), |parent| parent.1));
        places.insert(id, (nodes.len(), due));
        nodes.push(Node { parent: parent.map(|parent| parent.0), ..node });
    }
    let Event { name, round, date, title, remark } = &record.event;
    Ok(json!({
        "board": board_fields(record), "players": record.players, "imposed": record.imposed, "times": record.times,
        "result": record.result.as_ref().map(|result| ResultCode::won_by(result.winner())),
        "how": record.result.map(|_| &record.result_note),
        "event": name, "round": round, "date": date, "title": title, "remark": remark, "nodes": nodes,
    }))
}

pub(super) fn read(fields: &mut Fields) -> anyhow::Result<Value> {
    let mut options = ReadOptions {
        size: fields.named("size")?,
        rule: fields.named("rule")?,
        opening_rule: fields.named("opening_rule")?,
        encoding: fields.named("encoding")?,
    };
    let bytes = match (fields.take::<String>("text")?, fields.take::<String>("bytes")?) {
        (Some(text), None) => {
            options.encoding = Some(Encoding::UTF_8);
            text.into_bytes()
        }
        (None, Some(bytes)) => BASE64_STANDARD.decode(bytes).context("bytes is not base64")?,
        _ => bail!("give either text or bytes"),
    };
    let number = fields.number("number", 1..=u32::MAX.into())?.map(|number| number as usize);
    fields.finish()?;

    let reader = Reader::new(bytes, &options)?;
    let mut games = Vec::new();
    let mut chosen: Option<(usize, Result<GameRecord, record::Error>)> = None;
    let mut count = 0;
    for game in reader.games() {
        count += 1;
        games.extend((count <= GAMES_LISTED).then(|| match &game {
            Ok(game) => json!({ "players": game.players, "title": game.event.title }),
            Err(error) => json!({ "error": error.to_string() }),
        }));
        // Without a number, the first game that can be read.
        let is_better = chosen.as_ref().is_none_or(|chosen| chosen.1.is_err() && game.is_ok());
        if number.map_or(is_better, |number| number == count) {
            chosen = Some((count, game));
        }
    }
    let (number, record) = chosen.with_context(|| format!("it has only {count} games"))?;
    let record = record?;
    let notes = [reader.cautions(), record.cautions()].concat();
    Ok(json!({ "record": tree(&record)?, "number": number, "count": count, "games": games, "notes": notes }))
}

fn record_of(fields: &mut Fields) -> anyhow::Result<GameRecord> {
    let mut board_given = fields.object("board")?;
    let mut record = board(&mut board_given)?;
    board_given.finish()?;
    record.players = fields.take("players")?.unwrap_or_default();
    record.imposed = fields.take("imposed")?.unwrap_or(0);
    record.times = fields.take("times")?.unwrap_or_default();
    record.result_note = fields.take("how")?.unwrap_or_default();
    record.result = fields.take::<ResultCode>("result")?.map(Ending::from);
    let mut text = |name: &str| fields.take(name).map(Option::unwrap_or_default);
    record.event = Event {
        name: text("event")?,
        round: text("round")?,
        date: text("date")?,
        title: text("title")?,
        remark: text("remark")?,
    };
    let nodes: Vec<Node> = fields.need("nodes")?;
    fields.finish()?;
    ensure!(nodes.len() <= 2 * MAX_NODES, "it has more than {} nodes", 2 * MAX_NODES);

    let mut ends: Vec<(NodeId, Side)> = Vec::new();
    for (at, node) in nodes.into_iter().enumerate() {
        let add = || {
            let start = match node.parent {
                None if at == 0 => (NodeId::ROOT, record.setup.first_side()),
                parent => {
                    *parent.and_then(|parent| ends.get(parent)).context("its parent must come before it")?
                }
            };
            let (mut end, side) = add_steps(&mut record, start, &node.steps)?;
            if at > 0 && end == start.0 && node.steps.trim().is_empty() {
                end = record.add(end, side, None);
            }
            record.add_note(end, Note::Comment(node.comment));
            for (point, text) in node.labels {
                let [spot] = record.setup.parse_spots(&point)?[..] else { bail!("a label needs one point") };
                record.add_note(end, Note::Label(spot, text));
            }
            for (name, value) in node.properties {
                ensure!(
                    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric()),
                    "a property's name is letters"
                );
                record.add_note(end, Note::Property(name, value));
            }
            Ok((end, side))
        };
        let end = add().with_context(|| format!("node {at}"))?;
        ends.push(end);
    }
    Ok(record)
}

pub(super) fn write(fields: &mut Fields) -> anyhow::Result<Value> {
    let format = match fields.need::<String>("format")?.to_ascii_lowercase().as_str() {
        "sgf" => Format::Sgf,
        "lib" => Format::Library,
        "psq" => Format::Psq,
        "txt" => Format::List,
        "svg" => Format::Diagram,
        _ => bail!("format must be sgf, lib, psq, txt or svg"),
    };
    let record = record_of(&mut fields.object("record")?).context("record")?;
    fields.finish()?;
    let written = record::write(&record, format)?;
    let losses: Vec<String> = written.losses.iter().map(ToString::to_string).collect();
    let work = [Loss::Variations, Loss::VariationsOutOfTurn, Loss::Comments, Loss::Labels];
    let drops_work = format == Format::Diagram || work.iter().any(|loss| written.losses.contains(loss));
    Ok(json!({ "bytes": BASE64_STANDARD.encode(written.bytes), "losses": losses, "drops_work": drops_work }))
}
