// @ts-check
// Analyse's questions beside the live search: proofs, defences, balance, the opening's table and the book.

import { button, card, complain, fill, h, percent, select, smallRow } from "./dom.js";
import { about, request } from "./engine.js";
import { numbers, openingRules } from "./setup.js";
import { stage } from "./stage.js";
import { study } from "./study.js";
import { t } from "./texts.js";

const PROOF_TIME = 60_000;
const DEFENCES_TIME = 8000;
const BALANCE_TIME = 3000;
const TABLE_TIME = 10_000;

/** A win chance, or a forced result in moves. DOSA's scores are no chances. @param {Position} position @param {Scored} scored */
export function scoreText(position, { chance, score, win_in: win, loss_in: loss }) {
  if (win != null) return t("score.win", { moves: Math.ceil(win / 2) });
  if (loss != null) return t("score.loss", { moves: Math.ceil(loss / 2) });
  return position.rule === "dosa" ? `${score > 0 ? "+" : ""}${score}` : percent(chance);
}

/** @param {Position} position @param {SearchLine[]} lines @returns {Mark[]} */
export function lineMarks(position, lines) {
  const mark = (/** @type {SearchLine} */ found, /** @type {number} */ rank) => {
    const kind = found.win_in != null ? "won" : found.loss_in != null ? "lost" : rank ? "line" : "best";
    const [from, to] = found.move.split("-");
    if (to) return { at: to, kind, text: `${position.stones.find((stone) => stone.at === from)?.number}→` };
    return { at: from, kind, text: scoreText(position, found).replace(/\s/g, "") };
  };
  return lines.filter((found) => found.move !== "pass").map(mark).reverse();
}

let isRowHovered = false;

/** @param {PointerEvent} event @param {string[]} line */
function hoverRow(event, line) {
  if (event.pointerType !== "mouse") return;
  isRowHovered = line.length > 0;
  stage.preview(line);
}

// A row that has been drawn anew under the mouse does not hear it leave.
document.addEventListener("pointerover", (event) => {
  if (isRowHovered && event.target instanceof Element && !event.target.closest("[data-line]")) hoverRow(event, []);
});

/**
 * A row that shows its line on the board. A mouse plays its first `played` moves with one click, and a finger with the second.
 * @param {string[]} line
 * @param {string} key
 * @param {import("./dom.js").Child[]} content
 */
function previewRow(line, key, content, played = 1) {
  const isShown = () => stage.line[0] === line[0];
  return h("button", {
    type: "button", "data-key": key, "data-line": line.join(" "), "aria-pressed": String(isShown()),
    onpointerenter: (event) => hoverRow(event, line),
    onpointerleave: (event) => hoverRow(event, []),
    // A row can be drawn anew between a press and its click.
    onpointerdown: (event) => event.pointerType === "mouse" && event.button === 0 && study.play(line.slice(0, played)),
    onclick: (event) => (event.pointerType === "mouse" ? null : isShown() ? study.play(line.slice(0, played)) : stage.preview(line)),
  }, content);
}

/** @param {Position} position @param {SearchLine} found @param {string} key */
export const lineRow = (position, found, key, played = 1) => previewRow(found.line, key, [h("b", {}, scoreText(position, found)), h("span", {}, found.line.join(" "))], played);

export class Tools {
  buttons = h("div", { class: "stack" });
  output = h("div", { class: "stack", "aria-live": "polite" });
  node = card(this.buttons, this.output);
  book = card();
  /** @type {Mark[]} */
  marks = [];
  /** @type {Mark[]} */
  bookMarks = [];
  chance = 50;
  declared = "";
  /**
   * The proof that is being walked: its request, and for the defender's nodes the moves so far and the listed defences.
   * @type {{ request: object, at: Map<object, { played: string[], defences: string[] }> } | null}
   */
  walk = null;

  /** @param {import("./engine.js").Searcher} searcher @param {() => void} onChange @param {() => void} resume Starts the live search again. */
  constructor(searcher, onChange, resume) {
    this.searcher = searcher;
    this.onChange = onChange;
    this.resume = resume;
    this.book.hidden = true;
  }

  get isWalking() {
    return Boolean(this.walk?.at.has(study.node));
  }

  /** For a new position. */
  reset() {
    const { position } = study;
    if (!position) return;
    this.marks = [];
    this.bookMarks = [];
    fill(this.output);
    this.drawButtons(position);
    if (this.isWalking) this.drawWalk(position);
    if (about.book) this.showBook(position).catch(complain);
  }

