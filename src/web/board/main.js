// @ts-check
// Starts the page, and draws the state whenever it changes.

import { button, errorText, h, iconButton, patch, select } from "./dom.js";
import { connect, connection, isServed } from "./engine.js";
import { followLink, openFile, openRecord } from "./files.js";
import { forgetUnwanted } from "./queries.js";
import { beginGame, runClocks } from "./session.js";
import { announcer, controls, drawBoard, stepByKey, view } from "./stage.js";
import { act, complain, drawWith, notify, redraw, set, state } from "./state.js";
import { openStorage, recall, remember, tidy } from "./storage.js";
import { TABS, enter, followOtherTab, isOffered, openTab } from "./tabs.js";
import { LANGUAGES, browserLanguage, speak, t } from "./texts.js";
import { takeOverVersion1 } from "./version-1.js";
import { analyseView } from "./views/analyse.js";
import { lessonView } from "./views/lesson.js";
import { scrollToMove } from "./views/moves.js";
import { playView } from "./views/play.js";
import { puzzlesView } from "./views/puzzles.js";
import { reviewView } from "./views/review.js";
import { hasUnsaved, keeping, rememberPlace, resumeLatest, resumePlace } from "./work.js";

const VIEWS = { play: playView, analyse: analyseView, review: reviewView, puzzles: puzzlesView };
/** The run of `stoneline board` whose file has been opened. */
const RUN = "stoneline.run";
const root = document.documentElement;
const parts = {
  header: h("header", {}),
  settings: h("div", { class: "settings row" }),
  controls: h("div", { class: "controls" }),
  caption: h("p", { class: "caption faint", role: "status" }),
  now: h("section", { class: "now card" }),
  panel: h("div", { class: "panel" }),
  notices: h("div", { class: "notices" }),
};
const page = h(
  "main",
  {},
  parts.header,
  h("div", { class: "stage" }, view.node, parts.controls, parts.caption),
  h("div", { class: "side" }, parts.now, parts.panel),
  parts.settings,
);

/** The last input came from the keyboard, whose focus must then not get lost. */
let isByKeys = false;

function toggleTheme() {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  remember("settings", { theme: root.dataset.theme });
}

/** @param {string} language */
async function changeLanguage(language) {
  await speak(language).catch(complain);
  remember("settings", { language: root.lang });
  set(state.here, { caption: "" });
}

function notices() {
  const { notice } = state;
  const lasting = [
    connection.trouble && t(`error.${connection.trouble}`),
    keeping.hasFailed && t("error.storage"),
  ];
  return [
    lasting.map((text) => text && h("p", { class: "notice bad", role: "alert" }, text)),
    notice &&
      h(
        "div",
        { class: "notice", role: notice.isError ? "alert" : "status" },
        notice.isError ? errorText(notice) : h("p", {}, notice.text),
        iconButton("close", () => set(state, { notice: null })),
      ),
  ];
}

function draw() {
  const focused = document.activeElement;
  const { board, now, panel } =
    state.tab === "play" && state.work.lesson != null ? lessonView(state.work.lesson) : VIEWS[state.tab]();
  forgetUnwanted();
  drawBoard(board);
  const tabs = TABS.map((tab) =>
    button(`tab.${tab}`, () => openTab(tab), {
      "aria-current": tab === state.tab && "page",
      disabled: !isOffered(tab),
    }),
  );
  page.className = board.canStep ? "stepping" : "";
  patch(parts.header, [
    h("h1", {}, h("img", { src: "icon.svg", alt: "" }), "Stoneline"),
    h("nav", { "aria-label": t("tabs") }, tabs),
  ]);
  patch(parts.settings, [
    select("language", Object.entries(LANGUAGES), root.lang, changeLanguage),
    iconButton("theme", toggleTheme),
  ]);
  patch(parts.controls, controls());
  patch(parts.caption, state.here.caption);
  patch(parts.now, now);
  patch(parts.panel, panel);
  patch(parts.notices, notices());
  scrollToMove();
  if (isByKeys && (!focused?.isConnected || focused.matches(":disabled")))
    view.node.focus({ preventScroll: true });
}

function listen() {
  /** @param {Event} event @param {DataTransfer | null} data */
  const receive = (event, data) => {
    const [file, text] = [data?.files[0], data?.getData("text/plain")];
    const isField = event.target instanceof Element && event.target.closest("input, textarea");
    if (!file && (isField || !text?.trim())) return;
    event.preventDefault();
    if (file) openFile(file, "review");
    else openRecord({ text }, "", "review");
  };
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  addEventListener("paste", (event) => receive(event, event.clipboardData));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("hashchange", followLink);
  addEventListener("keydown", stepByKey);
  for (const name of ["keydown", "pointerdown"])
    addEventListener(name, () => (isByKeys = name === "keydown"), true);
  document.addEventListener("visibilitychange", redraw);
  addEventListener("pagehide", rememberPlace);
  addEventListener(
    "beforeunload",
    (event) => keeping.hasFailed && hasUnsaved(state.work) && event.preventDefault(),
  );
  // Whoever comes back to this tab takes the game over.
  for (const name of ["focus", "pointerdown", "keydown"])
    addEventListener(name, () => state.isFollowing && set(state, { isFollowing: false }));
}

async function start() {
  /** @type {{ tab?: Tab, language?: string, theme?: string }} */
  const settings = recall("settings") ?? {};
  const tab = TABS.find((tab) => tab === settings.tab) ?? "play";
  state.tab = tab;
  if (settings.theme) root.dataset.theme = settings.theme;
  await speak(settings.language && settings.language in LANGUAGES ? settings.language : browserLanguage());
  connection.onChange = () =>
    patch(
      document.body,
      h("p", { id: "start", role: "alert" }, connection.trouble && t(`error.${connection.trouble}`)),
    );
  const { file, run } = await connect();
  await act(async () => {
    await openStorage(followOtherTab).catch(() => set(keeping, { hasFailed: true }));
    const taken = (await takeOverVersion1(tab).catch(complain)) ?? [];
    if (taken.length > 1) notify(t("recent.moved"));
    const resuming = taken.length ? resumeLatest((entry) => entry.key === taken.at(-1)) : resumePlace();
    if (!(await resuming.catch(complain))) await beginGame({});
    await enter(tab);
  });
  // A reload must not open the command's file over the work that came after it.
  if (file && run !== localStorage.getItem(RUN)) await openRecord(file.read, file.name, "analyse");
  if (run) localStorage.setItem(RUN, run);
  await followLink();

  document.body.replaceChildren(page, parts.notices, announcer);
  connection.onChange = redraw;
  drawWith(draw);
  listen();
  runClocks();
  tidy([]).catch(() => {});
  // Where a browser allows no such worker, the site still works, but only online.
  if (!isServed) navigator.serviceWorker?.register("offline.js").catch(() => {});
}

start().catch((error) =>
  patch(document.body, h("p", { id: "start", role: "alert" }, `Stoneline cannot start: ${error.message}`)),
);
