// @ts-check
// What the book knows of the position: its moves, and the games that reached it.

import { button, card, faint, field, h, select, smallRow } from "../dom.js";
import { request } from "../engine.js";
import { beginFile } from "../files.js";
import { query } from "../queries.js";
import { act, set, state } from "../state.js";
import { t } from "../texts.js";
import { ROOT } from "../tree.js";
import { moveIn, percent, sideName } from "../words.js";
import { placeOf } from "../work.js";
import { list, previewRow, waiting } from "./lines.js";

const MORE_GAMES = 40;

/** @param {{ black: number, drawn: number, white: number }} games */
const gamesText = (games) => games.black + games.drawn + games.white > 0 && t("book.games", games);

/** @returns {{ card: Child, marks: Mark[] }} */
export function bookPart() {
  const asked = query("book", "book", { ...placeOf(), filter: state.analysis.filter });
  const book = asked.result?.book;
  const moves = book?.moves ?? [];
  const rows = moves
    .filter((known) => !known.only_label)
    .map(({ move, label, comment, chance, result, basis, games }) => {
      const value = result
        ? `${t(`book.${result}`)} (${t(`book.${basis}`)})`
        : chance != null && percent(chance);
      const facts = [value, gamesText(games), label, comment].filter(Boolean).join(" · ");
      return previewRow([move], `book${move}`, [h("b", {}, move), h("span", { title: facts }, facts)]);
    });
  const comment = book?.position?.comment;
  return {
    card: card(
      "book",
      h("h2", {}, t("book.title")),
      asked.error != null && waiting(asked),
      rows.length ? list(rows) : book && faint(t("book.nothing")),
      comment && h("p", { class: "scroll remark", tabindex: 0 }, comment),
    ),
    marks: moves
      .filter((known) => known.move !== "pass")
      .map(({ move, label }) => ({ at: move, kind: "book", text: label || "•" })),
  };
}

/** @param {Asked<"games">} asked @param {number} skip Its place in their list. */
function openGame(asked, skip) {
  scrollTo(0, 0);
  return act(async () => {
    const [game] = (await request("games", { ...asked, skip, limit: 1, sgf: true })).games;
    /** @param {import("../tree.js").Tree} opened */
    const reached = (opened) =>
      opened.path(opened.gameEnd).filter((node) => moveIn(opened.at(node).steps))[(game.reached ?? 0) - 1] ??
      ROOT;
    await beginFile({ text: game.sgf }, { name: `${game.number}.sgf` }, reached);
  });
}

function filters() {
  const { filter } = state.analysis;
  /** @param {keyof typeof filter} name @param {string} value */
  const change = (name, value) => {
    const changed = { ...filter, [name]: value || null };
    // A result or an opponent is somebody's, so without a player it is black's.
    if ((changed.result || changed.opponent) && !changed.player) changed.color ??= state.position.sides[0];
    set(state.analysis, { filter: changed });
  };
  /** @param {"player" | "opponent" | "event" | "since" | "until"} name */
  const text = (name) =>
    h("input", {
      "data-key": `filter.${name}`,
      "aria-label": t(`filter.${name}`),
      value: filter[name] ?? "",
      oninput: (event) => change(name, event.target.value),
    });
  const any = ["", t("filter.any")];
  const colours = [any, ...state.position.sides.map((side) => [side, sideName(side)])];
  const results = [any, ...["win", "draw", "loss"].map((fate) => [fate, t(`book.${fate}`)])];
  const controls = [
    text("player"),
    text("opponent"),
    select("filter.color", colours, filter.color ?? "", (value) => change("color", value)),
    select("filter.result", results, filter.result ?? "", (value) => change("result", value)),
    text("event"),
    text("since"),
    text("until"),
  ];
  return h(
    "details",
    { "data-key": "filters" },
    h("summary", {}, t("filter.title")),
    h("div", { class: "stack small" }, controls.map(field)),
  );
}

export function gamesCard() {
  const { gamesShown } = state.analysis;
  const fields = { ...placeOf(), filter: state.analysis.filter };
  const asked = query("games", "games", { ...fields, limit: gamesShown });
  const { games = [], total = 0, results } = asked.result ?? {};
  const rows = games.map(({ number, black, white, result, date, event, next }, place) => {
    const text = [`${black || "?"} – ${white || "?"}`, result, date, event].filter(Boolean).join(" · ");
    return h(
      "button",
      { type: "button", "data-key": `game${number}`, onclick: () => openGame(fields, place) },
      h("b", {}, next ?? "–"),
      h("span", { title: text }, text),
    );
  });
  return card(
    "games",
    h("h2", {}, t("games.title", { count: asked.result ? total : "…" })),
    filters(),
    asked.error != null && waiting(asked),
    results && gamesText(results) && faint(String(gamesText(results))),
    list(rows),
    total > games.length &&
      smallRow(button("games.more", () => set(state.analysis, { gamesShown: gamesShown + MORE_GAMES }))),
  );
}
