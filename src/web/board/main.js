// @ts-check
// Starts the page, and switches its tabs, its language and its colours.

import { Analyse } from "./analyse.js";
import { button, complain, fill, h, iconButton, keep, recall, row, select } from "./dom.js";
import { connect, isServed, post } from "./engine.js";
import { openFile, openRecord } from "./files.js";
import { Play } from "./play.js";
import { Puzzles } from "./puzzles.js";
import { Review } from "./review.js";
import { stage } from "./stage.js";
import { study } from "./study.js";
import { LANGUAGES, browserLanguage, speak, t } from "./texts.js";

const root = document.documentElement;
/** @type {{ tab?: string, language?: string, theme?: string, run?: string }} */
const settings = recall("settings") ?? {};
const play = new Play(openTab);
/** @type {Record<string, Mode>} */
const modes = { play, analyse: new Analyse(), review: new Review(), puzzles: new Puzzles(openTab) };
const header = h("header", {});
const side = h("div", {});
/** @type {Mode | null} */
let mode = null;

/** @param {typeof settings} changed */
const remember = (changed) => keep("settings", Object.assign(settings, changed));

function toggleTheme() {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  remember({ theme: root.dataset.theme });
}

/** @param {string} language */
async function changeLanguage(language) {
  await speak(language);
  remember({ language });
  openTab(settings.tab ?? "play");
}

/** @param {string} tab */
function openTab(tab) {
  mode?.leave();
  study.onChange = () => {};
  mode = modes[tab];
  remember({ tab });
  const tabs = Object.keys(modes).map((name) => button(`tab.${name}`, () => openTab(name), { "aria-current": name === tab && "page" }));
  fill(header, h("h1", {}, h("img", { src: "icon.svg", alt: "" }), "Stoneline"), h("nav", { "aria-label": t("tabs") }, tabs),
    row(select("language", Object.entries(LANGUAGES), root.lang, (language) => changeLanguage(language).catch(complain)), iconButton("theme", toggleTheme)));
  fill(side, mode.enter());
}

/** Shows a record that has come from outside. @param {Promise<boolean>} opening @param {string} tab For one who is in no tab that shows records. */
async function arrive(opening, tab) {
  if (await opening.catch(complain) && mode !== modes.analyse && mode !== modes.review) openTab(tab);
}

async function followLink() {
  const link = location.hash;
  if (!link.includes("moves=")) return;
  history.replaceState(null, "", location.pathname + location.search);
  await arrive(openRecord({ text: link }, ""), "analyse");
}

function listen() {
  addEventListener("hashchange", followLink);
  addEventListener("dragover", (event) => event.preventDefault());
  /** @param {Event} event @param {DataTransfer | null} data */
  const receive = (event, data) => {
    const [file, text] = [data?.files[0], data?.getData("text/plain")];
    const isField = event.target instanceof Element && event.target.closest("input, textarea");
    if (!file && (isField || !text?.trim())) return;
    event.preventDefault();
    arrive(file ? openFile(file) : openRecord({ text: text ?? "" }, ""), "review");
  };
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  addEventListener("paste", (event) => receive(event, event.clipboardData));
}

async function start() {
  if (settings.theme) root.dataset.theme = settings.theme;
  await Promise.all([speak(settings.language && settings.language in LANGUAGES ? settings.language : browserLanguage()), connect()]);
  document.body.replaceChildren(header, h("main", {}, stage.node, side));
  await Promise.all([study.restore(), play.restore()]);
  openTab(settings.tab && settings.tab in modes ? settings.tab : "play");
  listen();
  const { file, run } = isServed ? await post("settings", null) : { file: null, run: null };
  if (file && (run !== settings.run || !study.name)) await arrive(openRecord({ bytes: file.bytes }, file.name), "analyse");
  remember({ run });
  await followLink();
  // Where a browser allows no such worker, the site still works, but only online.
  if (!isServed) navigator.serviceWorker?.register("offline.js").catch(() => {});
}

start().catch((error) => document.body.replaceChildren(h("p", { id: "start", role: "alert" }, `Stoneline cannot start: ${error.message}`)));
