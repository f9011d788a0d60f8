// @ts-check
// The service's names and figures in the user's language.

import { counted, t } from "./texts.js";

/** @type {Record<string, string>} */
const OPENING_RULES = {
  rif: "RIF",
  yamaguchi: "Yamaguchi",
  soosyrv8: "Soosõrv-8",
  taraguchi10: "Taraguchi-10",
  swap2: "Swap2",
};
const DECISIONS = ["swap", "stay", "defer", "declare", "offer", "pass"];

/** The move among a node's steps, if it has one. @param {string} steps */
export const moveIn = (steps) => steps.split(" ").find((word) => /^([a-z]\d+(-[a-z]\d+)?|pass)$/.test(word));

/** @param {string} steps */
export const isSetUp = (steps) => steps.split(" ").every((word) => /^(black|white|empty|turn):/.test(word));

/** The points that a step names. The last is where its stone ends. @param {string} step @returns {string[]} */
export const pointsIn = (step) => step.match(/[a-z]\d+/g) ?? [];

/** @param {string} step */
export function stepName(step) {
  const [word, value] = step.split(":");
  return DECISIONS.includes(word) ? t(`step.${word}`, { value }) : step;
}

/** @param {string | null | undefined} side */
export const sideName = (side) => t(`side.${side}`);

/** @param {Position} position @param {string} side */
export const otherSide = ({ sides }, side) => sides[1 - sides.indexOf(side)];

/** @param {number} chance */
export const percent = (chance) =>
  new Intl.NumberFormat(document.documentElement.lang, { style: "percent" }).format(chance);

/** @param {{ cause?: string | null, winner: string | null }} end */
export function endText({ cause, winner }) {
  const side = sideName(winner);
  if (!cause || cause === "unstated") return t(winner ? "end.won-plain" : "end.drawn-plain", { side });
  return t(winner ? "end.won" : "end.drawn", { side, cause: t(`cause.${cause}`) });
}

/** @param {Position} position */
export const turnText = (position) =>
  position.end ? endText(position.end) : t("turn.side", { side: sideName(position.to_move) });

/** @param {Position["forbidden"][number]} forbidden */
export function foulText({ point, foul, lines }) {
  return t("board.forbidden", {
    point,
    foul: t(`cause.${foul.replace(" ", "-")}`),
    lines: lines.map((line) => line.join(" ")).join("; "),
  });
}

/** A win chance, or a forced result in moves. DOSA's scores are no chances. @param {Position} position @param {ScoredLine} scored */
export function scoreText(position, { chance, score, win_in: win, loss_in: loss }) {
  if (win != null) return t("score.win", { moves: Math.ceil(win / 2) });
  if (loss != null) return t("score.loss", { moves: Math.ceil(loss / 2) });
  return position.rule === "dosa" ? `${score > 0 ? "+" : ""}${score}` : percent(chance);
}

/** @param {{ row?: number, column?: string }} line */
export const lineName = ({ row, column = "" }) =>
  row ? t("line.row", { row }) : t("line.column", { column });

/** The line that a DOSA side is building, and what blocks it. @param {Position} position @param {string} side */
export function raceText(position, side) {
  const line = position.race?.[/** @type {"red" | "white"} */ (side)];
  if (!line) return t("line.none", { side: sideName(side) });
  const stones = line.blockers
    .map(({ stone, cell }) => t("line.blocker", { number: stone, cell }))
    .join(", ");
  const blocked = stones
    ? t("line.blocked", { side: sideName(otherSide(position, side)), stones })
    : t("line.free");
  return `${t("line.needs", { side: sideName(side), line: lineName(line), moves: counted(line.moves) })} ${blocked}`;
}

/** @param {string} rule */
export const openingRuleName = (rule) => OPENING_RULES[rule] ?? t("setup.no-opening-rule");

/** @param {Position} position */
export const openingName = ({ opening }) => opening && `${opening.code} ${t(`opening.${opening.code}`)}`;

/** @param {Board} board */
export function boardTitle({ game, rule, size, opening_rule: openingRule }) {
  const [width, height = width] = String(size).split("x");
  const name = game === "dosa" ? "DOSA" : t(`rule.${rule ?? "renju"}`);
  return [name, size && `${width}×${height}`, OPENING_RULES[openingRule ?? ""]].filter(Boolean).join(" · ");
}
