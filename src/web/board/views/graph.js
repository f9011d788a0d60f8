// @ts-check
// A review's graph: black's win chance, or the moves that each of DOSA's lines still needs.

import { faint, h } from "../dom.js";
import { state } from "../state.js";
import { t } from "../texts.js";
import { percent } from "../words.js";

const [WIDTH, HEIGHT] = [400, 150];
const [LEFT, RIGHT, TOP, BOTTOM] = [38, 390, 8, 130];

/**
 * @param {Result<"review">["moves"]} moves
 * @param {number[]} faults The numbers of the moves that get a dot.
 * @param {number} cursor The number of the present move.
 * @param {(number: number) => unknown} onPick
 */
export function graph(moves, faults, cursor, onPick) {
  const { shape } = BoardView;
  const { sides } = state.position;
  const isRace = Boolean(moves[0].race);
  const chances = moves.map(({ side, chance }) => (side === sides[0] ? chance : 1 - chance));
  const series = isRace ? [0, 1].map((side) => moves.map((judged) => judged.race?.[side] ?? 0)) : [chances];
  const most = isRace ? 2 * Math.ceil(Math.max(2, ...series.flat()) / 2) : 1;
  const x = (/** @type {number} */ number) => LEFT + ((RIGHT - LEFT) * number) / moves.length;
  const y = (/** @type {number} */ value) => BOTTOM - ((BOTTOM - TOP) * value) / most;

  const levels = [0, most / 2, most].flatMap((level) => [
    shape("line", { class: "axis", x1: LEFT, x2: RIGHT, y1: y(level), y2: y(level) }),
    shape(
      "text",
      { x: LEFT - 5, y: y(level) + 4, "text-anchor": "end" },
      isRace ? String(level) : percent(level),
    ),
  ]);
  const quarters = [...new Set([1, 2, 3, 4].map((part) => Math.ceil((moves.length * part) / 4)))];
  const ticks = quarters.map((number) =>
    shape("text", { x: x(number), y: HEIGHT - 4, "text-anchor": "middle" }, String(number)),
  );
  const curves = series.map((values, side) =>
    shape("polyline", {
      class: sides[side],
      points: values.map((value, at) => `${x(at + 1)},${y(value)}`).join(" "),
    }),
  );
  const dots = faults.map((number) => {
    const own = series[isRace ? sides.indexOf(moves[number - 1].side) : 0];
    return shape("circle", { cx: x(number), cy: y(own[number - 1]), r: 4 });
  });
  const title = t(isRace ? "review.race" : "review.chances");
  const line = shape("line", { class: "cursor", x1: x(cursor), x2: x(cursor), y1: TOP, y2: BOTTOM });
  const picture = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    ...levels,
    ...ticks,
    ...curves,
    ...dots,
    line,
  );
  /** @param {MouseEvent & { currentTarget: Element }} event */
  const onclick = ({ currentTarget, clientX }) => {
    const box = currentTarget.getBoundingClientRect();
    const number = Math.round(
      (moves.length * (((clientX - box.left) * WIDTH) / box.width - LEFT)) / (RIGHT - LEFT),
    );
    onPick(Math.max(0, Math.min(moves.length, number)));
  };
  return [faint(title), h("div", { class: "graph", "data-key": "graph", onclick }, picture)];
}
