// @ts-check
// The Play tab: the work's game, against the engine or another person.

import { ask } from "../dialog.js";
import { button, card, faint, h, numbers, row } from "../dom.js";
import { searchThreads } from "../engine.js";
import { forget, query } from "../queries.js";
import { showRecent } from "../recent.js";
import { save } from "../save.js";
import { gameNode, playFromHere, playerName, send, takeReport, timeLeft } from "../session.js";
import { USUAL_BOARDS, askNewGame, askPlayFromHere, startGame } from "../setup.js";
import { say } from "../stage.js";
import { act, redraw, set, state } from "../state.js";
import { recall } from "../storage.js";
import { openTab } from "../tabs.js";
import { counted, t } from "../texts.js";
import {
  boardTitle,
  endText,
  foulText,
  openingName,
  pointsIn,
  raceText,
  sideName,
  stepName,
  turnText,
} from "../words.js";
import { actInTree, keep, tree } from "../work.js";
import { beginLesson } from "./lesson.js";
import { rings, waiting } from "./lines.js";

/**
 * @typedef {PlayedGame["report"]} Report
 * @typedef {NonNullable<Position["due"]>} Due
 */

const THINKING_TIME = 1500;
const HINT_TIME = 1000;
/** A move that came at once could not be followed. */
const PAUSE = 250;

/** @param {Due} due @param {boolean} isOffering */
function dueText(due, isOffering) {
  if (due.declare) return t("due.declare");
  if (due.choose_at.length) return t("due.choose");
  const stone =
    due.reach == null
      ? t("due.stone")
      : due.reach
        ? t("due.central", { side: 2 * due.reach + 1 })
        : t("due.centre");
  const next =
    due.offers && (isOffering || !due.stone_at.length) ? t("due.offer", { count: due.offers }) : stone;
  return due.swap ? `${t("due.swap")} ${next}` : next;
}

/** @param {Extract<Report["outcome"], { kind: "refused" }>} refusal */
function refusalText(refusal) {
  const { due, size } = state.position;
  if (refusal.reason === "foul") return foulText(refusal);
  if (refusal.reason === "twin") return t("due.twin");
  if (refusal.reason === "distance") return t("board.too-far", { number: refusal.number });
  if (refusal.reason === "not-due" && due)
    return `${t("refusal.not-due")} ${dueText(due, Boolean(state.work.play?.isOffering))}`;
  return t(`refusal.${refusal.reason}`, { ...refusal, size });
}

/** @param {Asked<"session">["command"]} command */
function order(command) {
  return actInTree(async () => {
    // A move on a position that is no game's begins one.
    if (gameNode() == null) await playFromHere({ level: recall("players")?.level || null });
    const outcome = await send(command);
    if (outcome?.kind === "refused") say(refusalText(outcome));
  });
}

/** The second click of a double click would meet the next decision. @param {string} step */
const decide = (step) => (/** @type {MouseEvent} */ event) => event.detail > 1 || order({ play: step });

async function resign() {
  if (await ask(t("play.resign"), h("p", {}, t("play.resign-question")), "play.resign"))
    await order("resign");
}

/** @param {Report} report */
function enginesTurn(report) {
  const isStillDue = () =>
    state.tab === "play" &&
    gameNode() === state.node &&
    JSON.stringify(state.work.play?.report.state) === JSON.stringify(report.state);
  /** @param {Result<"session">} answer */
  const onResult = (answer) => setTimeout(() => act(() => isStillDue() && takeReport(answer)), PAUSE);
  const limits = { threads: searchThreads(), time_ms: report.clocks_ms ? null : THINKING_TIME };
  return query(
    "respond",
    "session",
    { state: report.state, command: "respond", ...limits },
    { isPaused: state.isFollowing, onResult },
  );
}

