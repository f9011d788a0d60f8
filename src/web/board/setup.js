// @ts-check
// The form that chooses a game, its rule and its board.

import { field, fill, h, select } from "./dom.js";
import { t } from "./texts.js";

const RULES = ["renju", "freestyle", "exact", "caro", "caro-exact"];
/** @type {Record<string, string>} */
const OPENING_RULES = { rif: "RIF", yamaguchi: "Yamaguchi", soosyrv8: "Soosõrv-8", taraguchi10: "Taraguchi-10", swap2: "Swap2" };

/** @param {number} first @param {number} last */
export const numbers = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => [first + at]);

/** The opening rules that fit a board, as a list's options. @param {Board} board */
export function openingRules({ size }) {
  const [width, height = width] = String(size).split("x").map(Number);
  const hasCentre = width === height && width % 2 === 1 && width >= 9;
  return [["none", t("setup.no-opening-rule")], ...Object.entries(OPENING_RULES).filter(([rule]) => hasCentre || rule === "swap2")];
}

/** @param {Board} board */
export function boardTitle({ game, rule, size, opening_rule: openingRule }) {
  const [width, height = width] = String(size).split("x");
  return [game === "dosa" ? "DOSA" : t(`rule.${rule ?? "renju"}`), `${width}×${height}`, OPENING_RULES[openingRule ?? ""]].filter(Boolean).join(" · ");
}

export class BoardForm {
  node = h("div", { class: "stack" });

  /** @param {Board} board What it starts with. @param {() => void} [onChange] */
  constructor({ game, rule, size, layout, opening_rule: openingRule }, onChange) {
    this.choice = { rule: game === "dosa" ? "dosa" : rule ?? "renju", size: parseInt(String(size)), layout: layout ?? "mirrored", openingRule: openingRule ?? "none" };
    this.onChange = onChange;
    this.draw();
  }

  /** @returns {Board} */
  get board() {
    const { rule, size, layout, openingRule } = this.choice;
    if (rule === "dosa") return { game: "dosa", size, layout };
    return { game: "renju", rule, size, opening_rule: openingRules({ game: "renju", size }).some(([name]) => name === openingRule) ? openingRule : "none" };
  }

  draw() {
    const { choice, board } = this;
    const isDosa = board.game === "dosa";
    const change = (/** @type {object} */ changed) => {
      Object.assign(choice, changed);
      this.draw();
      this.onChange?.();
    };
    const changeRule = (/** @type {string} */ rule) => change({ rule, size: rule === "dosa" ? 6 : isDosa ? 15 : choice.size });
    fill(this.node, [
      select("setup.game", [...RULES.map((rule) => [rule, t(`rule.${rule}`)]), ["dosa", "DOSA"]], choice.rule, changeRule),
      select("setup.size", (isDosa ? numbers(3, 20) : numbers(5, 22)).map(([side]) => [side, `${side}×${side}`]), choice.size, (size) => change({ size: Number(size) })),
      isDosa
        ? select("setup.layout", ["mirrored", "rotated"].map((name) => [name, t(`layout.${name}`)]), choice.layout, (layout) => change({ layout }))
        : select("setup.opening-rule", openingRules(board), board.opening_rule ?? "none", (openingRule) => change({ openingRule })),
    ].map(field));
  }
}
