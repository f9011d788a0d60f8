// @ts-check
// The board and its buttons, which every tab shares.

import { h, iconButton, row } from "./dom.js";
import { step } from "./edit.js";
import { request } from "./engine.js";
import { explain, isChanging, redraw, set, state } from "./state.js";
import { t } from "./texts.js";
import { foulText, otherSide, pointsIn, sideName, turnText } from "./words.js";
import { after, placeOf } from "./work.js";

/** @type {Record<string, string>} */
const FOUL_SIGNS = { "double three": "3·3", "double four": "4·4", overline: "6+" };
/** @type {Record<string, number>} */
const STEP_KEYS = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };
const STEP_ICONS = /** @type {const} */ (["first", "back", "forward", "last"]);

/** That of the tab that was drawn last. @type {BoardUse} */
let use = { move() {} };
/** @type {Position | null} */
let announced = null;
export const view = new BoardView({ pick, hover });
export const announcer = h("p", { class: "unseen", "aria-live": "polite" });

/** @param {string} caption */
export const say = (caption) => set(state.here, { caption });

/** @param {string[]} preview */
export const showLine = (preview) => set(state.here, { preview });

const fouls = () =>
  state.position.to_move === "black" && !state.position.end && !use.hidesFouls
    ? state.position.forbidden
    : [];

/** Where the DOSA stone in hand can go. */
function targets() {
  const moves = (state.position.legal ?? []).map(pointsIn);
  return moves.filter(([from]) => from === state.here.chosen).map(([, to]) => to);
}

/** Points out why `point` is forbidden, if it is. @param {string | null} point */
function explainFoul(point) {
  const foul = fouls().find((foul) => foul.point === point);
  if (foul) set(state.here, { chosen: point, caption: foulText(foul) });
  else if (fouls().some((foul) => foul.point === state.here.chosen))
    set(state.here, { chosen: null, caption: "" });
  return foul != null;
}

/** @param {string | null} point @param {boolean} byKeys */
function hover(point, byKeys) {
  if (!state.position) return;
  explainFoul(point);
  if (byKeys && point) {
    const stone = state.position.stones.find((stone) => stone.at === point);
    const marks = (view.scene.marks ?? [])
      .filter((mark) => mark.at === point)
      .map((mark) => mark.text ?? t("board.marked"));
    announcer.textContent = [
      point,
      stone ? `${sideName(stone.side)} ${stone.number ?? ""}` : t("board.empty"),
      ...marks,
    ].join(", ");
  } else if (use.lines) {
    const line = state.here.chosen ? null : use.lines.find((line) => pointsIn(line[0]).at(-1) === point);
    if (line || state.here.preview.length) showLine(line ?? []);
  }
}

/** Takes a DOSA stone in hand, or says why that cannot be done. @param {string} point */
function pickUp(point) {
  const { position, here } = state;
  const [stone, held] = [point, here.chosen].map((at) => position.stones.find((stone) => stone.at === at));
  const isOwn = stone?.side === position.to_move;
  set(here, { chosen: isOwn && stone !== held ? point : null, preview: [] });
  if (here.chosen) {
    say(t(targets().length ? "board.goes" : "board.stuck", { number: stone?.number ?? 0 }));
    announcer.textContent = targets().join(", ");
  } else if (held && !stone) say(t("board.too-far", { number: held.number ?? 0 }));
  else say(isOwn ? "" : t("board.own-stone"));
}

/** @param {string} point */
function pick(point) {
  const { position } = state;
  if (use.point?.(point) || isChanging() || use.isLocked || position.end) return;
  if (position.legal) {
    if (targets().includes(point)) use.move(`${state.here.chosen}-${point}`);
    else pickUp(point);
  } else if (position.stones.some((stone) => stone.at === point)) say(t("refusal.occupied", { point }));
  else if (position.must_foul || !explainFoul(point)) use.move(point);
}

/** The service reads the `text`, and its move is then picked as if by clicks. @param {string} text */
async function type(text) {
  if (use.type) return use.type(text);
  const before = state.position;
  try {
    const { moves, last } = await request("position", after(placeOf(), [text]));
    if (state.position !== before) return;
    if (!last || moves !== before.moves + 1) return say(t("board.one-move"));
    state.here.chosen = null;
    pointsIn(last).forEach(pick);
  } catch (error) {
    say(explain(error).text);
  }
}

/** @param {KeyboardEvent} event */
export function stepByKey(event) {
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  if (isTyping || event.altKey || event.ctrlKey || event.metaKey || !(event.key in STEP_KEYS) || !use.canStep)
    return;
  event.preventDefault();
  step(STEP_KEYS[event.key]);
}

