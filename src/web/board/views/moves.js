// @ts-check
// The card with the moves. It shows one line and its forks, so its cost does not grow with the tree.

import { button, card, h, smallRow } from "../dom.js";
import { canRestore, go, promote, remove, restore, setComment } from "../edit.js";
import { state } from "../state.js";
import { t } from "../texts.js";
import { ROOT } from "../tree.js";
import { isSetUp, moveIn, stepName } from "../words.js";
import { tree } from "../work.js";

const FORKS_SHOWN = 6;

/** @param {string} steps */
const nameOf = (steps) =>
  steps ? (isSetUp(steps) ? t("step.setup") : stepName(moveIn(steps) ?? steps)) : "–";

/** The labels and the next moves of the present node. @returns {Mark[]} */
export function treeMarks() {
  const children = tree().children(state.node);
  const moves =
    children.length > 1 && !state.position.legal
      ? children.map((child) => moveIn(tree().at(child).steps))
      : [];
  const forks = moves.flatMap((at) => (at && at !== "pass" ? [{ at, kind: "next" }] : []));
  return [
    ...forks,
    ...tree()
      .at(state.node)
      .labels.map(([at, text]) => ({ at, kind: "label", text })),
  ];
}

/** @param {number} node @param {string} text @param {boolean} isOther */
function link(node, text, isOther) {
  const attributes = {
    type: "button",
    class: isOther && "other",
    title: isOther && t("moves.variation"),
    "aria-current": String(node === state.node && !isOther),
    onclick: () => go(node),
  };
  return h("button", attributes, text, tree().at(node).comment && "*");
}

function links() {
  const shown = tree();
  /** @type {HTMLElement[]} */
  const parts = [link(ROOT, t("moves.start"), false)];
  let number = 0;
  for (const node of shown.path(shown.lineEnd(state.node)).slice(1)) {
    const { steps, parent } = shown.at(node);
    const others = shown.children(parent ?? ROOT).filter((other) => other !== node);
    const listed = parent === state.node ? others : others.slice(0, FORKS_SHOWN);
    parts.push(link(node, `${moveIn(steps) ? `${++number}. ` : ""}${nameOf(steps)}`, false));
    parts.push(...listed.map((other) => link(other, nameOf(shown.at(other).steps), true)));
    if (others.length > listed.length)
      parts.push(link(parent ?? ROOT, `+${others.length - listed.length}`, true));
    if (node === shown.edits.end && shown.children(node).length)
      parts.push(h("span", { class: "faint" }, t("moves.analysis")));
  }
  return parts;
}

export function movesCard() {
  const isInGame = tree().path(tree().gameEnd).includes(state.node);
  const label = t("moves.comment");
  const attributes = {
    rows: 2,
    "data-key": "comment",
    "aria-label": label,
    placeholder: label,
    oninput: (/** @type {any} */ event) => setComment(event.target.value),
  };
  return card(
    "moves",
    smallRow(
      h("h2", {}, t("moves.title")),
      button("moves.promote", promote, { disabled: isInGame }),
      button("moves.delete", remove, { disabled: state.node === ROOT }),
    ),
    canRestore() && smallRow(button("moves.restore", restore)),
    h("div", { class: "moves", role: "group", "aria-label": t("moves.title") }, links()),
    h("textarea", attributes, tree().at(state.node).comment),
  );
}

/** @type {Position | null} */
let scrolledFor = null;

/** Brings a new position's move into view, once the card is on the page. */
export function scrollToMove() {
  const current = document.querySelector('.moves [aria-current="true"]');
  if (!(current instanceof HTMLElement) || !current.parentElement || scrolledFor === state.position) return;
  scrolledFor = state.position;
  current.parentElement.scrollTop = current.offsetTop - current.parentElement.clientHeight / 2;
}
