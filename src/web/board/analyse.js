// @ts-check
// The Analyse tab: a live search, and what a click on the board does.

import { ask, button, card, complain, fill, h, percent, select, smallRow } from "./dom.js";
import { Searcher } from "./engine.js";
import { Files } from "./files.js";
import { otherSide, stage, turnText } from "./stage.js";
import { study } from "./study.js";
import { t } from "./texts.js";
import { Tools, lineMarks, lineRow } from "./tools.js";
import { Tree } from "./tree.js";
import { Variations, studyMarks } from "./variations.js";

/** A search that is left alone ends after so many milliseconds. */
const LONGEST = 600_000;

/** @implements {Mode} */
export class Analyse {
  searcher = new Searcher();
  isLive = true;
  lineCount = 3;
  /** What a click does. */
  tool = "play";
  /** @type {string[]} */
  excluded = [];
  /** @type {{ lines: SearchLine[], depth?: number, nodes?: number }} */
  found = { lines: [] };
  /** The DOSA stone that is being set elsewhere. @type {string | null} */
  lifted = null;
  /** @type {Position | null} */
  searched = null;
  head = smallRow();
  lines = h("div", { class: "list" });
  effort = h("p", { class: "faint" });
  clicks = smallRow();
  /** @type {{ files: Files, variations: Variations, tools: Tools } | null} */
  parts = null;

  enter() {
    const tools = new Tools(this.searcher, () => this.draw(), () => this.search());
    this.parts = { files: new Files(), variations: new Variations(), tools };
    stage.take({
      move: (move) => this.move(move),
      point: (point) => this.edit(point),
      hover: (point) => this.hover(point),
      step: (count) => study.step(count),
    });
    study.onChange = () => this.refresh();
    this.searched = null;
    this.refresh();
    const engine = card(this.head, this.lines, this.effort, this.clicks);
    return h("div", { class: "panel" }, engine, tools.node, tools.book, this.parts.variations.node, this.parts.files.node);
  }

  leave() {
    this.searcher.stop();
  }

  refresh() {
    const { parts } = this;
    if (!parts) return;
    if (this.searched !== study.position) {
      this.searched = study.position;
      this.excluded = [];
      this.lifted = null;
      this.searcher.stop();
      this.found = { lines: [] };
      parts.tools.reset();
      if (!parts.tools.isWalking) this.search();
    }
    this.draw();
    parts.files.draw();
    parts.variations.draw();
  }

  async search() {
    if (!this.isLive || study.position?.end) return;
    const show = (/** @type {Analyse["found"]} */ found) => {
      if (!found.lines) return;
      this.found = found;
      this.drawLines();
    };
    const searching = this.searcher.run({ op: "lines", ...study.question, lines: this.lineCount, exclude: this.excluded, time_ms: LONGEST }, show);
    this.draw();
    const result = await searching.catch(complain);
    if (result) show(result);
    if (result !== null) this.draw();
  }

  toggle() {
    this.isLive = !this.searcher.isBusy;
    this.searcher.stop();
    this.parts?.tools.reset();
    this.search();
    this.draw();
  }

  /** @param {string | null} point */
  hover(point) {
    const isShown = this.tool === "play" && !this.parts?.tools.marks.length;
    const line = (isShown && this.found.lines.find((found) => found.move === point)?.line) || [];
    if (line.length || stage.line.length) stage.preview(line);
  }

  /** @param {string} move */
  move(move) {
    if (this.tool !== "exclude") return this.parts?.tools.isWalking ? this.parts.tools.defend(move) : study.play([move]);
    this.excluded = this.excluded.includes(move) ? this.excluded.filter((other) => other !== move) : [...this.excluded, move];
    this.found = { lines: [] };
    stage.chosen = null;
    this.draw();
    return this.search();
  }

  /** Whether the click was no move. @param {string} point */
  edit(point) {
    if (this.tool === "label") this.label(point);
    else if (this.tool === "arrange") this.arrange(point).catch(complain);
    else if (["black", "white", "empty"].includes(this.tool)) study.setUp(`${this.tool}:${point}`);
    else return false;
    return true;
  }

  /** @param {string} point */
  async label(point) {
    const { node } = study;
    const value = node.labels.find(([at]) => at === point)?.[1] ?? String.fromCharCode(65 + (node.labels.length % 26));
    const text = h("input", { value, maxlength: 40, "data-key": "label", "aria-label": t("label.title", { point }), onfocus: (event) => event.target.select() });
    if (!await ask(t("label.title", { point }), [text], "ok")) return;
    node.labels = node.labels.filter(([at]) => at !== point);
    if (text.value.trim()) node.labels.push([point, text.value.trim()]);
    study.mark();
    this.refresh();
  }

