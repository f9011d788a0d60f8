// @ts-check
// The card with the study's moves. It shows one line and its forks, so its cost does not grow with the tree.

import { button, card, fill, h, smallRow } from "./dom.js";
import { study } from "./study.js";
import { t } from "./texts.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */

const FORKS_SHOWN = 6;

/** A step of a game, in words. @param {string} step */
export function stepName(step) {
  const [word, value] = step.split(":");
  return ["swap", "stay", "defer", "declare", "offer", "pass"].includes(word) ? t(`step.${word}`, { value }) : step;
}

/** @param {TreeNode} node */
const nameOf = (node) => (node.move ? stepName(node.move) : /^(black|white|empty|turn):|^$/.test(node.steps) ? t("step.setup") : stepName(node.steps));

/** The labels and the next moves of the present node. @returns {Mark[]} */
export function studyMarks() {
  const { labels, children } = study.node;
  const forks = children.length > 1 && study.board.game !== "dosa" ? children.flatMap(({ move }) => (move && move !== "pass" ? [move] : [])) : [];
  return [...forks.map((at) => ({ at, kind: "next" })), ...labels.map(([at, text]) => ({ at, kind: "label", text }))];
}

export class Variations {
  moves = h("div", { class: "moves", role: "group", "aria-label": t("moves.title") });
  tools = smallRow();
  comment = h("textarea", { rows: 2, maxlength: 50_000, "data-key": "comment", "aria-label": t("moves.comment"), placeholder: t("moves.comment") });
  node = card(this.tools, this.moves, this.comment);

  constructor() {
    this.comment.addEventListener("input", () => {
      study.node.comment = this.comment.value;
      study.mark();
    });
  }

  draw() {
    const current = study.node;
    /** @param {TreeNode} node @param {string} text @param {string} key */
    const link = (node, text, key, isOther = false) => h("button", {
      type: "button", class: isOther && "other", "data-key": key, "aria-current": String(node === current),
      title: isOther && t("moves.variation"), onclick: () => study.go(node),
    }, text, node.comment && "*");
    let number = 0;
    const parts = current.line().flatMap((node, depth) => {
      if (!node.parent) return [link(node, t("moves.start"), "0")];
      const others = node.parent.children.filter((other) => other !== node);
      const shown = node.parent === current ? others : others.slice(0, FORKS_SHOWN);
      const own = link(node, `${node.move ? `${++number}. ` : ""}${nameOf(node)}`, `${depth}`);
      const rest = others.length > shown.length && link(node.parent, `+${others.length - shown.length}`, `${depth}+`, true);
      return [own, ...shown.map((other, at) => link(other, nameOf(other), `${depth}.${at}`, true)), rest];
    });
    fill(this.moves, parts);
    const here = this.moves.querySelector('[aria-current="true"]');
    if (here instanceof HTMLElement) this.moves.scrollTop = here.offsetTop - this.moves.clientHeight / 2;
    const isMain = current.path().every((node) => !node.parent || node.parent.children[0] === node);
    fill(this.tools, h("h2", {}, t("moves.title")),
      button("moves.promote", () => study.promote(), { disabled: isMain }), button("moves.delete", () => study.remove(), { disabled: !current.parent }));
    this.comment.value = current.comment;
  }
}
