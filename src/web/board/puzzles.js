// @ts-check
// The Puzzles tab. The engine makes each puzzle, judges each move, and defends as long as it can.

import { button, card, complain, field, fill, h, row, select } from "./dom.js";
import { Searcher, positionAfter } from "./engine.js";
import { stage } from "./stage.js";
import { study } from "./study.js";
import { t } from "./texts.js";
import { Tree } from "./tree.js";

/** @typedef {{ position: string, to_move: string, kind: string, moves: number, solution: string[], grade: number }} Puzzle */

/** For each choice: its board, and what it asks. @type {Record<string, [Board, string]>} */
const KINDS = {
  vcf: [{ game: "renju", rule: "renju", size: 15 }, "vcf"],
  vct: [{ game: "renju", rule: "renju", size: 15 }, "vct"],
  hold: [{ game: "renju", rule: "renju", size: 15 }, "hold"],
  dosa: [{ game: "dosa", size: 5 }, "win"],
  "dosa-hold": [{ game: "dosa", size: 5 }, "hold"],
};
const DIFFICULTIES = ["easy", "medium", "hard"];
const JUDGE_TIME = 60_000;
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
    const [board, kind] = KINDS[this.kind];
    const attempt = ++this.attempt;
    this.task = null;
    this.state = "making";
    const making = this.searcher.run({ op: "puzzle", ...board, kind, difficulty: DIFFICULTIES[this.grade], seed: Math.floor(Math.random() * 1e9), threads: 1 });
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

  /** @param {string} move */
  async move(move) {
    const { task, attempt } = this;
    if (!task || this.state !== "open") return;
    const played = [...this.played, move];
    await this.show(played, "checking");
    if (attempt !== this.attempt) return;
    const { position, kind, moves } = task.puzzle;
    const judging = this.searcher.run({ op: "judge", ...task.board, position, kind, moves, played, time_ms: JUDGE_TIME, threads: 1 });
    const [ruling] = await Promise.all([judging.catch(complain), new Promise((resolve) => setTimeout(resolve, PAUSE))]);
    if (attempt !== this.attempt) return;
    // A move that could not be judged is taken back.
    if (!ruling) return this.show(played.slice(0, -1), "open");
    const state = ruling.verdict === "right" ? "open" : ruling.verdict === "solved" ? "solved" : "failed";
    await this.show(ruling.reply ? [...played, ruling.reply] : played, state);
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
        field(select("puzzle.grade", DIFFICULTIES.map((_, grade) => [grade, t(`puzzle.grade${grade}`)]), this.grade, (grade) => choose({ grade: Number(grade) }))),
        h("p", { class: "faint" }, t("puzzle.count", { count: this.solved }))));
  }
}
