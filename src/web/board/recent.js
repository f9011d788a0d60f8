// @ts-check
// The list of the works that the browser keeps.

import { ask } from "./dialog.js";
import { faint, h, iconButton } from "./dom.js";
import { act, state } from "./state.js";
import { entries, tidy } from "./storage.js";
import { enter } from "./tabs.js";
import { counted, t } from "./texts.js";
import { boardTitle } from "./words.js";
import { keeping, resumeLatest } from "./work.js";

/** @import { Entry } from "./storage.js" */

/** @param {(entry: Entry) => boolean} fits */
export function reopen(fits) {
  return act(async () => {
    if (!(await resumeLatest(fits))) return;
    const { puzzle, play } = state.work;
    if (state.tab === "analyse" || state.tab === "review") await enter(state.tab);
    else await enter(puzzle ? "puzzles" : play ? "play" : "analyse");
  });
}

/** @param {Entry} entry */
function entryRow({ key, time, summary }) {
  const when = new Intl.DateTimeFormat(document.documentElement.lang, {
    dateStyle: "short",
    timeStyle: "short",
  }).format(time);
  const name = summary.name || t(`recent.${summary.kind}`);
  const facts = [
    boardTitle(summary.board),
    counted(summary.moves),
    when,
    summary.isUnsaved && t("file.not-saved"),
  ];
  const open = () => reopen((entry) => entry.key === key);
  const remove = async () => {
    if (summary.isUnsaved && !(await ask(name, h("p", {}, t("recent.delete-question")), "moves.delete")))
      return;
    await act(() => tidy([key]));
    node.remove();
  };
  const text = h("span", {}, h("strong", {}, name), h("br", {}), facts.filter(Boolean).join(" · "));
  const opener = h("button", { "data-key": "reopen", onclick: open }, text);
  const node = h(
    "div",
    { class: "entry" },
    opener,
    iconButton("close", remove, { "aria-label": t("moves.delete"), title: t("moves.delete") }),
  );
  return node;
}

export async function showRecent() {
  const others = (await entries()).filter((entry) => !keeping.keys.includes(entry.key));
  const list = others.length
    ? h("div", { class: "list wrapped" }, others.map(entryRow))
    : h("p", {}, t("recent.none"));
  await ask(t("file.recent"), [faint(t("recent.about")), list], null);
}
