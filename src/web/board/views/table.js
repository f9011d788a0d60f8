// @ts-check
// An opening's table. It is searched for ever longer while it is watched, and stays in view as moves are made.

import { button, card, faint, h, numbers, progressBar, select, smallRow } from "../dom.js";
import { addLine, playLine, setBoard } from "../edit.js";
import { request, searchThreads } from "../engine.js";
import { query } from "../queries.js";
import { openingRuleOptions } from "../setup.js";
import { showLine } from "../stage.js";
import { set, state } from "../state.js";
import { t } from "../texts.js";
import { moveIn, percent, sideName } from "../words.js";
import { actInTree, after, keep, nodeAt, placeOf, tree } from "../work.js";
import { lineMarks, list, rings, waiting } from "./lines.js";

/** @typedef {Extract<Result<"opening">, { table: unknown }>} Table */

const FIRST_SEARCH = 1000;
const LONGEST_SEARCH = 128_000;
/** The choice of an opening rule is offered up to so many stones. */
const OPENING_STONES = 5;

/** The table of the present position, or else of the latest one on the way to it. */
function nearestTable() {
  const path = tree().path(state.node);
  const found = (state.work.tables ?? []).map((table) => ({ table, node: nodeAt(table.place) ?? -1 }));
  return found
    .filter(({ node }) => path.includes(node))
    .sort((one, other) => path.indexOf(other.node) - path.indexOf(one.node))[0];
}

/** @param {string} declared */
function beginTable(declared) {
  const tables = state.work.tables ?? [];
  const known = tables.find((table) => nodeAt(table.place) === state.node);
  if (known?.declared !== declared) {
    state.work.tables = [
      ...tables.filter((table) => table !== known),
      { place: placeOf(), declared, time: FIRST_SEARCH / 2 },
    ];
  }
  state.here.question = null;
  set(state.analysis, { job: "table", offers: null });
}

/** @param {OpeningTable} table */
function sharpen(table) {
  const time = 2 * table.time;
  /** @param {Result<"opening">} result */
  const onResult = (result) => {
    Object.assign(table, { result, time });
    if (time >= LONGEST_SEARCH) state.analysis.job = null;
    keep();
  };
  const place = after(table.place, table.declared ? [`declare:${table.declared}`] : []);
  return query("table", "opening", { ...place, time_ms: time, threads: searchThreads() }, { onResult });
}

/** Adds the fourth move if it is still to come, and the offers with the decisions that the rule wants before them. @param {number} node @param {string[]} steps @param {string[]} points */
async function makeOffers(node, steps, points) {
  const due = async () => (await request("position", after(placeOf(node), steps))).due;
  if ((await due())?.declare) steps.push(`declare:${points.length}`);
  const next = await due();
  if (next?.swap && !next.offers) steps.push("stay");
  await addLine(node, [...steps, ...points.map((point) => `offer:${point}`)]);
  state.analysis.offers = null;
}

/** A button that plays `steps` from the table's node. @param {number} node @param {string[]} steps @param {string[]} line @param {Child} content @param {import("../dom.js").Attributes} [attributes] */
function cell(node, steps, line, content, attributes) {
  /** @param {string[]} shown */
  const hover = (shown) => (/** @type {PointerEvent} */ event) =>
    event.pointerType === "mouse" && node === state.node && showLine(shown);
  const handlers = {
    onpointerenter: hover(line),
    onpointerleave: hover([]),
    onclick: () => playLine(steps, node),
  };
  return h(
    "button",
    { type: "button", "data-key": `cell ${steps.join(" ")}`, ...handlers, ...attributes },
    content,
  );
}

/** @param {Table["table"][number]} fourth @param {number} node @param {boolean} hasFourth The fourth move is on the board at `node`. */
function tableRow({ move, fifths }, node, hasFourth) {
  const { offers } = state.analysis;
  const before = hasFourth ? [] : [move];
  const marked = offers?.fourth === move ? offers.points : [];
  const cells = fifths.map((fifth, rank) => {
    const isMarked = marked.includes(fifth.move);
    const points = isMarked ? marked.filter((point) => point !== fifth.move) : [...marked, fifth.move];
    const marking = {
      "aria-pressed": String(isMarked),
      onclick: () => set(state.analysis, { offers: { fourth: move, points } }),
    };
    const content = [h("small", {}, String(rank + 1)), `${fifth.move} ${percent(fifth.chance)}`];
    return cell(node, [...before, fifth.move], [...before, ...fifth.line], content, {
      title: t("table.depth", { depth: fifth.depth }),
      ...(offers && marking),
    });
  });
  return h(
    "div",
    { class: "fourth", "data-key": `fourth ${move}` },
    cell(node, before, before, h("b", {}, move)),
    h("div", { class: "fifths" }, cells),
  );
}