  /** A DOSA position is a new start. @param {Stone[]} stones @param {string} toMove */
  async restart(stones, toMove) {
    const cells = (/** @type {string} */ side) => stones.filter((stone) => stone.side === side).map((stone) => stone.at).join("");
    const board = { game: "dosa", size: study.board.size, start: `${cells("red")}/${cells("white")}/${toMove}` };
    const { root } = study.tree;
    const wasUnsaved = study.isUnsaved;
    // Only the arrangement itself would be lost, and that goes on.
    if (!root.children.length && !root.comment && !root.labels.length) study.isUnsaved = false;
    await study.replace(Tree.ofLine(board, []), { isUnsaved: true }).finally(() => (study.isUnsaved ||= wasUnsaved));
  }

  /** @param {string} point */
  async arrange(point) {
    const { position } = study;
    if (!position) return;
    const from = this.lifted;
    this.lifted = position.stones.some((stone) => stone.at === point) ? point : null;
    this.draw();
    if (from && !this.lifted) await this.restart(position.stones.map((stone) => (stone.at === from ? { ...stone, at: point } : stone)), position.to_move);
  }

  /** @param {Position} position */
  changeTurn(position) {
    const other = otherSide(position, position.to_move);
    return position.rule === "dosa" ? this.restart(position.stones, other).catch(complain) : study.setUp(`turn:${other}`);
  }

  draw() {
    const { position } = study;
    if (!position) return;
    const isDosa = position.rule === "dosa";
    const tools = isDosa ? ["play", "arrange", "label", "exclude"] : ["play", "black", "white", "empty", "label", "exclude"];
    if (!tools.includes(this.tool)) this.tool = "play";
    const setCount = (/** @type {string} */ count) => {
      this.lineCount = Number(count);
      this.search();
    };
    const setTool = (/** @type {string} */ tool) => {
      this.tool = tool;
      this.draw();
    };
    fill(this.head, h("h2", {}, turnText(position)),
      select("analyse.lines", [1, 3, 5, 10].map((count) => [count, t("analyse.line-count", { count })]), this.lineCount, setCount),
      button(this.searcher.isBusy ? "stop" : "analyse.think", () => this.toggle(), { class: "primary", "data-key": "think", disabled: Boolean(position.end) }));
    fill(this.clicks, h("label", { class: "row faint" }, t("click.title"), select("click.title", tools.map((tool) => [tool, t(`click.${tool}`)]), this.tool, setTool)),
      button("analyse.other-side", () => this.changeTurn(position)), position.legal?.[0] === "pass" && button("step.pass", () => study.play(["pass"])));
    this.drawLines();
  }

  drawLines() {
    const { position } = study;
    if (!position) return;
    const { lines, depth, nodes } = this.found;
    fill(this.lines, lines.map((found, rank) => lineRow(position, found, `line${rank}`)));
    const effort = depth && t("analyse.effort", { depth, nodes: new Intl.NumberFormat(document.documentElement.lang, { notation: "compact" }).format(nodes ?? 0) });
    const race = Object.entries(position.race ?? {}).map(([side, line]) => `${t(`side.${side}`)} ${line?.moves ?? "–"}`).join(", ");
    const excluded = this.excluded.length && t("analyse.excluded", { moves: this.excluded.join(" ") });
    const drawn = lines[0]?.draw;
    const draw = drawn !== undefined && t("analyse.draw", { chance: percent(drawn) });
    this.effort.textContent = [effort, draw, race && t("race", { race }), excluded].filter(Boolean).join(" · ") || t(this.searcher.isBusy ? "thinking" : "analyse.idle");
    const own = this.parts?.tools.marks ?? [];
    const marks = [
      ...this.parts?.tools.bookMarks ?? [], ...studyMarks(), ...own.length ? own : lineMarks(position, lines),
      ...this.excluded.filter((move) => !move.includes("-")).map((at) => ({ at, kind: "excluded", text: "⊘" })), ...this.lifted ? [{ at: this.lifted, kind: "chosen" }] : [],
    ];
    stage.show(position, { marks, ghost: this.tool === "play" ? undefined : ["black", "white"].includes(this.tool) ? this.tool : null });
  }
}
