// @ts-check
// The page's words, from one catalogue for each language.

/** @type {Record<string, string>} */
export const LANGUAGES = { en: "English", tr: "Türkçe", cs: "Čeština", zh: "中文" };

/** @type {Record<string, string>} */
let catalogue = {};

/** @param {string} language */
export async function speak(language) {
  catalogue = await (await fetch(`texts/${language}.json`)).json();
  document.documentElement.lang = language;
}

export const browserLanguage = () =>
  navigator.languages.map((tag) => tag.slice(0, 2)).find((tag) => tag in LANGUAGES) ?? "en";

/**
 * @param {string} key
 * @param {Record<string, string | number>} [values] For the names in braces.
 */
export const t = (key, values = {}) =>
  (catalogue[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/** Such as "3 moves". @param {number} count */
export function counted(count) {
  const form = new Intl.PluralRules(document.documentElement.lang).select(count);
  return t(form === "one" ? "count.one-move" : form === "few" ? "count.few-moves" : "count.many-moves", {
    count,
  });
}
