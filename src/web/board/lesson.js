// @ts-check
// Teaches DOSA in five moves.

import { button, card, complain, fill, h, row } from "./dom.js";
import { positionAfter } from "./engine.js";
import { stage } from "./stage.js";
import { t } from "./texts.js";

/** Each has a position, the stone to point at, and a test of the move. @type {{ start: string, stone?: string, isRight: (from: string, to: string) => boolean }[]} */
const TASKS = [
  { start: "c3a1b1d1e2/a5b5d5e5a4/red", stone: "c3", isRight: (from) => from === "c3" },
  { start: "a1c3b1d1e2/a5b5d5e5a4/red", stone: "c3", isRight: (from, to) => from === "c3" && to[0] !== "c" && to[1] !== "3" },
  { start: "a1e1c1b1e2/c2c3b2d2a5/red", stone: "c1", isRight: (from) => from === "c1" },
  { start: "a3b3b1d3e3/a5c5e5a1e1/red", isRight: (_, to) => to === "c3" },
  { start: "a1c2e1d1b1/a4b4b2d4e4/red", isRight: (_, to) => to === "c4" },
];

export class Lesson {
  node = card();
  number = 0;

  /** @param {(wantsGame: boolean) => void} finish */
  constructor(finish) {
    this.finish = finish;
    stage.take({ move: (move) => this.show(move) });
    this.show().catch(complain);
  }

  /** @param {string} [move] The pupil's. */
  async show(move) {
    const { start, stone, isRight } = TASKS[this.number];
    const [from, to] = move?.split("-") ?? [];
    const isDone = Boolean(move) && isRight(from, to);
    const position = await positionAfter({ game: "dosa", size: 5, start }, isDone && move ? [move] : []);
    stage.show(position, { isLocked: isDone, marks: stone && !isDone ? [{ at: stone, kind: "hint" }] : [] });
    stage.reveal();
    const isLast = this.number === TASKS.length - 1;
    const next = () => {
      if (isLast) return this.finish(true);
      this.number += 1;
      this.show().catch(complain);
    };
    fill(this.node, h("p", { class: "faint" }, t("lesson.title", { number: this.number + 1, count: TASKS.length })),
      h("p", { class: "lead", role: "status" }, t(`lesson.task${this.number + 1}`)),
      move && h("p", { class: isDone ? "good" : "bad", role: "status" }, t(isDone ? isLast ? "lesson.done" : "lesson.right" : "lesson.again")),
      row(button(isLast ? "lesson.play" : "lesson.next", next, { class: "primary", disabled: !isDone, "data-key": "next" }), button("lesson.leave", () => this.finish(false))));
  }
}
