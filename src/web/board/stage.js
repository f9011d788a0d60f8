// @ts-check
// The board with its buttons, which every tab uses in turn.

import { complain, fill, h, iconButton, row } from "./dom.js";
import { t } from "./texts.js";

/**
 * @typedef {object} Handlers
 * @property {(move: string) => unknown} move A whole move has been picked, legal as far as the board knows.
 * @property {(point: string) => boolean} [point] Sees each point first, and tells whether it has used it.
 * @property {(point: string | null) => void} [hover]
 * @property {(steps: number) => void} [step] Goes forward or back.
 *
 * @typedef {{ marks?: Mark[], isLocked?: boolean, reach?: number | null, ghost?: string | null }} Extras
 */

/** @type {Record<string, string>} */
const FOUL_SIGNS = { "double three": "3·3", "double four": "4·4", overline: "6+" };
/** @type {Record<string, number>} */
const STEP_KEYS = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };

/** @param {Position} position */
export const sidesOf = (position) => (position.rule === "dosa" ? ["red", "white"] : ["black", "white"]);

/** @param {Position} position @param {string} side */
export const otherSide = (position, side) => sidesOf(position)[1 - sidesOf(position).indexOf(side)];

/** @param {string} foul */
const foulName = (foul) => t(`cause.${foul.replace(" ", "-")}`);

/** @param {{ cause: string, winner: string | null }} end */
export const endText = ({ cause, winner }) => t(winner ? "end.won" : "end.drawn", { side: t(`side.${winner}`), cause: t(`cause.${cause}`) });

/** @param {Position} position */
export const turnText = (position) => (position.end ? endText(position.end) : t("turn.side", { side: t(`side.${position.to_move}`) }));

/** The stones of the row that has won. @param {Position} position */
function winningRow({ end, stones, last, rule }) {
  const own = stones.filter((stone) => stone.side === end?.winner).map((stone) => stone.at);
  if (end?.cause === "line") return [own];
  if (end?.cause !== "five" || !last || rule === "dosa") return [];
  const run = (/** @type {number} */ dx, /** @type {number} */ dy, at = last) => {
    const points = [];
    for (; own.includes(at); at = `${String.fromCharCode(at.charCodeAt(0) + dx)}${Number(at.slice(1)) + dy}`) points.push(at);
    return points;
  };
  return [[1, 0], [0, 1], [1, 1], [1, -1]].map(([dx, dy]) => [...run(dx, dy).reverse(), ...run(-dx, -dy).slice(1)]).filter((points) => points.length >= 5);
}

class Stage {
  view = new BoardView({ pick: (point) => this.pick(point), hover: (point, byKeys) => this.hover(point, byKeys) });
  caption = h("p", { class: "caption faint", role: "status" });
  controls = row();
  announcer = h("p", { class: "unseen", "aria-live": "polite" });
  node = h("div", { class: "stage" }, this.view.node, this.controls, this.caption, this.announcer);
  /** @type {Handlers} */
  handlers = { move: () => {} };
  /** @type {Position | null} */
  position = null;
  /** @type {Extras} */
  extras = {};
  /** The DOSA stone that is in hand, or the forbidden point that is being explained. @type {string | null} */
  chosen = null;
  /** @type {string[]} */
  line = [];

