import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

const PAGE = join(import.meta.dirname, "../../src/web/board");
const read = (name) => readFileSync(join(PAGE, name), "utf8");
const english = JSON.parse(read("texts/en.json"));

test("every language has every text, with the same blanks, and the page's name no option of the command", () => {
  const blanks = (catalogue) =>
    Object.entries(catalogue).map(([key, text]) => [key, [...new Set(text.match(/\{\w+\}/g))].sort()]);
  for (const name of readdirSync(join(PAGE, "texts"))) {
    const catalogue = JSON.parse(read(`texts/${name}`));
    assert.deepEqual(Object.fromEntries(blanks(catalogue)), Object.fromEntries(blanks(english)), name);
    const flagged = Object.keys(catalogue).filter(
      (key) => catalogue[key].includes("--") && !key.startsWith("terminal."),
    );
    assert.deepEqual(flagged, [], name);
  }
});

test("every text that the page names, and every code of the service, has its words", () => {
  const scripts = readdirSync(PAGE, { recursive: true }).filter((name) => name.endsWith(".js"));
  const named = scripts.flatMap((name) =>
    [...read(name).matchAll(/\b(?:t|button|select|inEnglish)\(\s*"([^"]+)"/g)].map((match) => match[1]),
  );
  const codes = (type) =>
    [
      ...read("service.d.ts")
        .match(new RegExp(`export type ${type} = (.*);`))[1]
        .matchAll(/"([^"]+)"/g),
    ].map((match) => match[1]);
  const keys = [
    ...named,
    ...codes("Loss").map((code) => `loss.${code}`),
    ...codes("ErrorReason").map((code) => `reason.${code}`),
    ...codes("ErrorKind").map((code) => `error.${code}`),
    ...codes("Cause").flatMap((code) => (code === "unstated" ? [] : `cause.${code}`)),
  ];
  assert.ok(named.length > 100);
  assert.deepEqual(
    keys.filter((key) => !(key in english)),
    [],
  );
});
