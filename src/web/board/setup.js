// @ts-check
// The dialogues that choose a board, an opponent and a clock.

import { ask } from "./dialog.js";
import { field, h, numbers, patch, select } from "./dom.js";
import { about, request } from "./engine.js";
import { beginGame, playFromHere } from "./session.js";
import { act, complain, state } from "./state.js";
import { recall, remember } from "./storage.js";
import { enter } from "./tabs.js";
import { t } from "./texts.js";
import { Tree } from "./tree.js";
import { openingRuleName, sideName } from "./words.js";
import { actInTree, begin, newWork, tree } from "./work.js";

/** @import { NewGame } from "./session.js" */

const CLOCKS = ["3+2", "5+3", "10+5", "30+10"];
const LEVELS = 10;
/** @type {Record<string, Board>} */
export const USUAL_BOARDS = {
  renju: { game: "renju", rule: "renju", size: 15 },
  dosa: { game: "dosa", size: 6 },
};

export const ruleOptions = () => about.boards.rules.map((rule) => [rule, t(`rule.${rule}`)]);

/** @param {[number, number]} sizes The least and the most. */
export const sizeOptions = ([least, most]) => numbers(least, most).map((side) => [side, `${side}×${side}`]);

/** @param {Position} position */
export const openingRuleOptions = (position) =>
  [...new Set(["none", ...position.opening_rules])].map((rule) => [rule, openingRuleName(rule)]);

/** Fields that start with the present board. `onChange` gets each board's first position. @param {(position: Position) => void} [onChange] */
function boardForm(onChange) {
  const { game, rule, layout, opening_rule: openingRule } = tree().header.board;
  const size = parseInt(state.position.size);
  /** @type {Board} */
  const first =
    game === "dosa"
      ? { game, size, layout }
      : { game: "renju", rule: rule ?? "renju", size, opening_rule: openingRule };
  const form = { node: h("div", { class: "stack" }), board: first, ready: Promise.resolve() };

  /** @param {Board} board */
  async function draw(board) {
    const position = await request("position", { ...board, opening_rule: null });
    if (board !== form.board) return;
    const isDosa = board.game === "dosa";
    if (!position.opening_rules.includes(board.opening_rule ?? ""))
      board.opening_rule = isDosa ? null : "none";
    /** @param {string} rule */
    const changeRule = (rule) =>
      take(rule === "dosa" ? { ...USUAL_BOARDS.dosa } : { ...(isDosa ? USUAL_BOARDS.renju : board), rule });
    const layouts = about.boards.layouts.map((name) => [name, t(`layout.${name}`)]);
    const fields = [
      select("setup.game", [...ruleOptions(), ["dosa", "DOSA"]], position.rule, changeRule),
      select(
        "setup.size",
        sizeOptions(isDosa ? about.boards.dosa_sizes : about.boards.renju_sizes),
        parseInt(position.size),
        (size) => take({ ...form.board, size: Number(size) }),
      ),
      isDosa
        ? select("setup.layout", layouts, board.layout ?? "", (layout) => take({ ...form.board, layout }))
        : select("setup.opening-rule", openingRuleOptions(position), board.opening_rule ?? "none", (rule) =>
            take({ ...form.board, opening_rule: rule }),
          ),
    ];
    patch(form.node, fields.map(field));
    onChange?.(position);
  }

  /** @param {Board} board */
  function take(board) {
    form.board = board;
    form.ready = draw(board).catch(complain);
  }
  take(first);
  return form;
}

/** Fields that start with the last game's choices. */
function playersForm() {
  const { level = 3, clock = "" } = recall("players") ?? {};
  const levelName = (/** @type {number} */ level) =>
    t(level === 1 ? "play.easiest" : level === LEVELS ? "play.strongest" : "play.level", { level });
  const clockName = (/** @type {string} */ both) =>
    t("play.clock-time", { minutes: parseInt(both), seconds: both.split("+")[1] });
  const opponent = select(
    "play.opponent",
    [...numbers(1, LEVELS).map((level) => [level, levelName(level)]), [0, t("play.person")]],
    level,
  );
  const colour = select("play.colour", [], "");
  const clocks = select(
    "play.clock",
    [["", t("play.no-clock")], ...CLOCKS.map((both) => [both, clockName(both)])],
    clock,
  );
  return {
    nodes: [opponent, colour, clocks].map(field),
    /** @param {Position} position @param {string} chosen */
    offerSides(position, chosen) {
      const options = [...position.sides.map((side) => [side, sideName(side)]), ["lot", t("play.by-lot")]];
      const kept = options.some(([value]) => value === colour.value) ? colour.value : chosen;
      colour.replaceChildren(...select("play.colour", options, kept).children);
      colour.value = kept;
    },
    /** @returns {NewGame} */
    choices() {
      const level = Number(opponent.value);
      const [minutes, seconds] = clocks.value.split("+").map(Number);
      remember("players", { level, clock: clocks.value });
      return {
        ...(level ? { level, color: colour.value } : { two_players: true }),
        ...(clocks.value && { clock: { base_ms: 60_000 * minutes, increment_ms: 1000 * seconds } }),
      };
    },
  };
}

export async function askNewGame() {
  const players = playersForm();
  const form = boardForm((position) => players.offerSides(position, position.sides[0]));
  await form.ready;
  if (!(await ask(t("play.new"), [form.node, players.nodes], "start"))) return;
  await form.ready;
  await startGame({ board: form.board, ...players.choices() });
}

/** @param {NewGame} options */
export function startGame(options) {
  scrollTo(0, 0);
  return act(async () => {
    await beginGame(options);
    await enter("play");
  });
}

export async function askPlayFromHere() {
  const { position } = state;
  const players = playersForm();
  players.offerSides(position, position.due?.player ?? position.to_move);
  if (!(await ask(t("play.from-here"), players.nodes, "start"))) return;
  scrollTo(0, 0);
  await actInTree(async () => {
    await playFromHere(players.choices());
    await enter("play");
  });
}

export async function askNewBoard() {
  const form = boardForm();
  await form.ready;
  if (!(await ask(t("file.new"), form.node, "start"))) return;
  await form.ready;
  await act(() => begin(newWork(Tree.blank(form.board))));
}
