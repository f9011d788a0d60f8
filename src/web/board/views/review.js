// @ts-check
// The Review tab: the graph and the faults of the game, and a verdict on any other move.

import { button, card, faint, h, select, smallRow } from "../dom.js";
import { go, playLine } from "../edit.js";
import { searchThreads } from "../engine.js";
import { forget, query } from "../queries.js";
import { outcomeAt } from "../session.js";
import { askPlayFromHere } from "../setup.js";
import { set, state } from "../state.js";
import { counted, t } from "../texts.js";
import { ROOT } from "../tree.js";
import { lineName, moveIn, otherSide, percent, pointsIn, sideName, turnText } from "../words.js";
import { after, keep, nodeAt, placeOf, tree } from "../work.js";
import { fileCard, resultText } from "./file.js";
import { graph } from "./graph.js";
import { lineRow, list, rings, waiting } from "./lines.js";
import { movesCard, treeMarks } from "./moves.js";

/**
 * @typedef {Result<"review">["moves"][number]} Judged
 * @typedef {NonNullable<Work["review"]> & { nodes: number[] }} Review `nodes` has each move's node, after the start's.
 */

const LINE_SHOWN = 9;
const HOLDING_NAMED = 4;
const TRY_TIME = 1500;

/** @param {number} end */
const moveNodes = (end) => [
  ROOT,
  ...tree()
    .path(end)
    .filter((node) => moveIn(tree().at(node).steps)),
];

/** The work's review, unless its moves are no longer in the tree. @returns {Review | null} */
function keptReview() {
  const { review } = state.work;
  const end = review && nodeAt(review.place);
  return review && end != null ? { ...review, nodes: moveNodes(end) } : null;
}

/** @param {number} end The last node of the line. */
function reviewing(end) {
  const place = placeOf(end);
  const { imposed } = tree().header;
  /** @param {Result<"review">} found */
  const onResult = ({ moves, losing_move: losing }) => {
    state.work.review = { place, moves, losing };
    state.review.wanted = null;
    keep();
  };
  return query(
    "review",
    "review",
    { ...place, ...outcomeAt(end), imposed, time_ms: state.review.time, threads: searchThreads() },
    { onResult },
  );
}

/** @param {Review} review @param {Judged} judged */
function faults({ losing }, judged) {
  const found = {
    loses: losing === judged.number,
    blunder: judged.blunder,
    allows: judged.allowed_win,
    misses: judged.missed_win,
    lopsided: judged.tilt?.lopsided,
    colour: judged.tilt?.wrong_colour,
  };
  return Object.entries(found)
    .flatMap(([fault, isSo]) => (isSo ? [t(`fault.${fault}`)] : []))
    .join(", ");
}

/** The reviewed line's last move on the way to the present node. @param {Review} review */
function presentNumber({ nodes }) {
  const path = tree().path(state.node);
  return nodes.findLastIndex((node) => path.includes(node));
}

/** Why a DOSA move was bad, in a child's words. @param {Judged} judged */
function reasons({ side, allowed_win: allowed, missed_win: missed }) {
  const [mover, other] = [side, otherSide(state.position, side)];
  const sentences = [];
  if (missed)
    sentences.push(
      t("why.missed", {
        side: sideName(mover),
        moves: counted(Math.ceil(missed.line.length / 2)),
        move: missed.line[0],
      }),
    );
  if (allowed) {
    const finished = query("finished", "position", after(placeOf(), allowed.line)).result?.race?.[
      /** @type {"red" | "white"} */ (other)
    ];
    const values = {
      side: sideName(other),
      moves: counted(Math.ceil(allowed.line.length / 2)),
      move: allowed.line[0],
    };
    sentences.push(
      finished ? t("why.fills", { ...values, line: lineName(finished) }) : t("why.wins", values),
    );
    if (allowed.holding.length)
      sentences.push(
        t("why.holding", {
          side: sideName(mover),
          moves: allowed.holding.slice(0, HOLDING_NAMED).join(", "),
        }),
      );
  }
  return sentences.join(" ");
}

/** @param {string} side @param {number} chance */
const chanceText = (side, chance) =>
  !state.position.legal && t("review.chance", { side: sideName(side), chance: percent(chance) });

/** What the review says of the present move. @param {Review} review @param {Judged} judged @returns {Pick<View, "now"> & Partial<BoardUse>} */
function verdict(review, judged) {
  const before = tree().at(state.node).parent ?? ROOT;
  const fault = faults(review, judged);
  const better =
    judged.best_line[0] === judged.move
      ? null
      : (judged.missed_win?.line ?? judged.best_line.slice(0, LINE_SHOWN));
  const ringed = better && fault ? pointsIn(better[0]).slice(-1) : [];
  const why = state.position.legal && reasons(judged);
  const now = [
    h(
      "p",
      {},
      h("b", {}, `${judged.number}. ${judged.move}`),
      ` ${chanceText(judged.side, judged.chance) || ""} `,
      fault && h("span", { class: "bad" }, fault),
    ),
    why && h("p", {}, why),
    better &&
      !why &&
      h(
        "p",
        {},
        t(judged.best_from_book ? "review.book-better" : "review.better", { line: better.join(" ") }),
      ),
    smallRow(
      better && button("review.show", () => playLine(better, before, 1)),
      button("review.try", () => go(before)),
    ),
  ];
  /** The ring stands for the better move, in place of the one that was made. @param {string} point */
  const point = (point) => {
    if (!better || !ringed.includes(point) || state.here.chosen) return false;
    playLine(better.slice(0, 1), before);
    return true;
  };
  return { now, marks: rings(ringed), point };
}

