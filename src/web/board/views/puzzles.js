// @ts-check
// The Puzzles tab.

import { KINDS, advance, beginPuzzle, puzzleQuestion, puzzleRecord, takePuzzle } from "../attempt.js";
import { button, card, faint, field, h, row, select } from "../dom.js";
import { request } from "../engine.js";
import { query } from "../queries.js";
import { downloadBytes } from "../save.js";
import { act, state } from "../state.js";
import { recall, remember } from "../storage.js";
import { t } from "../texts.js";
import { actInTree, keep } from "../work.js";
import { waiting } from "./lines.js";

/** @typedef {NonNullable<PuzzleAttempt["made"]>} Made */

const DIFFICULTIES = /** @type {const} */ (["easy", "medium", "hard"]);
const JUDGE_TIME = 60_000;
/** A defence that came at once could not be followed. */
const PAUSE = 300;

/** @param {PuzzleAttempt} puzzle @param {Result<"judge">} ruling @param {Made} made */
async function takeRuling(puzzle, ruling, made) {
  const status = ruling.verdict === "right" ? "open" : ruling.verdict === "solved" ? "solved" : "failed";
  // Marks that have been corrected are as good as the solution.
  const isSpent = puzzle.isSpent || status === "solved" || made.kind === "fouls";
  if (status === "solved" && !puzzle.isSpent)
    remember("puzzles", { solved: (recall("puzzles")?.solved ?? 0) + 1 });
  await advance(puzzle, {
    status,
    ruling,
    isSpent,
    played: ruling.reply ? [...puzzle.played, ruling.reply] : puzzle.played,
  });
}

/** @param {PuzzleAttempt} puzzle @param {Made} made */
function judge(puzzle, made) {
  const { played } = puzzle;
  const fields = {
    ...KINDS[puzzle.kind][0],
    position: made.position,
    kind: made.kind,
    moves: made.moves,
    played,
    time_ms: JUDGE_TIME,
  };
  /** @param {Result<"judge">} ruling */
  const take = (ruling) =>
    state.work.puzzle === puzzle &&
    state.tab === "puzzles" &&
    puzzle.played === played &&
    puzzle.status === "checking" &&
    takeRuling(puzzle, ruling, made);
  return query("judge", "judge", fields, {
    onResult: (ruling) => setTimeout(() => act(() => take(ruling)), PAUSE),
  });
}

/** @param {PuzzleAttempt} puzzle @param {Made} made */
function verdict({ status, played, ruling }, made) {
  if (status === "solved") return t("puzzle.solved");
  if (made.kind === "fouls") {
    return status === "failed"
      ? t("puzzle.wrong-marks", { missed: ruling?.missed?.length ?? 0, extra: ruling?.extra?.length ?? 0 })
      : "";
  }
  if (status === "failed")
    return ruling?.reply ? t("puzzle.refuted", { reply: ruling.reply }) : t("puzzle.failed");
  if (status === "shown") return t("puzzle.solution", { line: made.solution.join(" ") });
  return status === "open" && played.length ? t("puzzle.go-on") : "";
}

/** The pupil marks points, and the board shows the true fouls only after that. @param {PuzzleAttempt} puzzle @returns {BoardUse} */
function markingBoard(puzzle) {
  const isOpen = puzzle.status === "open";
  const hidesFouls = isOpen || puzzle.status === "checking";
  /** @param {string} point */
  const move = (point) => {
    puzzle.played = puzzle.played.includes(point)
      ? puzzle.played.filter((other) => other !== point)
      : [...puzzle.played, point];
    keep();
  };
  return {
    move,
    isLocked: !isOpen,
    hidesFouls,
    ghost: null,
    marks: puzzle.played.map((at) => ({ at, kind: "chosen" })),
  };
}

/** @param {PuzzleAttempt} puzzle */
function choices({ kind, grade }) {
  const kinds = Object.keys(KINDS).map((kind) => [kind, t(`puzzle.${kind}`)]);
  const grades = DIFFICULTIES.map((_, grade) => [grade, t(`puzzle.grade${grade}`)]);
  return [
    field(select("puzzle.kind", kinds, kind, (kind) => act(() => beginPuzzle(kind, grade)))),
    field(select("puzzle.grade", grades, grade, (grade) => act(() => beginPuzzle(kind, Number(grade))))),
    faint(t("puzzle.count", { count: recall("puzzles")?.solved ?? 0 })),
  ];
}

/** @param {PuzzleAttempt} puzzle @param {HTMLElement} next @returns {View} */
function making(puzzle, next) {
  const [board, kind] = KINDS[puzzle.kind];
  /** @param {Result<"puzzle">} result */
  const onResult = (result) => actInTree(() => takePuzzle(puzzle, result.puzzle));
  const made = query(
    "puzzle",
    "puzzle",
    { ...board, kind, difficulty: DIFFICULTIES[puzzle.grade], seed: puzzle.seed },
    { onResult },
  );
  return {
    board: { move() {}, isLocked: true, hidesRace: true },
    now: [
      h("p", { class: "lead", role: "status" }, t("puzzle.making")),
      waiting({ error: made.error }),
      row(next),
    ],
    panel: card("choices", choices(puzzle)),
  };
}

/** @returns {View} */
export function puzzlesView() {
  const { puzzle } = state.work;
  // Another work is being opened, and its tab comes next.
  if (!puzzle) return { board: { move() {}, isLocked: true }, now: null, panel: null };
  const { made, status } = puzzle;
  const next = button("puzzle.next", () => act(() => beginPuzzle(puzzle.kind, puzzle.grade)), {
    class: status === "solved" && "primary",
  });
  if (!made) return making(puzzle, next);

  const isMarking = made.kind === "fouls";
  const judging = status === "checking" ? judge(puzzle, made) : null;
  /** @param {Partial<PuzzleAttempt>} changes @param {number} [shown] */
  const change = (changes, shown) => actInTree(() => advance(puzzle, changes, shown));
  const retry = () => change({ played: [], status: "open" });
  const reveal = () => change({ played: made.solution, status: "shown", isSpent: true }, 1);
  const saveSgf = () =>
    act(async () =>
      downloadBytes(
        (await request("write", { format: "sgf", record: puzzleRecord(puzzle, made) })).bytes,
        "sgf",
      ),
    );
  /** @type {BoardUse} */
  const playing = {
    move: (move) => change({ played: [...puzzle.played, move], status: "checking" }),
    isLocked: status !== "open",
    canStep: status === "shown",
    hidesRace: status === "open" || status === "checking",
  };
  return {
    board: isMarking ? markingBoard(puzzle) : playing,
    now: [
      h("p", { class: "lead", role: "status" }, puzzleQuestion(made)),
      judging?.error != null && waiting(judging),
      h(
        "p",
        { class: `note ${status === "failed" ? "bad" : "good"}`, role: "status" },
        verdict(puzzle, made),
      ),
      row(
        isMarking &&
          status === "open" &&
          button("puzzle.check", () => change({ status: "checking" }), {
            class: "primary",
            disabled: !puzzle.played.length,
          }),
        puzzle.played.length > 0 &&
          button("puzzle.retry", retry, { class: status === "failed" && "primary" }),
        button("puzzle.reveal", reveal),
        next,
      ),
    ],
    panel: card("choices", choices(puzzle), row(button("puzzle.save", saveSgf))),
  };
}
