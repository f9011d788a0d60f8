// @ts-check
// The Puzzles tab. The engine makes each puzzle, and defends it as long as it can.

import { button, card, complain, field, fill, h, row, select } from "./dom.js";
import { Searcher, positionAfter } from "./engine.js";
import { stage } from "./stage.js";
import { study } from "./study.js";
import { t } from "./texts.js";
import { Tree } from "./tree.js";

/** @typedef {{ position: string, to_move: string, kind: string, moves: number, solution: string[], grade: number }} Puzzle */

/** For each kind: its board, what it asks, and the moves of an easy, a middling and a hard one. @type {Record<string, [Board, string, number[][]]>} */
const KINDS = {
  vcf: [{ game: "renju", rule: "renju", size: 15 }, "vcf", [[2, 3], [4, 5], [6, 10]]],
  vct: [{ game: "renju", rule: "renju", size: 15 }, "vct", [[2, 3], [4, 5], [6, 8]]],
  hold: [{ game: "renju", rule: "renju", size: 15 }, "hold", [[1, 2], [2, 4], [3, 8]]],
  dosa: [{ game: "dosa", size: 5 }, "win", [[1, 1], [2, 2], [3, 3]]],
  "dosa-hold": [{ game: "dosa", size: 5 }, "hold", [[1, 1], [1, 2], [2, 2]]],
};
const CHECK_NODES = 400_000;
const PAUSE = 350;

/** @implements {Mode} */
export class Puzzles {
  searcher = new Searcher();
  kind = "vcf";
  grade = 0;
  /** @type {{ board: Board, puzzle: Puzzle } | null} */
  task = null;
  /** @type {string[]} */
  played = [];
  /** @type {"making" | "open" | "checking" | "solved" | "failed"} */
  state = "making";
  /** @type {Position | null} */
  position = null;
  solved = 0;
  /** Goes up with each new try, so that a late answer to an old one is dropped. */
  attempt = 0;
  panel = h("div", { class: "panel" });

  /** @param {(tab: string) => void} openTab */
  constructor(openTab) {
    this.openTab = openTab;
  }

  enter() {
    stage.take({ move: (move) => this.move(move) });
    if (!this.task || this.state === "making") this.make().catch(complain);
    else if (this.state === "checking") this.retry().catch(complain);
    else this.draw();
    return this.panel;
  }

  leave() {
    this.attempt += 1;
    this.searcher.stop();
  }

  async make() {
    const [board, kind, lengths] = KINDS[this.kind];
    const [least, most] = lengths[this.grade];
    const attempt = ++this.attempt;
    this.task = null;
    this.state = "making";
    const making = this.searcher.run({ op: "puzzle", ...board, kind, least_moves: least, most_moves: most, seed: Math.floor(Math.random() * 1e9), threads: 1 });
    this.position = await positionAfter(board, []);
    if (attempt === this.attempt) this.draw();
    const made = await making;
    if (!made) return;
    this.task = { board, puzzle: made.puzzle };
    await this.retry();
  }

  retry() {
    this.attempt += 1;
    this.searcher.stop();
    return this.show([], "open");
  }

  /** @param {string[]} played @param {Puzzles["state"]} state */
  async show(played, state) {
    const { task, attempt } = this;
    if (!task) return;
    this.state = "checking";
    const position = await positionAfter(task.board, [task.puzzle.position, ...played]);
    if (attempt !== this.attempt) return;
    Object.assign(this, { played, state, position });
    if (state === "solved") this.solved += 1;
    this.draw();
  }