  constructor() {
    document.addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
      if (isTyping || event.altKey || event.ctrlKey || event.metaKey || !(event.key in STEP_KEYS) || !this.handlers.step) return;
      event.preventDefault();
      this.handlers.step(STEP_KEYS[event.key]);
    });
  }

  /** @param {Handlers} handlers */
  take(handlers) {
    this.handlers = handlers;
    const { view } = this;
    const icons = /** @type {const} */ (["first", "back", "forward", "last"]);
    const steps = Object.values(STEP_KEYS).map((count, at) => iconButton(icons[at], () => handlers.step?.(count)));
    const numbers = iconButton("numbers", () => {
      view.numbers = !view.numbers;
      numbers.ariaPressed = String(view.numbers);
      this.draw();
    });
    numbers.ariaPressed = String(view.numbers);
    const typed = h("input", { class: "unseen", size: 8, "data-key": "typed", "aria-label": t("board.type"), placeholder: t("board.type") });
    typed.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      this.type(typed.value.toLowerCase().match(/[a-z]\d+/g) ?? []);
      typed.value = "";
    });
    fill(this.controls, row(handlers.step && steps), typed, row(iconButton("rotate", () => view.rotate()), iconButton("mirror", () => view.mirror()), numbers));
  }

  /** @param {string[]} points */
  type(points) {
    const { width, height } = this.view.scene;
    const isOnBoard = (/** @type {string} */ point) => point.charCodeAt(0) - 97 < width && Number(point.slice(1)) >= 1 && Number(point.slice(1)) <= height;
    if (points.length && points.every(isOnBoard)) points.forEach((point) => this.pick(point));
    else this.say(t("board.no-point"));
  }

  /** @param {Position} position @param {Extras} [extras] */
  show(position, extras = {}) {
    if (position !== this.position) {
      this.chosen = null;
      this.line = [];
      this.say("");
      this.announcer.textContent = [position.last, turnText(position)].filter(Boolean).join(". ");
    }
    this.position = position;
    this.extras = extras;
    this.draw();
  }

  /** Shows the moves of a `line` as faint stones. @param {string[]} line */
  preview(line) {
    this.line = line;
    this.draw();
  }

  /** On a phone the panel lies below the board, and may have pushed it off the screen. */
  reveal() {
    this.view.node.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} text */
  say(text) {
    this.caption.textContent = text;
  }

  targets() {
    return (this.position?.legal ?? []).filter((move) => move.startsWith(`${this.chosen}-`)).map((move) => move.split("-")[1]);
  }

  draw() {
    const { position, line, chosen, extras } = this;
    if (!position) return;
    const [width, height] = position.size.split("x").map(Number);
    const cells = position.rule === "dosa";
    const sides = [position.to_move, otherSide(position, position.to_move)];
    const stones = BoardView.after(position.stones, line.map((name, at) => ({ name, side: sides[at % 2], number: at + 1, imagined: true })));
    const fouls = position.to_move === "black" && !position.end ? position.forbidden : [];
    const marks = line.length ? [] : [
      ...fouls.map(({ point, foul }) => ({ at: point, kind: "foul", text: FOUL_SIGNS[foul] })),
      ...(position.offered ?? []).map((at, place) => ({ at, kind: "offer", text: `5${String.fromCharCode(97 + place)}` })),
      ...cells && chosen ? [{ at: chosen, kind: "chosen" }, ...this.targets().map((at) => ({ at, kind: "target" }))] : extras.marks ?? [],
    ];
    const rows = fouls.find((foul) => foul.point === chosen)?.lines ?? winningRow(position);
    const listed = sidesOf(position).map((side) => {
      const names = position.stones.filter((stone) => stone.side === side).map((stone) => (cells ? `${stone.number} ${stone.at}` : stone.at));
      return `${t(`side.${side}`)}: ${names.join(", ") || "–"}`;
    });
    const ghost = cells || extras.isLocked || position.end ? null : extras.ghost === undefined ? position.to_move : extras.ghost;
    const last = cells && line.length ? line.at(-1) : position.last;
    this.view.draw({ width, height, cells, stones, marks, rows, ghost, last, reach: extras.reach, label: [t("board.label"), ...listed].join(". ") });
  }

  /** Points out why `point` is forbidden, if it is. @param {string | null} point */
  explainFoul(point) {
    const foul = this.position?.to_move === "black" ? this.position.forbidden.find((foul) => foul.point === point) : undefined;
    if (this.position?.rule === "dosa" || (!foul && !this.chosen)) return false;
    this.chosen = foul ? point : null;
    this.say(foul ? t("board.forbidden", { point: foul.point, foul: foulName(foul.foul), lines: foul.lines.map((line) => line.join(" ")).join("; ") }) : "");
    this.draw();
    return Boolean(foul);
  }

  /** @param {string | null} point @param {boolean} byKeys */
  hover(point, byKeys) {
    if (point && byKeys) {
      const stone = this.position?.stones.find((stone) => stone.at === point);
      const marks = this.view.scene.marks?.filter((mark) => mark.at === point).map((mark) => mark.text ?? t("board.marked")) ?? [];
      this.announcer.textContent = [point, stone ? `${t(`side.${stone.side}`)} ${stone.number ?? ""}` : t("board.empty"), ...marks].join(", ");
    }
    this.explainFoul(point);
    if (!byKeys) this.handlers.hover?.(point);
  }

  /** @param {string} point */
  pick(point) {
    const { position } = this;
    if (!position || this.handlers.point?.(point) || this.extras.isLocked || position.end) return;
    const stone = position.stones.find((stone) => stone.at === point);
    const move = (/** @type {string} */ name) => Promise.resolve(this.handlers.move(name)).catch(complain);
    if (position.rule !== "dosa") {
      // Black who has only forbidden points left must still move.
      const isCornered = position.stones.length + position.forbidden.length === this.view.scene.width * this.view.scene.height;
      if (!stone && (isCornered || !this.explainFoul(point))) move(point);
    } else if (this.targets().includes(point)) {
      move(`${this.chosen}-${point}`);
    } else {
      const held = position.stones.find((stone) => stone.at === this.chosen);
      this.chosen = stone?.side === position.to_move && point !== this.chosen ? point : null;
      this.line = [];
      if (this.chosen) this.say(t(this.targets().length ? "board.goes" : "board.stuck", { number: stone?.number ?? 0 }));
      else this.say(held && !stone ? t("board.too-far", { number: held.number ?? 0 }) : t("board.own-stone"));
      if (this.chosen) this.announcer.textContent = this.targets().join(", ");
      this.draw();
    }
  }
}

export const stage = new Stage();
