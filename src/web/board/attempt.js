// @ts-check
// An attempt at a puzzle. The service makes the puzzle and judges each move, and the moves go into the tree.

import { state } from "./state.js";
import { counted, t } from "./texts.js";
import { ROOT, Tree } from "./tree.js";
import { sideName } from "./words.js";
import { after, begin, describe, keep, newWork, placeOf, stand, tree } from "./work.js";

/** @type {Board} */
const RENJU = { game: "renju", rule: "renju", size: 15 };
/** @type {Board} */
const DOSA = { game: "dosa", size: 5 };
/** For each choice: its board, and what it asks. @type {Record<string, [Board, Asked<"puzzle">["kind"]]>} */
export const KINDS = {
  vcf: [RENJU, "vcf"],
  vct: [RENJU, "vct"],
  hold: [RENJU, "hold"],
  fouls: [RENJU, "fouls"],
  dosa: [DOSA, "win"],
  "dosa-hold": [DOSA, "hold"],
};

/** @param {string} kind @param {number} grade */
export function beginPuzzle(kind, grade) {
  /** @type {PuzzleAttempt} */
  const puzzle = {
    kind,
    grade,
    seed: Math.floor(Math.random() * 1e9),
    played: [],
    status: "open",
    isSpent: false,
  };
  return begin(newWork(Tree.blank(KINDS[kind][0]), { puzzle }));
}

/** @param {NonNullable<PuzzleAttempt["made"]>} made */
export const puzzleQuestion = ({ kind, to_move: side, moves }) =>
  t(`puzzle.ask-${kind}`, { side: sideName(side), moves: counted(moves) });

/** A tree that starts from the puzzle's position. @param {PuzzleAttempt} puzzle @param {string} position */
function startOf(puzzle, position) {
  const [board] = KINDS[puzzle.kind];
  return board.game === "dosa" ? Tree.blank({ ...board, start: position }) : Tree.blank(board, position);
}

/** @param {PuzzleAttempt} puzzle @param {NonNullable<PuzzleAttempt["made"]>} made */
export const takePuzzle = (puzzle, made) =>
  begin(newWork(startOf(puzzle, made.position), { puzzle: { ...puzzle, made } }));

/** The moves on the board. Points that are marked as forbidden are none. @param {PuzzleAttempt} puzzle */
const movesOf = (puzzle) => (puzzle.made?.kind === "fouls" ? [] : puzzle.played);

/** Where the attempt stands, once any of its moves that were deleted are back. While the solution is shown, its user steps through that. */
export function restoreAttempt() {
  const { puzzle } = state.work;
  if (!puzzle || puzzle.status === "shown") return null;
  return movesOf(puzzle).reduce((node, move) => tree().add(node, move), ROOT);
}

/** Changes the attempt, and shows the position after so many of its moves. @param {PuzzleAttempt} puzzle @param {Partial<PuzzleAttempt>} changes */
export async function advance(puzzle, changes, shown = Infinity) {
  const moves = movesOf({ ...puzzle, ...changes });
  const position = await describe(after(placeOf(ROOT), moves.slice(0, shown)));
  Object.assign(puzzle, changes);
  const end = moves.reduce((node, move) => tree().add(node, move), ROOT);
  if (puzzle.status === "shown" || puzzle.status === "solved") tree().promote(end);
  stand(tree().path(end)[Math.min(shown, moves.length)], position);
  keep();
}

/** The puzzle as a record, with its question and its solution. @param {PuzzleAttempt} puzzle @param {NonNullable<PuzzleAttempt["made"]>} made */
export function puzzleRecord(puzzle, made) {
  const written = startOf(puzzle, made.position);
  written.edit(ROOT, { comment: puzzleQuestion(made) });
  if (made.kind === "fouls")
    written.edit(written.add(ROOT, ""), { labels: made.solution.map((point) => [point, "X"]) });
  else made.solution.reduce((node, move) => written.add(node, move), ROOT);
  return written.record();
}