  /**
   * The best defence after `played`, and whether the win still fits the puzzle's moves.
   * @param {NonNullable<Puzzles["task"]>} task
   * @param {string[]} played
   * @returns {Promise<{ reply?: string, wins: boolean, isOver?: boolean }>}
   */
  async defend({ board, puzzle }, played) {
    const { solution } = puzzle;
    if (played.every((move, at) => move === solution[at])) return { reply: solution[played.length], wins: true, isOver: played.length >= solution.length };
    const question = { ...board, position: [puzzle.position, ...played], nodes: CHECK_NODES };
    const left = puzzle.kind === "hold" ? -Infinity : puzzle.moves - Math.ceil(played.length / 2);
    if (board.game === "dosa" && puzzle.kind !== "hold") {
      /** @type {{ move: string, status: string, line: string[] }[]} */
      const replies = (await this.searcher.run({ op: "defences", ...question, nodes: 20 * CHECK_NODES }))?.defences ?? [];
      const lasts = (/** @type {typeof replies[0]} */ reply) => (reply.status === "losing" ? Math.ceil(reply.line.length / 2) : 99);
      const best = replies.sort((one, other) => lasts(other) - lasts(one))[0];
      return { reply: best?.move, wins: Boolean(best) && lasts(best) <= left };
    }
    /** @type {SearchLine | undefined} */
    const best = (await this.searcher.run({ op: "lines", ...question, lines: 1 }))?.lines[0];
    // A renju puzzle counts up to the move that cannot be answered, and the five is one more.
    const wins = best?.loss_in != null && best.loss_in / 2 - 1 <= left;
    return { reply: best?.move, wins, isOver: wins && best?.loss_in === 2 };
  }

  /** @param {string} move */
  async move(move) {
    const { task, attempt } = this;
    if (!task || this.state !== "open") return;
    const played = [...this.played, move];
    await this.show(played, "checking");
    if (this.position?.end) return this.show(played, this.position.end.winner === task.puzzle.to_move ? "solved" : "failed");
    const [{ reply, wins, isOver }] = await Promise.all([this.defend(task, played), new Promise((resolve) => setTimeout(resolve, PAUSE))]);
    if (attempt !== this.attempt) return;
    await (isOver ? this.show(played, "solved") : this.show(reply ? [...played, reply] : played, wins ? "open" : "failed"));
  }

  async reveal() {
    await this.retry();
    stage.preview(this.task?.puzzle.solution ?? []);
    stage.say(this.task?.puzzle.solution.join(" ") ?? "");
  }

  /** @param {NonNullable<Puzzles["task"]>} task */
  async analyse({ board, puzzle }) {
    const start = board.game === "dosa" ? { board: { ...board, start: puzzle.position }, steps: [] } : { board: { ...board }, steps: [puzzle.position] };
    if (await study.replace(Tree.ofLine(start.board, [...start.steps, ...this.played]))) this.openTab("analyse");
  }

  draw() {
    const { task, state, position } = this;
    if (position) stage.show(position, { isLocked: state !== "open" });
    const act = (/** @type {() => Promise<unknown>} */ action) => () => action().catch(complain);
    const choose = (/** @type {object} */ choice) => Object.assign(this, choice).make().catch(complain);
    const question = task && t(`puzzle.ask-${task.puzzle.kind}`, { side: t(`side.${task.puzzle.to_move}`), moves: task.puzzle.moves });
    const verdict = { making: "", checking: "", open: this.played.length ? t("puzzle.go-on") : "", solved: t("puzzle.solved"), failed: t("puzzle.failed") }[state];
    fill(this.panel,
      card(h("p", { class: "lead", role: "status" }, question || t("puzzle.making")), !task && h("progress", { "aria-label": t("puzzle.making") }),
        h("p", { class: `note ${state === "failed" ? "bad" : "good"}`, role: "status" }, verdict),
        task && row(button("puzzle.next", act(() => this.make()), { class: state === "solved" ? "primary" : undefined }),
          button("puzzle.retry", act(() => this.retry()), { class: state === "failed" ? "primary" : undefined, disabled: !this.played.length }),
          button("puzzle.reveal", act(() => this.reveal())), button("tab.analyse", act(() => this.analyse(task)), { "data-key": "puzzle.analyse" }))),
      card(field(select("puzzle.kind", Object.keys(KINDS).map((kind) => [kind, t(`puzzle.${kind}`)]), this.kind, (kind) => choose({ kind }))),
        field(select("puzzle.grade", [0, 1, 2].map((grade) => [grade, t(`puzzle.grade${grade}`)]), this.grade, (grade) => choose({ grade: Number(grade) }))),
        h("p", { class: "faint" }, t("puzzle.count", { count: this.solved }))));
  }
}