  /** @param {Position} position */
  drawButtons(position) {
    const [isDosa, disabled] = [position.rule === "dosa", Boolean(position.end)];
    const unsolved = { disabled: disabled || position.rule.startsWith("caro") };
    const chance = h("input", { type: "number", min: 1, max: 99, value: this.chance, "aria-label": t("tools.chance"), title: t("tools.chance") });
    chance.addEventListener("change", () => (this.chance = Number(chance.value)));
    const setRule = (/** @type {string} */ rule) => {
      study.board.opening_rule = rule;
      study.go(study.node);
    };
    const rule = study.board.opening_rule ?? "none";
    const asksNumber = position.preparable && position.declared == null && ["yamaguchi", "soosyrv8"].includes(rule);
    fill(this.buttons,
      smallRow(button("tools.win", () => this.prove(position, "vct"), unsolved), !isDosa && button("tools.fours", () => this.prove(position, "vcf"), unsolved),
        button("tools.defences", () => this.defences(position), unsolved)),
      !isDosa && smallRow(button("tools.balance1", () => this.balance(position, 1), { disabled }), button("tools.balance2", () => this.balance(position, 2), { disabled }), chance, "%"),
      !isDosa && position.stones.length <= 5 && smallRow(select("setup.opening-rule", openingRules(study.board), rule, setRule),
        asksNumber && select("tools.declared", [["", "N = ?"], ...numbers(1, 8).map(([number]) => [number, `N = ${number}`])], this.declared, (number) => (this.declared = number)),
        button("tools.opening", () => this.opening(position, asksNumber ? this.declared : ""), { disabled: !position.preparable })));
  }

  /** The result, or nothing if it fails or is stopped. @param {Record<string, unknown>} fields @returns {Promise<any>} */
  async run(fields) {
    const bar = h("progress", { "aria-label": t("thinking") });
    const running = this.searcher.run({ ...study.question, ...fields }, ({ done, total }) => total && Object.assign(bar, { max: total, value: done }));
    this.marks = [];
    fill(this.output, bar);
    this.onChange();
    const result = await running.catch(complain);
    bar.remove();
    this.onChange();
    return result;
  }

  /** @param {Mark[]} marks @param {(import("./dom.js").Child | import("./dom.js").Child[])[]} content */
  present(marks, ...content) {
    this.marks = marks;
    fill(this.output, ...content);
    this.onChange();
  }

  /** @param {Position} position @param {string} method */
  async prove(position, method) {
    const result = await this.run({ op: "solve", method, proof: true, time_ms: PROOF_TIME });
    if (!result) return;
    const side = t(`side.${position.to_move}`);
    if (result.answer !== "win") return this.present([], h("p", {}, t(`proof.${result.answer}`, { side })));
    const walk = () => {
      this.walk = { request: { op: "walk", ...study.question, proof: result.proof, time_ms: PROOF_TIME }, at: new Map() };
      this.attack([]).catch(complain);
    };
    this.present([{ at: result.line[0].split("-").at(-1), kind: "hint" }], h("p", { class: "good" }, t("proof.win", { side })),
      h("div", { class: "list wrapped" }, previewRow(result.line, "proof", [h("span", {}, result.line.join(" "))])), smallRow(button("proof.walk", walk, { class: "primary" })));
  }

  /** Plays the last of `played`, which is a defence, and the attack that answers it. @param {string[]} played */
  async attack(played) {
    const from = study.node;
    const step = await this.run({ ...this.walk?.request, played });
    if (!step || study.node !== from) return;
    const attack = step.move ? [step.move] : [];
    await study.play([...played.slice(-1), ...attack]);
    if (study.node === from || !study.position) return;
    this.walk?.at.set(study.node, { played: [...played, ...attack], defences: step.defences });
    this.searcher.stop();
    this.drawWalk(study.position);
  }

  /** @param {Position} position */
  drawWalk(position) {
    const defences = this.walk?.at.get(study.node)?.defences ?? [];
    const end = () => {
      this.walk = null;
      this.reset();
      this.resume();
      this.onChange();
    };
    this.present(defences.map((point) => ({ at: point, kind: "target" })), h("p", {}, t(position.end ? "proof.finished" : "proof.defend")), smallRow(button("proof.leave", end)));
  }

  /** @param {string} move */
  defend(move) {
    return this.attack([...this.walk?.at.get(study.node)?.played ?? [], move]);
  }

