// @ts-check
// The Analyse tab: a live search, and what a click on the board does.

import { button, card, faint, h, select, smallRow } from "../dom.js";
import { arrange, askLabel, playLine, setUp } from "../edit.js";
import { about, searchThreads } from "../engine.js";
import { forget, query } from "../queries.js";
import { askPlayFromHere } from "../setup.js";
import { set, state } from "../state.js";
import { t } from "../texts.js";
import { otherSide, percent, raceText, turnText } from "../words.js";
import { placeOf } from "../work.js";
import { bookPart, gamesCard } from "./book.js";
import { fileCard } from "./file.js";
import { lineMarks, lineRow, list, waiting } from "./lines.js";
import { movesCard, treeMarks } from "./moves.js";
import { proofPart } from "./proof.js";
import { questionsPart } from "./questions.js";
import { tablePart } from "./table.js";

/** A search that is left alone ends after so many milliseconds. */
const LONGEST = 600_000;
const STONE_TOOLS = ["black", "white", "empty"];

/** @param {string} move */
function exclude(move) {
  const { excluded } = state.here;
  set(state.here, {
    chosen: null,
    excluded: excluded.includes(move) ? excluded.filter((other) => other !== move) : [...excluded, move],
  });
}

/** The first click lifts a DOSA stone of either side, and the second sets it down. @param {string} point */
function moveStone(point) {
  const { stones, to_move: toMove } = state.position;
  const { lifted } = state.here;
  const isStone = stones.some((stone) => stone.at === point);
  set(state.here, { lifted: isStone ? point : null });
  if (lifted && !isStone)
    arrange(
      stones.map((stone) => (stone.at === lifted ? { ...stone, at: point } : stone)),
      toMove,
    );
}

/** Whether the click was no move. @param {string} tool @param {string} point */
function useTool(tool, point) {
  if (tool === "label") askLabel(point);
  else if (tool === "arrange") moveStone(point);
  else if (STONE_TOOLS.includes(tool)) setUp(`${tool}:${point}`);
  else return false;
  return true;
}

function changeTurn() {
  const { position } = state;
  const other = otherSide(position, position.to_move);
  return position.legal ? arrange(position.stones, other) : setUp(`turn:${other}`);
}

/** @param {{ lines: ScoredLine[], depth?: number, nodes?: number } | undefined} found @param {boolean} isBusy */
function effortText(found, isBusy) {
  const { excluded } = state.here;
  const nodes = new Intl.NumberFormat(document.documentElement.lang, { notation: "compact" }).format(
    found?.nodes ?? 0,
  );
  const drawn = found?.lines[0]?.draw;
  const parts = [
    found?.depth
      ? t("analyse.effort", { depth: found.depth, nodes })
      : t(isBusy ? "thinking" : "analyse.idle"),
    drawn != null && t("analyse.draw", { chance: percent(drawn) }),
    excluded.length && t("analyse.excluded", { moves: excluded.join(" ") }),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @returns {View} */
export function analyseView() {
  const { position, analysis, here } = state;
  const tools = position.legal
    ? ["play", "arrange", "label", "exclude"]
    : ["play", ...STONE_TOOLS, "label", "exclude"];
  const tool = tools.includes(analysis.tool) ? analysis.tool : "play";
  const [questions, proof, table] = [questionsPart(), proofPart(), tablePart()];
  const book = about.book && !position.legal ? bookPart() : null;

  const hasOtherWork = questions.isBusy || proof.isBusy || table.isBusy;
  const isPaused =
    !analysis.isLive ||
    hasOtherWork ||
    analysis.walked != null ||
    state.isMoving ||
    document.hidden ||
    Boolean(position.end);
  const fields = {
    ...placeOf(),
    lines: analysis.lineCount,
    exclude: here.excluded,
    time_ms: LONGEST,
    threads: searchThreads(),
  };
  const live = query("lines", "lines", fields, { isPaused });
  const found = live.result ?? live.progress ?? undefined;
  const lines = found?.lines ?? [];
  const isThinking = hasOtherWork || live.isBusy || (analysis.isLive && state.isMoving);
  const toggle = () => {
    set(analysis, { isLive: !isThinking, job: null, walked: isThinking ? analysis.walked : null });
    if (live.result || live.error) forget("lines");
    if (hasOtherWork || !isThinking) here.question = null;
  };

  const ownMarks = [questions.marks, proof.marks, table.marks].find((marks) => marks.length);
  const marks = [
    ...(book?.marks ?? []),
    ...(ownMarks ?? lineMarks(lines)),
    ...treeMarks(),
    ...(position.legal ? [] : here.excluded.map((at) => ({ at, kind: "excluded", text: "⊘" }))),
    ...(here.lifted ? [{ at: here.lifted, kind: "chosen" }] : []),
  ];
  const counts = [1, 3, 5, 10].map((count) => [count, t("analyse.line-count", { count })]);
  const toolChoice = select(
    "click.title",
    tools.map((tool) => [tool, t(`click.${tool}`)]),
    tool,
    (tool) => set(analysis, { tool }),
  );
  return {
    board: {
      move: tool === "exclude" ? exclude : (proof.defend ?? ((move) => playLine([move]))),
      point: (point) => useTool(tool, point),
      isLocked: proof.isLocked,
      marks,
      lines: tool === "play" && !ownMarks ? lines.map(({ line }) => line) : [],
      canStep: true,
      ghost: tool === "play" ? undefined : tool === "black" || tool === "white" ? tool : null,
    },
    now: [
      smallRow(
        h("h2", {}, turnText(position)),
        select("analyse.lines", counts, analysis.lineCount, (count) =>
          set(analysis, { lineCount: Number(count) }),
        ),
        button(isThinking ? "stop" : "analyse.think", toggle, {
          class: "primary",
          "data-key": "think",
          disabled: Boolean(position.end) && !isThinking,
        }),
      ),
      proof.now ?? [
        live.error != null && waiting(live),
        list(lines.map((found, rank) => lineRow(found, `line${rank}`))),
        !position.end && faint(effortText(found, live.isBusy)),
      ],
    ],
    panel: [
      fileCard(),
      table.card,
      card(
        "tools",
        smallRow(
          h("label", { class: "row faint" }, t("click.title"), toolChoice),
          button("analyse.other-side", changeTurn),
          position.legal?.[0] === "pass" && button("step.pass", () => playLine(["pass"])),
          button("play.from-here", askPlayFromHere, { disabled: Boolean(position.end) }),
        ),
        position.race && !position.end && position.sides.map((side) => faint(raceText(position, side))),
        proof.buttons,
        questions.buttons,
        table.buttons,
        questions.answer,
        proof.answer,
      ),
      book?.card,
      movesCard(),
      book && gamesCard(),
    ],
  };
}
