// @ts-check
// The card with the work's name, what has been assumed about its file, and all that can be done with files.

import { button, card, faint, h, inEnglish, select, smallRow } from "../dom.js";
import { about } from "../engine.js";
import { assume, chooseGame, openFile, openRecord } from "../files.js";
import { ask } from "../dialog.js";
import { reopen, showRecent } from "../recent.js";
import { save, share } from "../save.js";
import { askNewBoard, ruleOptions, sizeOptions } from "../setup.js";
import { state } from "../state.js";
import { t } from "../texts.js";
import { boardTitle, endText, openingName } from "../words.js";
import { tree } from "../work.js";

const ENCODINGS = [
  "UTF-8",
  "GBK",
  "Big5",
  "Shift_JIS",
  "EUC-JP",
  "EUC-KR",
  "windows-1250",
  "windows-1251",
  "windows-1252",
  "windows-1254",
  "windows-1257",
  "windows-1258",
  "KOI8-R",
];

async function paste() {
  const text = h("textarea", {
    rows: 7,
    "data-key": "pasted",
    "aria-label": t("file.paste"),
    placeholder: t("file.paste-hint"),
  });
  if (await ask(t("file.paste"), text, "file.open")) await openRecord({ text: text.value }, "", "analyse");
}

/** @param {Event & { target: HTMLInputElement }} event */
function pickFile({ target }) {
  if (target.files?.[0]) openFile(target.files[0], "analyse");
  target.value = "";
}

/** @param {string[] | null | undefined} names */
const players = (names) => (names?.some(Boolean) ? names.map((name) => name || "?").join(" – ") : "");

/** @param {Pick<StoredRecord, "result" | "cause">} outcome */
export function resultText({ result, cause }) {
  const [first, second] = state.position.sides;
  return result && endText({ cause, winner: result === "1-0" ? first : result === "0-1" ? second : null });
}

/** @param {OpenedFile} file */
function games({ games, count }) {
  const options = games.map((game, at) => [
    at + 1,
    `${at + 1}. ${"error" in game ? t("file.broken") : players(game.players) || game.title || t("recent.game")}`,
  ]);
  return [
    games.length > 1 &&
      select("file.game", options, state.work.number, (number) => chooseGame(Number(number))),
    count > games.length && faint(t("file.first-games", { count: games.length })),
  ];
}

/** What the file does not say stays in view, also once its user has said it. @param {OpenedFile} file */
function assumptions({ assumed, encoding, source }) {
  const { rule, size } = state.position;
  const isRenju = rule !== "dosa";
  const fields = [
    isRenju &&
      (assumed.rule || source.rule) &&
      select("setup.rule", ruleOptions(), rule, (rule) => assume({ rule })),
    isRenju &&
      (assumed.size || source.size) &&
      select("setup.size", sizeOptions(about.boards.renju_sizes), parseInt(size), (size) =>
        assume({ size: Number(size) }),
      ),
    encoding &&
      (assumed.encoding || source.encoding) &&
      select(
        "file.encoding",
        [...new Set([encoding, ...ENCODINGS])].map((name) => [name]),
        encoding,
        (encoding) => assume({ encoding }),
      ),
  ].flatMap((control) => control || []);
  return fields.length > 0 && smallRow(faint(t("file.assumed")), fields);
}

export function fileCard() {
  const { work, earlier } = state;
  const file = work.file?.value;
  const { board, players: names } = tree().header;
  const name = players(names) || work.name || (work.puzzle && t("recent.puzzle"));
  const facts = [
    boardTitle(board),
    openingName(state.position),
    resultText(tree().header),
    work.isUnsaved && t("file.not-saved"),
  ];
  const open = (/** @type {any} */ event) =>
    event.target.closest("section").querySelector("input[type=file]").click();
  return card(
    "file",
    h("div", {}, name && h("h2", {}, name), faint(facts.filter(Boolean).join(" · "))),
    smallRow(
      button("file.new", askNewBoard),
      button("file.open", open),
      button("file.paste", paste),
      button("file.save", save),
      button("file.link", share),
      button("file.recent", showRecent),
      earlier && button("file.back", () => reopen((entry) => entry.id === earlier)),
    ),
    h("input", { type: "file", hidden: true, onchange: pickFile }),
    file && [
      games(file),
      assumptions(file),
      file.notes.length > 0 && inEnglish("file.notes", file.notes.join(". ")),
    ],
  );
}