  /** @param {Position} position */
  async defences(position) {
    const result = await this.run({ op: "defences", time_ms: DEFENCES_TIME });
    if (!result) return;
    /** @type {{ move: string, status: string, line: string[] }[]} */
    const all = result.defences;
    const [holding, losing, unknown] = ["holding", "losing", "unknown"].map((status) => all.filter((reply) => reply.status === status));
    const listed = (losing.length ? holding.length <= losing.length ? holding : losing : []).slice(0, 40);
    const marks = position.rule === "dosa" || !losing.length ? [] : all.map(({ move, status }) => ({ at: move, kind: status, text: status === "holding" ? "✓" : "?" }));
    const rows = listed.map(({ move, status, line }) => (
      previewRow([move, ...line], `defence${move}`, [h("b", {}, move), h("span", { class: status === "holding" ? "good" : "bad" }, [t(`defence.${status}`), ...line].join(" "))])));
    this.present(marks, h("p", {}, result.threat.length ? t("defence.threat", { line: result.threat.join(" ") }) : t("defence.no-threat")),
      h("p", { class: "faint" }, t("defence.counts", { holding: holding.length, losing: losing.length, unknown: unknown.length })), h("div", { class: "list" }, rows));
  }

  /** @param {Position} position @param {number} moves */
  async balance(position, moves) {
    const result = await this.run({ op: "balance", moves, chance: this.chance / 100, lines: 5, time_ms: BALANCE_TIME });
    if (!result) return;
    /** @type {SearchLine[]} */
    const ways = result.balance;
    this.present(lineMarks(position, ways), h("p", { class: "faint" }, t("tools.balanced", { chance: percent(this.chance / 100), side: t(`side.${position.to_move}`) })),
      h("div", { class: "list" }, ways.map((way, rank) => lineRow(position, way, `way${rank}`, moves))));
  }

  /** @param {Position} position @param {string} declared */
  async opening(position, declared) {
    const result = await this.run({ op: "opening", position: [...study.node.history(), declared && `declare:${declared}`], time_ms: TABLE_TIME });
    if (!result) return;
    const { openings, table, advice } = result;
    const note = h("p", { class: "faint" }, t("table.chances"));
    if (openings) {
      const rows = openings.map((/** @type {{ code: string, moves: string[], advice: Scored }} */ { code, moves, advice }) => (
        previewRow(moves.slice(position.moves), code, [h("b", {}, percent(advice.chance)), h("span", {}, `${code} ${t(`opening.${code}`)} · ${moves.join(" ")}`)], 3)));
      return this.present([], note, h("div", { class: "list" }, rows));
    }
    const swap = advice.swap == null ? "" : t(advice.swap ? "table.swap" : "table.stay");
    if (!table) return this.present([], h("p", {}, `${t("side.black")} ${percent(advice.chance)}. ${swap}`));
    /** @type {{ move: string, fifths: SearchLine[] }[]} */
    const fourths = table;
    const before = (/** @type {string} */ fourth) => (position.moves === 3 ? [fourth] : []);
    const rows = fourths.map(({ move, fifths }) => h("tr", {},
      h("th", { scope: "row" }, position.moves === 3 ? previewRow([move], move, [move]) : move),
      fifths.map((fifth) => h("td", {}, previewRow([...before(move), ...fifth.line], `${move}${fifth.move}`, [`${fifth.move} ${percent(fifth.chance)}`], before(move).length + 1)))));
    const head = h("tr", {}, h("th", {}, t("table.fourth")), fourths[0].fifths.map((_, at) => h("th", {}, `N = ${at + 1}`)));
    this.present(position.moves === 3 ? [{ at: advice.fourth, kind: "hint" }] : lineMarks(position, fourths[0].fifths),
      h("p", {}, `${t("table.best", { fourth: advice.fourth, number: advice.number, chance: percent(advice.chance) })} ${swap}`), note,
      h("div", { class: "scroll" }, h("table", {}, h("thead", {}, head), h("tbody", {}, rows))));
  }

  /** @param {Position} position */
  async showBook(position) {
    this.book.hidden = position.rule === "dosa";
    const { book } = await request({ op: "book", ...study.question });
    if (study.position !== position) return;
    /** @type {{ move: string, label: string, comment: string, chance: number | null, result: string | null, basis: string | null, only_label: boolean, games: Record<string, number> }[]} */
    const moves = book.moves;
    const rows = moves.filter((known) => !known.only_label).map(({ move, label, comment, chance, result, basis, games: { black, drawn, white } }) => {
      const value = result ? `${t(`book.${result}`)} (${t(`book.${basis}`)})` : chance != null && percent(chance);
      const facts = [value, black + drawn + white > 0 && t("book.games", { black, drawn, white }), label, comment];
      return previewRow([move], `book${move}`, [h("b", {}, move), h("span", {}, facts.filter(Boolean).join(" · "))]);
    });
    fill(this.book, h("h2", {}, t("book.title")), book.position?.comment && h("p", {}, book.position.comment),
      rows.length ? h("div", { class: "list" }, rows) : h("p", { class: "faint" }, t("book.nothing")));
    this.bookMarks = moves.filter((known) => known.move !== "pass").map(({ move, label }) => ({ at: move, kind: "book", text: label || "•" }));
    this.onChange();
  }
}
