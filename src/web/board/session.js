// @ts-check
// A game under way. The service applies the rules and keeps the clocks, and its moves go into the tree.

import { connection, request } from "./engine.js";
import { redraw, state } from "./state.js";
import { t } from "./texts.js";
import { ROOT, Tree } from "./tree.js";
import {
  actInTree,
  after,
  begin,
  keep,
  newWork,
  nodeAt,
  placeOf,
  rememberPlace,
  stand,
  tree,
} from "./work.js";

/** @typedef {NonNullable<Asked<"session">["new"]>} NewGame */

const TICK = 100;
/** After a longer pause between two ticks, the machine has been asleep. */
const LONGEST_TICK = 3000;

/** The node at which the work's game stands, unless it has none or its moves have been edited away. */
export function gameNode() {
  const { play } = state.work;
  return play?.number === state.work.number ? nodeAt(after(play.from, play.report.steps)) : null;
}

/** @param {PlayedGame["report"]} report @param {number} side */
export function playerName({ players, state: { level } }, side) {
  if (players[side] === "engine") return t("play.engine", { level });
  return players.includes("engine") ? t("play.you") : "";
}

/**
 * Makes the game of `report` the record's own.
 * @param {Tree} played
 * @param {PlayedGame["report"]} report
 * @param {number} start
 * @param {number} end
 */
function makeMain(played, report, start, end) {
  played.promote(end);
  played.edits.end = end;
  Object.assign(played.edits.header, { result: report.result, cause: report.end?.cause ?? null, how: null });
  if (start !== ROOT) return;
  Object.assign(played.edits.header, {
    times: report.times,
    players: [0, 1].map((side) => playerName(report, side)),
  });
}

/** Makes the line through `node` the record's game. If that is the one being played, it brings its result. @param {number} node */
export function promoteLine(node) {
  const { play } = state.work;
  const end = gameNode();
  tree().promote(node);
  if (!play || end == null) return;
  play.isMain = tree().path(end).includes(node) && tree().isMain(end);
  if (play.isMain) makeMain(tree(), play.report, nodeAt(play.from) ?? ROOT, end);
}

/** The result and the cause of the game that ends at `node`, or nothing if no game does. @param {number | null} node */
export function outcomeAt(node) {
  const report = state.work.play?.report;
  if (report && node != null && node === gameNode() && (report.result || node !== tree().gameEnd))
    return { result: report.result, cause: report.end?.cause };
  const { result, cause } = tree().header;
  return node === tree().gameEnd ? { result, cause } : null;
}

/**
 * Makes `played` hold the game of `report`, and returns its last node.
 * @param {Tree} played
 * @param {PlayedGame} play
 * @param {Result<"session">} report
 */
function record(played, play, report) {
  const start = played.follow(play.from.position).at(-1) ?? ROOT;
  const earlier = played.follow(after(play.from, play.report.steps).position);
  const end = report.steps.reduce((node, step) => played.add(node, step), start);
  const path = played.path(end);
  for (const node of earlier.toReversed()) {
    if (!path.includes(node) && node >= play.firstNew && played.isBare(node)) played.remove(node);
  }
  if (play.isMain) makeMain(played, report, start, end);
  play.isOffering &&= report.steps.length >= play.report.steps.length && Boolean(report.position.due?.offers);
  play.report = report;
  return end;
}

/** A new work that holds the game of `options`, and the node at which that stands. @param {NewGame} options */
export async function workOfGame(options) {
  const report = await request("session", { new: options });
  const played = Tree.blank(report.board);
  const play = {
    number: 1,
    firstNew: played.size,
    from: { ...report.board, position: [""] },
    report,
    isMain: true,
    isOffering: false,
  };
  const node = record(played, play, report);
  return { work: newWork(played, { play, isUnsaved: node !== ROOT }), node };
}

/** @param {NewGame} options */
export async function beginGame(options) {
  const { work, node } = await workOfGame(options);
  await begin(work, node);
}

/** Starts a game from the present node. @param {NewGame} options */
export async function playFromHere(options) {
  const from = placeOf();
  const { board, result } = tree().header;
  const report = await request("session", { new: { ...options, board, position: from.position } });
  state.work.play = {
    number: state.work.number,
    firstNew: tree().size,
    from,
    report,
    isMain: state.node === tree().gameEnd && !result && !tree().children(state.node).length,
    isOffering: false,
  };
  state.spent = 0;
  keep();
}

/** Takes the service's answer to a command in the present game. @param {Result<"session">} report */
export function takeReport(report) {
  const { play } = state.work;
  if (!play) return;
  const isPersons = play.report.to_act?.player === "human" && report.outcome.kind === "played";
  state.work.isUnsaved ||=
    isPersons || report.steps.length < play.report.steps.length || report.result !== play.report.result;
  state.spent = 0;
  stand(record(tree(), play, report), report.position);
  keep();
}

/** Sends a person's command with the time that it has taken. @param {Asked<"session">["command"]} command */
export async function send(command) {
  const report = state.work.play?.report;
  if (!report || gameNode() !== state.node) return null;
  const spent = report.to_act?.player === "human" ? Math.round(state.spent) : 0;
  const answer = await request("session", { state: report.state, command, spent_ms: spent });
  takeReport(answer);
  return answer.outcome;
}

/** The milliseconds that a side has left. @param {PlayedGame["report"]} report @param {number} side */
export function timeLeft({ clocks_ms: clocks, to_act: actor }, side) {
  const isDue = actor?.side === state.position.sides[side];
  return Math.max(0, (clocks?.[side] ?? 0) - (isDue ? state.spent : 0));
}

/** The clocks run only while this tab shows the game to its players, and the service answers. */
export function runClocks() {
  let ticked = performance.now();
  setInterval(() => {
    const passed = performance.now() - ticked;
    ticked += passed;
    const report = state.work.play?.report;
    const isWatched = state.tab === "play" && !document.hidden && !state.isFollowing && !connection.trouble;
    if (
      !report?.clock_running ||
      !report.to_act ||
      !isWatched ||
      passed > LONGEST_TICK ||
      gameNode() !== state.node
    )
      return;
    const side = state.position.sides.indexOf(report.to_act.side);
    const before = timeLeft(report, side);
    state.spent += passed;
    const left = timeLeft(report, side);
    if (Math.ceil(left / 1000) === Math.ceil(before / 1000)) return;
    rememberPlace();
    redraw();
    if (left === 0 && report.to_act.player === "human") actInTree(() => send("show"));
  }, TICK);
}
