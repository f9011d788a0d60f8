// @ts-check
// Brings records into the study, and takes files, pictures and links out of it.

import { ask, button, card, complain, field, fill, h, notify, select, smallRow } from "./dom.js";
import { request } from "./engine.js";
import { BoardForm, boardTitle } from "./setup.js";
import { stage } from "./stage.js";
import { study } from "./study.js";
import { t } from "./texts.js";
import { Tree } from "./tree.js";

const MAX_FILE_BYTES = 64 << 20;
const PICTURE_WIDTH = 1200;

/** What the open record came from, so that another of its games can be chosen. */
const source = { tree: study.tree, content: {}, games: /** @type {any[]} */ ([]), number: 1 };

/** @param {Blob} blob @returns {Promise<string>} */
const base64 = (blob) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
  reader.onerror = () => reject(reader.error);
  reader.readAsDataURL(blob);
});

/**
 * Whether the study now holds it.
 * @param {{ text: string } | { bytes: string }} content
 * @param {string} name
 * @param {number} [number] Which of its games.
 */
export async function openRecord(content, name, number) {
  try {
    const read = await request({ op: "read", ...content, number });
    const tree = new Tree(read.record);
    const before = { ...source };
    Object.assign(source, { tree, content, games: read.games, number: read.number });
    const size = read.record.nodes.length;
    if (!await study.replace(tree, { name, size, atStart: size > 3 * tree.root.line().length })) {
      Object.assign(source, before);
      return false;
    }
    document.querySelector(".notice")?.remove();
    const notes = [...read.notes, ...read.count > read.games.length ? [t("file.first-games", { count: read.games.length })] : []];
    if (notes.length) notify(notes.join(". "));
    return true;
  } catch (error) {
    complain(t("file.unreadable", { name: name || t("file.pasted"), cause: error instanceof Error ? error.message : "" }));
    return false;
  }
}

/** @param {File} file */
export async function openFile(file) {
  try {
    if (file.size > MAX_FILE_BYTES) throw new Error(t("file.too-large"));
    return await openRecord({ bytes: await base64(file) }, file.name);
  } catch (error) {
    complain(t("file.unreadable", { name: file.name, cause: error instanceof Error ? error.message : "" }));
    return false;
  }
}

/** @param {Blob} blob @param {string} ending */
function download(blob, ending) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: `${study.name.replace(/\.\w+$/, "") || "stoneline"}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function savePicture() {
  const copy = /** @type {SVGSVGElement} */ (stage.view.node.cloneNode(true));
  const { width, height } = copy.viewBox.baseVal;
  const canvas = h("canvas", { width: PICTURE_WIDTH, height: Math.round((PICTURE_WIDTH * height) / width) });
  for (const side of /** @type {const} */ (["width", "height"])) copy.setAttribute(side, String(canvas[side]));
  const picture = h("img", { src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}` });
  await picture.decode();
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  canvas.toBlob((blob) => blob && download(blob, "png"));
}

async function save() {
  const formats = study.board.game === "dosa" ? ["txt", "png"] : ["sgf", "lib", "psq", "txt", "png"];
  const format = select("file.format", formats.map((name) => [name, t(`format.${name}`)]), formats[0]);
  if (!await ask(t("file.save"), [field(format)], "file.save")) return;
  if (format.value === "png") return savePicture();
  const { bytes, losses, drops_work: dropsWork } = await request({ op: "write", format: format.value, record: study.tree.stored() });
  download(new Blob([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))]), format.value);
  if (losses.length) notify(t("file.losses", { losses: losses.join("; ") }));
  if (!dropsWork) study.mark(false);
  study.onChange();
}

async function share() {
  const board = Object.entries(study.board).filter(([, value]) => value != null && value !== "none").map(([name, value]) => [name, String(value)]);
  const link = `${location.origin}${location.pathname}#${new URLSearchParams([...board, ["moves", study.node.history().join(" ")]])}`;
  const text = h("input", { readonly: true, value: link, "data-key": "link", "aria-label": t("file.link"), onfocus: (event) => event.target.select() });
  if (await ask(t("file.link"), [text], "file.copy")) await navigator.clipboard?.writeText(link).then(() => notify(t("file.copied")));
}

async function paste() {
  const text = h("textarea", { rows: 7, "data-key": "pasted", "aria-label": t("file.paste"), placeholder: t("file.paste-hint") });
  if (await ask(t("file.paste"), [text], "file.open")) await openRecord({ text: text.value }, "");
}

async function begin() {
  const form = new BoardForm(study.board);
  if (await ask(t("file.new"), [form.node], "start")) await study.replace(Tree.ofLine(form.board, []));
}

/** The card with the record's name, and all that can be done with files. */
export class Files {
  title = h("div", { class: "stack" });
  picker = h("input", { type: "file", hidden: true });
  node = card(this.title, this.picker, smallRow(Object.entries({ new: begin, open: async () => this.picker.click(), paste, save, link: share })
    .map(([name, act]) => button(`file.${name}`, () => act().catch(complain)))));

  constructor() {
    this.picker.addEventListener("change", async () => {
      const file = this.picker.files?.[0];
      if (file) await openFile(file);
      this.picker.value = "";
    });
  }

  draw() {
    const players = (/** @type {string[] | undefined} */ names) => (names?.some(Boolean) ? names.join(" – ") : "");
    const games = source.tree === study.tree ? source.games : [];
    const options = games.map((game, at) => [at + 1, `${at + 1}. ${game.error ?? (players(game.players) || game.title)}`]);
    const choose = (/** @type {string} */ number) => openRecord(/** @type {any} */ (source.content), study.name, Number(number)).then(() => this.draw());
    const { opening } = study.position ?? {};
    const facts = [boardTitle(study.board), opening && `${opening.code} ${t(`opening.${opening.code}`)}`, study.isUnsaved && t("file.not-saved")];
    const name = players(study.tree.header.players) || study.name;
    fill(this.title, h("div", {}, name && h("h2", {}, name), h("p", { class: "faint" }, facts.filter(Boolean).join(" · "))),
      games.length > 1 && select("file.game", options, source.number, choose));
  }
}
