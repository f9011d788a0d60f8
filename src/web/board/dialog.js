// @ts-check
// Questions that wait for an answer.

import { button, h, row } from "./dom.js";
import { t } from "./texts.js";

/**
 * Whether the user agrees.
 * @param {string} title
 * @param {Child} content
 * @param {string | HTMLButtonElement | null} agreement The button that agrees, or the catalogue's name for it.
 * @returns {Promise<boolean>}
 */
export function ask(title, content, agreement) {
  const dialog = h("dialog", { "aria-label": title });
  const agree = typeof agreement === "string" ? agreeButton(agreement) : agreement;
  const buttons = row(
    button(agree ? "cancel" : "icon.close", () => dialog.close(), { "data-key": "cancel" }),
    agree,
  );
  dialog.append(h("form", { method: "dialog" }, h("h2", {}, title), content, buttons));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/** @param {string} key */
export const agreeButton = (key) =>
  h("button", { class: "primary", value: "yes", "data-key": "agree" }, t(key));
