// @ts-check
// Analyse's questions about one position: its defences, and its balanced moves.

import { button, faint, h, smallRow } from "../dom.js";
import { query } from "../queries.js";
import { set, state } from "../state.js";
import { t } from "../texts.js";
import { percent, sideName } from "../words.js";
import { placeOf } from "../work.js";
import { lineMarks, lineRow, list, previewRow, waiting } from "./lines.js";

const DEFENCES_TIME = 8000;
const BALANCE_TIME = 3000;
const DEFENCES_LISTED = 40;

/** @typedef {{ answer: Child, marks: Mark[], isBusy: boolean }} Shown */

/** @returns {Shown} */
function defences() {
  const asked = query("defences", "defences", { ...placeOf(), time_ms: DEFENCES_TIME });
  if (!asked.result) return { answer: waiting(asked), marks: [], isBusy: asked.isBusy };
  const { threat = [], defences: all = [] } = asked.result;
  const [holding, losing, unknown] = ["holding", "losing", "unknown"].map((status) =>
    all.filter((reply) => reply.status === status),
  );
  const fewer = holding.length <= losing.length ? holding : losing;
  const rows = fewer.slice(0, DEFENCES_LISTED).map(({ move, status, line }) => {
    const verdict = h(
      "span",
      { class: status === "holding" ? "good" : "bad" },
      [t(`defence.${status}`), ...line].join(" "),
    );
    return previewRow([move, ...line], `defence${move}`, [h("b", {}, move), verdict]);
  });
  const marked = state.position.legal || !losing.length ? [] : all;
  return {
    answer: [
      h("p", {}, threat.length ? t("defence.threat", { line: threat.join(" ") }) : t("defence.no-threat")),
      faint(t("defence.counts", { holding: holding.length, losing: losing.length, unknown: unknown.length })),
      list(rows),
    ],
    marks: marked.map(({ move, status }) => ({
      at: move,
      kind: status,
      text: status === "holding" ? "✓" : "?",
    })),
    isBusy: false,
  };
}

/** @param {number} moves @returns {Shown} */
function balance(moves) {
  const chance = state.analysis.chance / 100;
  const asked = query("balance", "balance", { ...placeOf(), moves, chance, lines: 5, time_ms: BALANCE_TIME });
  if (!asked.result) return { answer: waiting(asked), marks: [], isBusy: asked.isBusy };
  const ways = asked.result.balance ?? [];
  return {
    answer: [
      faint(t("tools.balanced", { chance: percent(chance), side: sideName(state.position.to_move) })),
      list(ways.map((way, rank) => lineRow(way, `way${rank}`, moves))),
    ],
    marks: lineMarks(ways),
    isBusy: false,
  };
}

/** @returns {Shown & { buttons: Child }} */
export function questionsPart() {
  const { position, here, analysis } = state;
  /** @param {"defences" | "balance1" | "balance2"} question @param {boolean} isOffered */
  const asking = (question, isOffered) => {
    const ask = () => {
      set(here, { question });
      analysis.job = null;
    };
    return button(`tools.${question}`, ask, { disabled: !isOffered || Boolean(position.end) });
  };
  const label = t("tools.chance");
  /** @param {Event & { target: HTMLInputElement }} event */
  const onchange = ({ target }) => target.reportValidity() && set(analysis, { chance: Number(target.value) });
  const chance = h("input", {
    type: "number",
    required: true,
    min: 1,
    max: 99,
    placeholder: analysis.chance,
    "aria-label": label,
    title: label,
    onchange,
  });
  const buttons = smallRow(
    asking("defences", position.solvable),
    !position.legal && [
      asking("balance1", true),
      asking("balance2", true),
      h("label", { class: "row" }, chance, "%"),
    ],
  );
  if (here.question === "defences") return { buttons, ...defences() };
  if (here.question === "balance1" || here.question === "balance2")
    return { buttons, ...balance(here.question === "balance1" ? 1 : 2) };
  return { buttons, answer: null, marks: [], isBusy: false };
}
