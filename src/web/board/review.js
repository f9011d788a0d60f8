// @ts-check
// The Review tab: the graph and the faults of the study's line, and a verdict on any other move.

import { button, card, complain, fill, h, percent, select, smallRow } from "./dom.js";
import { Searcher } from "./engine.js";
import { Files } from "./files.js";
import { stage, turnText } from "./stage.js";
import { study } from "./study.js";
import { t } from "./texts.js";
import { lineRow } from "./tools.js";
import { Variations, studyMarks } from "./variations.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */

const LINE_SHOWN = 9;
const TRY_TIME = 1500;
const GRAPH = { width: 400, height: 150, left: 38, top: 8, bottom: 130 };

/** @implements {Mode} */
export class Review {
  searcher = new Searcher();
  trier = new Searcher();
  time = 250;
  /** The tree that has been offered a review. @type {object | null} */
  tree = null;
  /** `nodes` has each move's node, after the start's. @type {{ moves: Judged[], nodes: TreeNode[], losing: number | null } | null} */
  review = null;
  /** What the engine makes of a position outside the game. @type {{ position: Position, line: SearchLine | null } | null} */
  tried = null;
  bar = h("progress", {});
  summary = card();
  verdict = card();
  /** @type {{ files: Files, variations: Variations } | null} */
  parts = null;

  enter() {
    this.parts = { files: new Files(), variations: new Variations() };
    stage.take({ move: (move) => study.play([move]), step: (count) => study.step(count) });
    study.onChange = () => this.refresh();
    this.refresh();
    return h("div", { class: "panel" }, this.summary, this.verdict, this.parts.variations.node, this.parts.files.node);
  }

  leave() {
    if (this.searcher.isBusy) this.tree = null;
    this.searcher.stop();
    this.trier.stop();
    this.tried = null;
  }

  refresh() {
    if (this.tree !== study.tree) {
      this.tree = study.tree;
      this.run();
    }
    this.tryOut();
    this.draw();
    this.parts?.files.draw();
    this.parts?.variations.draw();
  }

  async run() {
    const line = study.node.line();
    const nodes = [line[0], ...line.filter((node) => node.move)];
    this.review = null;
    this.searcher.stop();
    if (nodes.length < 2) return;
    const { result, imposed } = study.tree.header;
    const isMain = line.at(-1) === study.tree.root.line().at(-1);
    const fields = { op: "review", ...study.board, position: line.map((node) => node.steps), result: isMain ? result : null, imposed, time_ms: this.time };
    this.bar.removeAttribute("value");
    const running = this.searcher.run(fields, ({ done, total }) => total && Object.assign(this.bar, { max: total, value: done }));
    this.draw();
    const found = await running.catch(complain);
    if (found) this.review = { moves: found.moves, nodes, losing: found.losing_move };
    if (found !== null) this.draw();
  }

  async tryOut() {
    const { position } = study;
    if (this.tried?.position === position) return;
    this.trier.stop();
    this.tried = null;
    if (!position || position.end || !this.review || this.review.nodes.includes(study.node) || !study.node.move) return;
    const tried = (this.tried = { position, line: null });
    const show = (/** @type {any} */ found) => {
      tried.line = found?.lines?.[0] ?? tried.line;
      if (found) this.drawVerdict(position);
    };
    show(await this.trier.run({ op: "lines", ...study.question, lines: 1, time_ms: TRY_TIME }, show).catch(complain));
  }

  /** @param {Judged} judged */
  faults(judged) {
    const found = {
      loses: this.review?.losing === judged.number, blunder: judged.blunder, allows: judged.allowed_win, misses: judged.missed_win,
      lopsided: judged.tilt?.lopsided, colour: judged.tilt?.wrong_colour,
    };
    return Object.entries(found).filter(([, isSo]) => isSo).map(([fault]) => t(`fault.${fault}`)).join(", ");
  }

  /** The game's last move on the way to the present node. */
  get number() {
    const path = study.node.path();
    return Math.max(0, this.review?.nodes.findLastIndex((node) => path.includes(node)) ?? 0);
  }

