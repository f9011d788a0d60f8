// @ts-check
// Makes elements, and brings those on the page up to date with them.

import { t } from "./texts.js";

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

const HANDLERS = [
  "onclick",
  "onchange",
  "oninput",
  "onkeydown",
  "onfocus",
  "onpointerenter",
  "onpointerleave",
];
const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  forward: "M9 5l8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  close: "M6 6l12 12M18 6 6 18",
  rotate: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  mirror: "M12 3v18M8 7l-5 5 5 5zM16 7l5 5-5 5z",
  numbers: "M10 4 8 20M16 4l-2 16M5 9h15M4 15h15",
  race: "M3 9h18v6H3zM9 3h6v18H9z",
  theme: "M12 3a9 9 0 1 0 9 9 7 7 0 0 1-9-9z",
};

/** @param {Child} child @returns {Node[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (!child) return [];
  return [typeof child === "string" ? document.createTextNode(child) : child];
}

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  const node = document.createElement(tag);
  node.append(...nodesOf(children));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(node, name, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : String(value));
  }
  return node;
}

/** @param {Node} node */
const identity = (node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;

/** @param {Node} shown @param {Node} wanted */
function update(shown, wanted) {
  if (!(shown instanceof Element && wanted instanceof Element)) {
    if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
    return;
  }
  // Whether a `details` is open is its user's choice.
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  for (const name of HANDLERS) Reflect.set(shown, name, Reflect.get(wanted, name));
  const value = wanted.matches("select, textarea, input[value]") ? Reflect.get(wanted, "value") : null;
  patch(shown, [...wanted.childNodes]);
  if (value != null && Reflect.get(shown, "value") !== value) Reflect.set(shown, "value", value);
}

/**
 * Gives `parent` children like these. An element stays if it has the same tag and `data-key`, and so keeps its
 * focus, its scrolling and a click that has begun on it.
 * @param {Element} parent
 * @param {Child} children
 */
export function patch(parent, children) {
  const wanted = nodesOf(children);
  const unused = [...parent.childNodes];
  const nodes = wanted.map((node) => {
    const place = unused.findIndex((shown) => identity(shown) === identity(node));
    if (place < 0) return node;
    const [shown] = unused.splice(place, 1);
    update(shown, node);
    return shown;
  });
  for (const node of unused) node.remove();
  for (const [place, node] of nodes.entries()) {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  }
}

/**
 * @param {string} key The catalogue's name for its text.
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Attributes} [attributes]
 */
export const button = (key, onclick, attributes = {}) =>
  h("button", { type: "button", "data-key": key, onclick, ...attributes }, t(key));

/** @param {keyof ICONS} name @param {() => unknown} onclick @param {Attributes} [attributes] */
export function iconButton(name, onclick, attributes = {}) {
  const path = BoardView.shape("path", { d: ICONS[name] });
  const picture = BoardView.shape("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, path);
  const label = t(`icon.${name}`);
  return h(
    "button",
    {
      type: "button",
      class: "icon",
      "data-key": name,
      "aria-label": label,
      title: label,
      onclick,
      ...attributes,
    },
    picture,
  );
}

/**
 * @param {string} key The catalogue's name for its label.
 * @param {(string | number)[][]} options Each value with its text.
 * @param {string | number} chosen
 * @param {(value: string) => unknown} [onChange]
 */
export function select(key, options, chosen, onChange) {
  const choices = options.map(([value, text]) =>
    h("option", { value, selected: String(value) === String(chosen) }, String(text ?? value)),
  );
  return h(
    "select",
    { "data-key": key, "aria-label": t(key), onchange: (event) => onChange?.(event.target.value) },
    choices,
  );
}

/** @param {number} first @param {number} last */
export const numbers = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);

/** @param {HTMLElement} control One with an `aria-label`. */
export const field = (control) =>
  h(
    "label",
    { class: "field", "data-key": `field ${control.dataset.key}` },
    control.getAttribute("aria-label"),
    control,
  );

/** @param {Child[]} children */
export const row = (...children) => h("div", { class: "row" }, children);

/** @param {Child[]} children */
export const smallRow = (...children) => h("div", { class: "row small" }, children);

/** @param {string} name @param {Child[]} children */
export const card = (name, ...children) =>
  h("section", { class: "card", "data-key": `card ${name}` }, children);

/** @param {string} text */
export const faint = (text) => h("p", { class: "faint" }, text);

/** @param {{ done?: number, total?: number }} [steps] */
export const progressBar = (steps) =>
  h("progress", { "aria-label": t("thinking"), max: steps?.total, value: steps?.done });

/** Words of the service, which are English. @param {string} key The catalogue's name for their heading. @param {string} text */
export const inEnglish = (key, text) =>
  h("details", { class: "faint" }, h("summary", {}, t(key)), h("p", { lang: "en" }, text));

/** @param {{ text: string, detail?: string }} explained */
export const errorText = ({ text, detail }) =>
  h("div", {}, h("p", { class: "bad" }, text), detail && inEnglish("error.details", detail));