/** @param {number} milliseconds */
function clockText(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {Report} report */
function players(report) {
  /** @param {string} side @param {number} at */
  const player = (side, at) => {
    const dot = h("span", { class: `dot ${side}`, role: "img", "aria-label": sideName(side) });
    const clock = report.clocks_ms && h("time", {}, clockText(timeLeft(report, at)));
    return h(
      "div",
      { class: `player ${report.to_act?.side === side ? "due" : ""}` },
      dot,
      h("span", {}, playerName(report, at) || sideName(side)),
      clock,
    );
  };
  return h("div", { class: "players" }, state.position.sides.map(player));
}

/** @param {Report} report */
function status({ end, to_act: actor, players }) {
  if (end) return endText(end);
  if (actor?.player === "engine") return t("thinking");
  const side = sideName(actor?.side);
  if (state.position.legal?.[0] === "pass") return t("play.must-pass", { side });
  return t(players.includes("engine") ? "play.your-turn" : "play.turn-of", { side });
}

/** What has just been decided, which the board does not show. @param {Report} report */
function news({ outcome, warning }) {
  const { position } = state;
  const steps = outcome.kind === "played" ? outcome.steps : [];
  const decisions =
    steps.some((step) => !pointsIn(step).length) &&
    t("play.just-now", { steps: steps.map(stepName).join(", ") });
  const declared = position.due && position.declared && t("due.declared", { count: position.declared });
  const danger =
    warning &&
    t(warning.moves === 1 ? "warning.finishes" : "warning.wins", {
      move: warning.move,
      side: sideName(position.sides.find((side) => side !== position.to_move)),
      moves: counted(warning.moves),
    });
  return [decisions, declared, danger].filter(Boolean).join(" ");
}

/** @param {PlayedGame} play @param {Due} due */
function decisions(play, due) {
  const toggleOffering = () => {
    play.isOffering = !play.isOffering;
    keep();
  };
  const mayChoose = due.offers > 0 && due.stone_at.length > 0;
  const buttons = [
    due.swap && button("play.swap", decide("swap")),
    due.defer && button("play.defer", decide("defer")),
    mayChoose && button("play.offer-ten", toggleOffering, { "aria-pressed": String(play.isOffering) }),
    ...numbers(1, due.declare ?? 0).map((number) =>
      h(
        "button",
        { type: "button", "data-key": `declare${number}`, onclick: decide(`declare:${number}`) },
        String(number),
      ),
    ),
  ];
  return buttons.some(Boolean) && h("div", { class: "row decisions", "data-key": "decisions" }, buttons);
}

function bothGames() {
  const level = recall("players")?.level || null;
  const isDosa = state.position.rule === "dosa";
  return row(
    button(isDosa ? "play.renju" : "play.dosa", () =>
      startGame({ board: USUAL_BOARDS[isDosa ? "renju" : "dosa"], level }),
    ),
    button("play.learn", () => beginLesson(0), { "data-key": "learn" }),
    button("play.new", askNewGame, { "data-key": "choose" }),
  );
}

function panel() {
  const { position, work } = state;
  const hasMoves = tree().children(0).length > 0 && work.task == null;
  return [
    position.race &&
      !position.end &&
      state.showsRace &&
      work.task == null &&
      card(
        "race",
        position.sides.map((side) => h("p", {}, raceText(position, side))),
      ),
    card(
      "game",
      faint([boardTitle(tree().header.board), openingName(position)].filter(Boolean).join(" · ")),
      h("p", {}, t(`about.${position.rule}`)),
      row(
        button("play.new", askNewGame, { class: "primary" }),
        button("play.learn", () => beginLesson(0)),
        button("file.recent", showRecent),
        hasMoves && button("file.save", save),
      ),
    ),
  ];
}

/** A position that is no game's, such as one of a file. @returns {View} */
function invitation() {
  const { position } = state;
  return {
    board: { move: (move) => order({ play: move }), type: (text) => order({ play: text }), canStep: true },
    now: [
      h("p", { class: "lead", role: "status" }, turnText(position)),
      !position.end && faint(t("play.invitation")),
      row(
        button("play.from-here", askPlayFromHere, { disabled: Boolean(position.end) }),
        button("play.new", askNewGame, { "data-key": "choose" }),
      ),
    ],
    panel: panel(),
  };
}

/** @returns {View} */
export function playView() {
  const { position, work } = state;
  const { play, task } = work;
  if (!play || gameNode() !== state.node) return invitation();
  const { report } = play;
  const isPersons = report.to_act?.player === "human";
  const due = isPersons ? position.due : null;
  const thinking = report.to_act?.player === "engine" ? enginesTurn(report) : null;
  const hinting =
    state.here.question === "hint"
      ? query("hint", "session", { state: report.state, command: "hint", time_ms: HINT_TIME })
      : null;
  const hint = hinting?.result?.outcome.kind === "hint" ? hinting.result.outcome : null;

  /** @param {string} point */
  const move = (point) => {
    const isOffer = due?.offers && (play.isOffering || hint?.steps.includes(`offer:${point}`));
    return order({ play: isOffer ? `offer:${point}` : point });
  };
  const retry = () => {
    forget("respond");
    redraw();
  };
  const actions = report.end
    ? [
        task == null && button("play.review", () => openTab("review"), { class: "primary" }),
        button("play.new", askNewGame, { "data-key": "choose" }),
      ]
    : [
        isPersons &&
          position.legal?.[0] === "pass" &&
          button("step.pass", decide("pass"), { class: "primary" }),
        task == null &&
          button("play.hint", () => set(state.here, { question: "hint" }), { disabled: !isPersons }),
        button("play.resign", resign, { disabled: !report.steps.length }),
      ];
  const isUntouched =
    !report.can_undo && !due && task == null && play.from.position.length === 1 && !report.clocks_ms;
  const hintedMoves = hint?.steps.filter((step) => pointsIn(step).length) ?? [];
  return {
    board: {
      move,
      type: (text) => order({ play: text }),
      isLocked: !isPersons,
      hidesRace: task != null,
      reach: play.isOffering ? null : due?.reach,
      marks: rings(hintedMoves),
    },
    now: [
      players(report),
      task != null && h("p", { class: "lead", "data-key": "task" }, task || t("task.plain")),
      h(
        "p",
        { role: "status", "data-key": "status" },
        h("span", { class: "lead" }, status(report)),
        due && ` · ${dueText(due, play.isOffering)}`,
      ),
      due && decisions(play, due),
      thinking?.error != null && [waiting(thinking), row(button("puzzle.retry", retry))],
      hinting && !hint && waiting(hinting),
      hint &&
        h(
          "p",
          { class: "good", role: "status" },
          `${hint.steps.map(stepName).join(", ")}: ${t(`hint.${hint.reason}`, { line: hint.line.join(" ") })}`,
        ),
      news(report) && h("p", { class: report.warning ? "bad" : "faint", "data-key": "news" }, news(report)),
      isUntouched && bothGames(),
      h(
        "div",
        { class: "row", "data-key": "actions" },
        actions,
        button("play.undo", () => order("undo"), { disabled: !report.can_undo }),
      ),
    ],
    panel: panel(),
  };
}