/** What the engine makes of a position outside the game. @param {Review} review @param {number} number */
function trial(review, number) {
  const { position } = state;
  const asked = query(
    "trial",
    "lines",
    { ...placeOf(), lines: 1, time_ms: TRY_TIME },
    { isPaused: state.isMoving || Boolean(position.end) },
  );
  const [line] = (asked.result ?? asked.progress)?.lines ?? [];
  const replaced = review.moves[number];
  const own =
    line &&
    replaced &&
    chanceText(replaced.side, replaced.side === position.to_move ? line.chance : 1 - line.chance);
  return [
    h("p", {}, h("b", {}, position.end ? turnText(position) : t("review.trying")), own && ` ${own}`),
    line && list(lineRow(line, "answer")),
    smallRow(button("review.back", () => go(review.nodes[Math.min(number + 1, review.moves.length)]))),
    replaced &&
      !position.legal &&
      faint(t("review.in-game", { move: replaced.move, chance: percent(replaced.chance) })),
  ];
}

/** @param {Review} review */
function summary(review) {
  const faulty = review.moves.filter((judged) => faults(review, judged));
  const rows = faulty.map((judged) => {
    const content = [
      h("b", {}, `${judged.number}. ${judged.move}`),
      h("span", {}, `${sideName(judged.side)}: ${faults(review, judged)}`),
    ];
    return h(
      "button",
      { type: "button", "data-key": `fault${judged.number}`, onclick: () => go(review.nodes[judged.number]) },
      content,
    );
  });
  const outcome = outcomeAt(nodeAt(review.place));
  return [
    outcome
      ? resultText(outcome) && h("p", { class: "lead" }, resultText(outcome))
      : [
          h("p", { class: "bad" }, t("review.other")),
          smallRow(button("review.game", () => run(tree().gameEnd))),
        ],
    review.moves.length > 0 &&
      graph(
        review.moves,
        faulty.map((judged) => judged.number),
        presentNumber(review),
        (number) => go(review.nodes[number]),
      ),
    rows.length ? h("div", { class: "list wrapped" }, rows) : h("p", { class: "good" }, t("review.clean")),
  ];
}

/** @param {number} end */
function run(end) {
  forget("review");
  set(state.review, { wanted: placeOf(end), isStopped: false });
}

/** @returns {View} */
export function reviewView() {
  const { wanted, isStopped, time } = state.review;
  const review = wanted ? null : keptReview();
  const end = (wanted && nodeAt(wanted)) ?? tree().gameEnd;
  const hasMoves = moveNodes(end).length > 1;
  const search = !review && hasMoves && !isStopped ? reviewing(end) : null;

  /** @type {Pick<View, "now"> & Partial<BoardUse>} */
  let present = {
    now: search
      ? [h("p", {}, t("review.running")), waiting(search)]
      : h("p", {}, t(hasMoves ? "review.stopped" : "review.empty")),
  };
  if (review) {
    const number = presentNumber(review);
    const isInGame = tree()
      .path(nodeAt(review.place) ?? ROOT)
      .includes(state.node);
    if (!isInGame) present = { now: trial(review, number) };
    else if (number > 0 && review.nodes[number] === state.node)
      present = verdict(review, review.moves[number - 1]);
    else present = { now: h("p", {}, t("review.hint")) };
  }
  const lineEnd = tree().path(tree().gameEnd).includes(state.node)
    ? tree().gameEnd
    : tree().lineEnd(state.node);
  const times = [
    [100, t("review.quick")],
    [250, t("review.usual")],
    [1500, t("review.deep")],
  ];
  const head = smallRow(
    h("h2", {}, t("tab.review")),
    select("review.effort", times, time, (time) => set(state.review, { time: Number(time) })),
    search?.isBusy
      ? button("stop", () => set(state.review, { isStopped: true, wanted: null }), { "data-key": "run" })
      : button("review.run", () => run(lineEnd), {
          "data-key": "run",
          disabled: moveNodes(lineEnd).length < 2,
        }),
  );
  return {
    board: {
      move: (move) => playLine([move]),
      point: present.point,
      marks: [...treeMarks(), ...(present.marks ?? [])],
      canStep: true,
    },
    now: present.now,
    panel: [
      card(
        "review",
        head,
        review && summary(review),
        smallRow(button("play.from-here", askPlayFromHere, { disabled: Boolean(state.position.end) })),
      ),
      movesCard(),
      fileCard(),
    ],
  };
}