/** @param {boolean | null} swap */
const swapText = (swap) => (swap == null ? "" : t(swap ? "table.swap" : "table.stay"));

/** @param {Result<"opening">} result @param {OpeningTable} table @param {number} node @returns {{ content: Child, marks: Mark[] }} */
function shown(result, { place, declared }, node) {
  const made = place.position.filter(moveIn).length;
  if ("openings" in result) {
    const rows = result.openings.map(({ code, moves, advice }) => {
      const content = [
        h("b", {}, percent(advice.chance)),
        h("span", {}, `${code} ${t(`opening.${code}`)} · ${moves.join(" ")}`),
      ];
      return cell(node, moves.slice(made), moves.slice(made), content);
    });
    return { content: [faint(t("table.chances")), list(rows)], marks: [] };
  }
  if (!("table" in result)) {
    return {
      content: h(
        "p",
        {},
        `${sideName("black")} ${percent(result.advice.chance)}. ${swapText(result.advice.swap)}`,
      ),
      marks: [],
    };
  }
  const { advice, table } = result;
  const { offers } = state.analysis;
  const hasFourth = place.position.includes(advice.fourth);
  const before = [
    ...(declared ? [`declare:${declared}`] : []),
    ...(hasFourth || !offers ? [] : [offers.fourth]),
  ];
  const content = [
    h(
      "p",
      {},
      `${t("table.best", { fourth: advice.fourth, number: advice.number, chance: percent(advice.chance) })} ${swapText(advice.swap)}`,
    ),
    smallRow(
      button(
        "table.mark",
        () => set(state.analysis, { offers: offers ? null : { fourth: "", points: [] } }),
        { "aria-pressed": String(offers != null) },
      ),
      offers &&
        button("table.offer", () => actInTree(() => makeOffers(node, [...before], offers.points)), {
          class: "primary",
          disabled: !offers.points.length,
        }),
    ),
    h(
      "div",
      { class: "scroll" },
      table.map((fourth) => tableRow(fourth, node, hasFourth)),
    ),
    faint(t("table.chances")),
  ];
  if (node !== state.node) return { content, marks: [] };
  if (offers?.points.length) return { content, marks: rings([offers.fourth, ...offers.points]) };
  return { content, marks: hasFourth ? lineMarks(table[0].fifths) : rings([advice.fourth]) };
}

/** @param {OpeningTable | undefined} table The present position's. */
function buttons(table) {
  const { position } = state;
  if (position.legal || position.stones.length > OPENING_STONES) return null;
  const { board } = tree().header;
  const declared = table?.declared ?? "";
  const counts = [
    ["", "N = ?"],
    ...numbers(1, position.declarable ?? 0).map((number) => [number, `N = ${number}`]),
  ];
  return smallRow(
    select("setup.opening-rule", openingRuleOptions(position), board.opening_rule ?? "none", (rule) =>
      actInTree(() => setBoard({ ...board, opening_rule: rule })),
    ),
    position.preparable &&
      position.declarable != null &&
      select("tools.declared", counts, declared, beginTable),
    button("tools.opening", () => beginTable(declared), { disabled: !position.preparable }),
  );
}

export function tablePart() {
  const nearest = nearestTable();
  if (!nearest) return { buttons: buttons(undefined), card: null, marks: [], isBusy: false };
  const { table, node } = nearest;
  const search = state.analysis.job === "table" ? sharpen(table) : null;
  const { content, marks } = table.result ? shown(table.result, table, node) : { content: null, marks: [] };
  const toggle = button(
    search ? "stop" : "table.sharpen",
    () => set(state.analysis, { job: search ? null : "table" }),
    { "data-key": "sharpen" },
  );
  const effort = table.result && faint(t("table.time", { seconds: table.time / 1000 }));
  return {
    buttons: buttons(node === state.node ? table : undefined),
    card: card(
      "table",
      smallRow(h("h2", {}, t("tools.opening")), effort, toggle),
      search && (search.error ? waiting(search) : progressBar()),
      content,
    ),
    marks,
    isBusy: Boolean(search?.isBusy),
  };
}
