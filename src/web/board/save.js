// @ts-check
// Takes files, pictures and links out of the page. Each says first what it lacks.

import { agreeButton, ask } from "./dialog.js";
import { errorText, faint, field, h, patch, progressBar, select } from "./dom.js";
import { request } from "./engine.js";
import { gameNode } from "./session.js";
import { view } from "./stage.js";
import { explain, notify, state } from "./state.js";
import { t } from "./texts.js";
import { keep, keeping, tree } from "./work.js";

const PICTURE_WIDTH = 1200;
/** Milliseconds in which a download has surely begun. */
const DOWNLOAD_TIME = 60_000;

/** @param {string} ending */
const fileName = (ending) => `${state.work.name.replace(/\.\w+$/, "") || "stoneline"}.${ending}`;

/** @param {Blob} blob @param {string} ending */
function download(blob, ending) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: fileName(ending) }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
}

/** @param {string} base64 @param {string} ending */
export function downloadBytes(base64, ending) {
  download(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]), ending);
}

async function savePicture() {
  const copy = /** @type {SVGSVGElement} */ (view.node.cloneNode(true));
  const { width, height } = copy.viewBox.baseVal;
  const canvas = h("canvas", { width: PICTURE_WIDTH, height: Math.round((PICTURE_WIDTH * height) / width) });
  for (const side of /** @type {const} */ (["width", "height"]))
    copy.setAttribute(side, String(canvas[side]));
  const picture = h("img", {
    src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`,
  });
  await picture.decode();
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  canvas.toBlob((blob) => blob && download(blob, "png"));
}

/** All of the work: every game of its file, with the edits. @param {string} format */
async function write(format) {
  const { file, trees } = state.work;
  if (!file) return request("write", { format, record: tree().record() });
  const edited = Object.entries(trees).filter(([, game]) => game.isEdited);
  const records = Object.fromEntries(edited.map(([number, game]) => [number, game.record()]));
  const { source, encoding } = file.value;
  const fields = { format, source, records };
  const written = await request("write", {
    ...fields,
    encoding: format === file.value.format ? encoding : null,
  });
  // An SGF file names its encoding, so it can change to one that has every letter.
  return format === "sgf" && written.lost.includes("letters")
    ? request("write", { ...fields, encoding: "UTF-8" })
    : written;
}

export async function save() {
  const formats =
    tree().header.board.game === "dosa" ? ["sgf", "txt", "png"] : ["sgf", "lib", "psq", "txt", "png"];
  const own = state.work.file?.value.format ?? "";
  const lacks = h("div", { role: "status" });
  const agree = agreeButton("file.save");
  /** The file in the chosen format, and the stored work that it holds. @type {{ file?: Result<"write">, key?: string }} */
  const written = {};
  const prepare = async () => {
    const chosen = format.value;
    agree.disabled = chosen !== "png";
    patch(lacks, chosen === "png" ? faint(t("file.only-picture")) : progressBar());
    if (chosen === "png") return;
    const key = keeping.keys.at(-1);
    try {
      const file = await write(chosen);
      if (chosen !== format.value) return;
      Object.assign(written, { file, key });
      agree.disabled = false;
      const losses = file.lost.map((loss) => h("li", {}, t(`loss.${loss}`)));
      patch(
        lacks,
        losses.length
          ? [h("p", { class: file.drops_work && "bad" }, t("file.losses")), h("ul", {}, losses)]
          : faint(t("file.whole")),
      );
    } catch (error) {
      if (chosen === format.value) patch(lacks, errorText(explain(error)));
    }
  };
  const first = state.work.name && formats.includes(own) ? own : "sgf";
  const format = select(
    "file.format",
    formats.map((name) => [name, t(`format.${name}`)]),
    first,
    prepare,
  );
  const { review, tables, proofs, play } = state.work;
  const isResultLost = play?.report.result && !play.isMain && gameNode() != null;
  const findings = (review || tables || proofs) && faint(t("file.no-findings"));
  prepare();
  if (
    !(await ask(
      t("file.save"),
      [field(format), lacks, findings, isResultLost && h("p", { class: "bad" }, t("file.variation-result"))],
      agree,
    ))
  )
    return;
  if (format.value === "png") return savePicture();
  const { file, key } = written;
  if (!file) return;
  downloadBytes(file.bytes, format.value);
  // The engine may have moved while the dialogue was open.
  if (file.drops_work || key !== keeping.keys.at(-1)) return;
  Object.assign(state.work, { isUnsaved: false, name: state.work.name || fileName(format.value) });
  keep();
}

/** @param {string | null} task */
function link(task) {
  const fields = new URLSearchParams();
  for (const [name, value] of Object.entries(tree().header.board)) {
    if (value != null && value !== "none") fields.set(name, String(value));
  }
  fields.set("moves", tree().stepsTo(state.node).filter(Boolean).join(" "));
  if (task != null) fields.set("task", task);
  return `${location.origin}${location.pathname}#${fields}`;
}

export async function share() {
  const address = h("input", {
    readonly: true,
    value: link(null),
    "data-key": "link",
    "aria-label": t("file.link"),
    onfocus: (event) => event.target.select(),
  });
  const update = () => {
    prompt.hidden = !isTask.checked;
    address.value = link(isTask.checked ? prompt.value : null);
  };
  const isTask = h("input", {
    type: "checkbox",
    "data-key": "task",
    disabled: Boolean(state.position.end),
    onchange: update,
  });
  const prompt = h("input", {
    hidden: true,
    maxlength: 300,
    "data-key": "prompt",
    "aria-label": t("task.prompt"),
    placeholder: t("task.prompt"),
    oninput: update,
  });
  const content = [
    address,
    faint(t("file.link-lacks")),
    h("label", { class: "check" }, isTask, t("task.link")),
    prompt,
  ];
  if (!(await ask(t("file.link"), content, navigator.clipboard ? "file.copy" : null))) return;
  await navigator.clipboard.writeText(address.value);
  notify(t("file.copied"));
}