export function controls() {
  /** @param {KeyboardEvent & { target: HTMLInputElement }} event */
  const onkeydown = ({ key, target }) => {
    if (key !== "Enter" || !target.value.trim()) return;
    type(target.value);
    target.value = "";
  };
  /** @param {"rotate" | "mirror"} turn */
  const turnButton = (turn) =>
    iconButton(turn, () => {
      view[turn]();
      redraw();
    });
  const { showsNumbers, showsRace } = state;
  const toggle = state.position.race
    ? iconButton("race", () => set(state, { showsRace: !showsRace }), { "aria-pressed": String(showsRace) })
    : iconButton("numbers", () => set(state, { showsNumbers: !showsNumbers }), {
        "aria-pressed": String(showsNumbers),
      });
  return [
    row(
      use.canStep &&
        Object.values(STEP_KEYS).map((count, at) => iconButton(STEP_ICONS[at], () => step(count))),
    ),
    h("input", {
      class: "unseen",
      size: 8,
      "data-key": "typed",
      "aria-label": t("board.type"),
      placeholder: t("board.type"),
      onkeydown,
    }),
    row(turnButton("rotate"), turnButton("mirror"), toggle),
  ];
}

/** The lines that DOSA's sides are building, and the stones in their way. @param {number} size */
function raceOnBoard(size) {
  const { race, end } = state.position;
  const lines = race && state.showsRace && !use.hidesRace && !end ? Object.entries(race) : [];
  /** @type {Lane[]} */
  const lanes = [];
  /** @type {Mark[]} */
  const blockers = [];
  for (const [side, line] of lines) {
    if (!line) continue;
    const ends =
      "row" in line
        ? [`a${line.row}`, `${String.fromCharCode(96 + size)}${line.row}`]
        : [`${line.column}1`, `${line.column}${size}`];
    lanes.push({ side, ends });
    for (const { cell } of line.blockers) blockers.push({ at: cell, kind: "blocker", text: "×" });
  }
  return { lanes, blockers };
}

/** @returns {Mark[]} */
function ownMarks() {
  const { position, here } = state;
  const inHand = position.legal && here.chosen;
  return [
    ...fouls().map(({ point, foul }) => ({ at: point, kind: "foul", text: FOUL_SIGNS[foul] })),
    ...(position.offered ?? []).map((at, place) => ({
      at,
      kind: "offer",
      text: `5${String.fromCharCode(97 + place)}`,
    })),
    ...(inHand ? [{ at: inHand, kind: "chosen" }, ...targets().map((at) => ({ at, kind: "target" }))] : []),
  ];
}

/** @param {BoardUse} wanted */
export function drawBoard(wanted) {
  use = wanted;
  const { position } = state;
  const { preview, chosen } = state.here;
  if (position !== announced)
    announcer.textContent = [position.last, turnText(position)].filter(Boolean).join(". ");
  announced = position;

  const [width, height] = position.size.split("x").map(Number);
  const cells = position.rule === "dosa";
  const sides = [position.to_move, otherSide(position, position.to_move)];
  const imagined = preview.map((name, at) => ({ name, side: sides[at % 2], number: at + 1, imagined: true }));
  const { lanes, blockers } = raceOnBoard(width);
  const listed = position.sides.map((side) => {
    const names = position.stones
      .filter((stone) => stone.side === side)
      .map((stone) => (cells ? `${stone.number} ${stone.at}` : stone.at));
    return `${sideName(side)}: ${names.join(", ") || "–"}`;
  });
  const hasGhost = !cells && !use.isLocked && !position.end;
  /** @type {Scene} */
  const scene = {
    width,
    height,
    cells,
    // DOSA's stones move again and again, so a line is shown as numbered trails.
    stones: cells ? position.stones : BoardView.after(position.stones, imagined),
    trails: cells ? imagined : [],
    marks: preview.length ? [] : [...blockers, ...(use.marks ?? []), ...ownMarks()],
    lanes: preview.length ? [] : lanes,
    rows: fouls().find((foul) => foul.point === chosen)?.lines ?? position.winning,
    ghost: hasGhost ? (use.ghost === undefined ? position.to_move : use.ghost) : null,
    last: cells && preview.length ? null : position.last,
    reach: use.reach,
    label: [t("board.label"), ...listed].join(". "),
  };
  if (view.numbers === state.showsNumbers && JSON.stringify(scene) === JSON.stringify(view.scene)) return;
  view.numbers = state.showsNumbers;
  view.draw(scene);
}
