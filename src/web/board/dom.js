// @ts-check
// Elements, dialogues and the browser's storage.

import { t } from "./texts.js";

/** @typedef {Node | string | null | false | undefined} Child */

const NOTICE_TIME = 6000;
const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7", back: "M15 5l-8 7 8 7", forward: "M9 5l8 7-8 7", last: "M18 5v14M6 5l8 7-8 7", close: "M6 6l12 12M18 6 6 18",
  rotate: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5", mirror: "M12 3v18M8 7l-5 5 5 5zM16 7l5 5-5 5z", numbers: "M10 4 8 20M16 4l-2 16M5 9h15M4 15h15",
  theme: "M12 3a9 9 0 1 0 9 9 7 7 0 0 1-9-9z",
};

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} attributes
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(node, ...children);
}

/**
 * Replaces the children. The keyboard's focus stays with the control of the same `data-key`.
 * @template {HTMLElement} T
 * @param {T} node
 * @param {(Child | Child[])[]} children
 */
export function fill(node, ...children) {
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement && node.contains(focused) && focused.dataset.key;
  node.replaceChildren(...children.flat().flatMap((child) => (child ? [child] : [])));
  const again = key && node.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  return node;
}

/**
 * @param {string} key The catalogue's name for its text.
 * @param {() => unknown} onclick
 * @param {Record<string, string | boolean | undefined>} [attributes]
 */
export const button = (key, onclick, attributes = {}) => h("button", { type: "button", "data-key": key, onclick, ...attributes }, t(key));

/** @param {keyof ICONS} name @param {() => unknown} onclick */
export function iconButton(name, onclick) {
  const picture = BoardView.shape("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, BoardView.shape("path", { d: ICONS[name] }));
  const label = t(`icon.${name}`);
  return h("button", { type: "button", class: "icon", "data-key": name, "aria-label": label, title: label, onclick }, picture);
}

/**
 * @param {string} key The catalogue's name for its label.
 * @param {(string | number)[][]} options Each value with its text.
 * @param {string | number} chosen
 * @param {(value: string) => unknown} [onChange]
 */
export function select(key, options, chosen, onChange) {
  const choices = options.map(([value, text]) => h("option", { value, selected: String(value) === String(chosen) }, String(text ?? value)));
  return h("select", { "data-key": key, "aria-label": t(key), onchange: (event) => onChange?.(event.target.value) }, choices);
}

/** @param {HTMLElement} control One with an `aria-label`. */
export const field = (control) => h("label", { class: "field" }, control.getAttribute("aria-label"), control);

/** @param {(Child | Child[])[]} children */
export const row = (...children) => h("div", { class: "row" }, ...children);

/** @param {(Child | Child[])[]} children */
export const smallRow = (...children) => h("div", { class: "row small" }, ...children);

/** @param {(Child | Child[])[]} children */
export const card = (...children) => h("section", { class: "card" }, ...children);

/** @param {number} chance */
export const percent = (chance) => new Intl.NumberFormat(document.documentElement.lang, { style: "percent" }).format(chance);

/**
 * Whether the user agrees.
 * @param {string} title
 * @param {Child[]} content
 * @param {string} agreement The catalogue's name for the button that agrees.
 * @returns {Promise<boolean>}
 */
export function ask(title, content, agreement) {
  const agree = h("button", { class: "primary", value: "yes", "data-key": "agree" }, t(agreement));
  const dialog = h("dialog", { "aria-label": title });
  dialog.append(h("form", { method: "dialog" }, h("h2", {}, title), content, row(button("cancel", () => dialog.close()), agree)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/** An error stays until it is closed. @param {string} text */
export function notify(text, isError = false) {
  document.querySelector(".notice")?.remove();
  const notice = h("div", { class: "notice", role: isError ? "alert" : "status" });
  const close = () => notice.remove();
  document.body.append(fill(notice, h("p", { class: isError && "bad" }, text), iconButton("close", close)));
  if (!isError) setTimeout(close, NOTICE_TIME);
}

/** @param {unknown} error */
export const complain = (error) => notify(error instanceof Error ? error.message : String(error), true);

/** A tab's own copy comes first, so that two tabs can hold two games. @param {string} name @returns {any} */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`stoneline.${name}`) ?? localStorage.getItem(`stoneline.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** Whether the browser has kept it. @param {string} name @param {unknown} value */
export function keep(name, value) {
  try {
    const text = JSON.stringify(value);
    for (const storage of [sessionStorage, localStorage]) storage.setItem(`stoneline.${name}`, text);
    return true;
  } catch {
    return false;
  }
}