  /** @param {NonNullable<Review["review"]>} review */
  graph({ moves, nodes }) {
    const { shape } = BoardView;
    const { width, height, left, top, bottom } = GRAPH;
    const isRace = Boolean(moves[0].race);
    const series = isRace ? [0, 1].map((side) => moves.map((judged) => judged.race?.[side] ?? 0)) : [moves.map(({ side, chance }) => (side === "black" ? chance : 1 - chance))];
    const most = isRace ? 2 * Math.ceil(Math.max(2, ...series.flat()) / 2) : 1;
    const x = (/** @type {number} */ number) => left + ((width - left - 10) * number) / moves.length;
    const y = (/** @type {number} */ value) => bottom - ((bottom - top) * value) / most;
    const node = shape("svg", { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": t(isRace ? "review.race" : "review.chances") },
      ...[0, most / 2, most].flatMap((tick) => [
        shape("line", { class: "axis", x1: left, x2: width - 10, y1: y(tick), y2: y(tick) }),
        shape("text", { x: left - 5, y: y(tick) + 4, "text-anchor": "end" }, isRace ? String(tick) : percent(tick)),
      ]),
      ...[...new Set([1, 2, 3, 4].map((part) => Math.ceil((moves.length * part) / 4)))].map((at) => shape("text", { x: x(at), y: height - 4, "text-anchor": "middle" }, String(at))),
      ...series.map((values, side) => shape("polyline", { class: isRace && !side ? "red" : "", points: values.map((value, at) => `${x(at + 1)},${y(value)}`).join(" ") })),
      ...moves.filter((judged) => this.faults(judged)).map(({ number }) => shape("circle", { cx: x(number), cy: y(series[0][number - 1]), r: 4 })),
      shape("line", { class: "cursor", x1: x(this.number), x2: x(this.number), y1: top, y2: bottom }));
    node.addEventListener("click", (event) => {
      const box = node.getBoundingClientRect();
      const number = Math.round((moves.length * (((event.clientX - box.left) * width) / box.width - left)) / (width - left - 10));
      study.go(nodes[Math.max(0, Math.min(moves.length, number))]);
    });
    return [h("p", { class: "faint" }, node.getAttribute("aria-label")), node];
  }

  draw() {
    const { position } = study;
    const { review } = this;
    if (!position) return;
    const hasMoves = study.node.line().some((node) => node.move);
    const times = [[100, t("review.quick")], [250, t("review.usual")], [1500, t("review.deep")]];
    const stop = () => {
      this.searcher.stop();
      this.draw();
    };
    const rows = review?.moves.filter((judged) => this.faults(judged)).map((judged) => (
      h("button", { type: "button", "data-key": `fault${judged.number}`, onclick: () => study.go(review.nodes[judged.number]) },
        h("b", {}, `${judged.number}. ${judged.move}`), h("span", {}, `${t(`side.${judged.side}`)}: ${this.faults(judged)}`))));
    fill(this.summary,
      smallRow(h("h2", {}, t("tab.review")), select("review.effort", times, this.time, (time) => (this.time = Number(time))),
        this.searcher.isBusy ? button("stop", stop, { "data-key": "run" }) : button("review.run", () => this.run(), { class: "primary", "data-key": "run", disabled: !hasMoves })),
      !hasMoves && h("p", {}, t("review.empty")), this.searcher.isBusy && this.bar, Boolean(review?.moves.length) && review && this.graph(review),
      rows && (rows.length ? h("div", { class: "list wrapped" }, rows) : h("p", { class: "good" }, t("review.clean"))));
    this.drawVerdict(position);
  }

  /** @param {Position} position */
  drawVerdict(position) {
    const { review, number } = this;
    const isInGame = review?.nodes[number] === study.node || !study.node.move;
    const judged = isInGame ? review?.moves[number - 1] : undefined;
    const better = judged && judged.best_line[0] !== judged.move ? judged.missed_win?.line ?? judged.best_line.slice(0, LINE_SHOWN) : null;
    stage.show(position, { marks: [...studyMarks(), ...better && judged && this.faults(judged) ? [{ at: better[0].split("-").at(-1) ?? "", kind: "hint" }] : []] });
    this.verdict.hidden = !review;
    if (!review) return;
    const chance = (/** @type {string} */ side, /** @type {number} */ value) => position.rule !== "dosa" && h("p", {}, t("review.chance", { side: t(`side.${side}`), chance: percent(value) }));
    if (!isInGame) {
      const { line } = this.tried ?? {};
      const replaced = review.moves[number];
      const own = line && replaced && (replaced.side === position.to_move ? line.chance : 1 - line.chance);
      return void fill(this.verdict, h("h2", {}, position.end ? turnText(position) : t("review.trying")),
        typeof own === "number" && chance(replaced.side, own),
        replaced && position.rule !== "dosa" && h("p", { class: "faint" }, t("review.in-game", { move: replaced.move, chance: percent(replaced.chance) })),
        line && h("div", { class: "list" }, lineRow(position, line, "answer")), smallRow(button("review.back", () => study.go(review.nodes[Math.min(number + 1, review.moves.length)]))));
    }
    const before = review.nodes[number].parent;
    fill(this.verdict, h("h2", {}, judged ? `${number}. ${judged.move}` : t("moves.start")),
      judged && chance(judged.side, judged.chance), judged && this.faults(judged) && h("p", { class: "bad" }, this.faults(judged)),
      better && judged && h("p", {}, t(judged.best_from_book ? "review.book-better" : "review.better", { line: better.join(" ") })),
      before && smallRow(better && button("review.show", () => study.play(better, 1, before)), button("review.try", () => study.go(before))),
      h("p", { class: "faint" }, t("review.hint")));
  }
}
