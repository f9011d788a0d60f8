// @ts-check
// Teaches DOSA in five moves.

import { button, faint, h, row } from "../dom.js";
import { startGame } from "../setup.js";
import { act, set, state } from "../state.js";
import { enter, returnToGame } from "../tabs.js";
import { t } from "../texts.js";
import { ROOT, Tree } from "../tree.js";
import { actInTree, begin, keep, newWork, show, tree } from "../work.js";
import { rings } from "./lines.js";

/** Each has a position, the stone to point at, and the moves that it asks for. */
const STEPS = [
  { start: "c3a1b1d1e2/a5b5d5e5a4/red", stone: "c3", wanted: /^c3/ },
  { start: "a1c3b1d1e2/a5b5d5e5a4/red", stone: "c3", wanted: /^c3-[bd][24]/ },
  { start: "a1e1c1b1e2/c2c3b2d2a5/red", stone: "c1", wanted: /^c1/ },
  { start: "a3b3b1d3e3/a5c5e5a1e1/red", wanted: /c3$/ },
  { start: "a1c2e1d1b1/a4b4b2d4e4/red", wanted: /c4$/ },
];

/** @param {number} lesson Its step, from 0. */
export function beginLesson(lesson) {
  scrollTo(0, 0);
  return act(() =>
    begin(newWork(Tree.blank({ game: "dosa", size: 5, start: STEPS[lesson].start }), { lesson })),
  );
}

/** @param {number} lesson @returns {View} */
export function lessonView(lesson) {
  const { stone, wanted } = STEPS[lesson];
  const isDone = state.node !== ROOT;
  const isLast = lesson === STEPS.length - 1;
  /** @param {string} move */
  const play = async (move) => {
    const node = tree().add(ROOT, move);
    await show(node);
    keep();
  };
  /** @param {string} move */
  const move = (move) =>
    wanted.test(move)
      ? actInTree(() => play(move))
      : set(state.here, { chosen: null, caption: t("lesson.again") });
  const next = () =>
    isLast
      ? startGame({ board: { game: "dosa", size: 5, first: "red" }, level: 1 })
      : beginLesson(lesson + 1);
  const leave = () =>
    act(async () => {
      await returnToGame();
      await enter("play");
    });
  return {
    board: { move, isLocked: isDone, hidesRace: true, marks: stone && !isDone ? rings([stone]) : [] },
    now: [
      faint(t("lesson.title", { number: lesson + 1, count: STEPS.length })),
      h(
        "p",
        { class: `lead ${isDone ? "good" : ""}`, role: "status" },
        t(isDone ? (isLast ? "lesson.done" : "lesson.right") : `lesson.task${lesson + 1}`),
      ),
      row(
        button(isLast ? "lesson.play" : "lesson.next", next, {
          class: "primary",
          disabled: !isDone,
          "data-key": "next",
        }),
        button("lesson.leave", leave),
      ),
    ],
    panel: null,
  };
}
