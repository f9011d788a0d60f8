// A seeded walk of random clicks, reloads and failed requests. After each step, the page must show what the service
// says of its position, and every comment that was typed must still be in a stored work.

import assert from "node:assert/strict";
import { inBothBuilds } from "./support.js";

const STEPS = Number(process.env.STONELINE_WALK_STEPS ?? 300);
const SEED = Number(process.env.STONELINE_WALK_SEED ?? 1);
/** These delete a comment on purpose, or leave the page. */
const LEFT_ALONE = ["moves.delete", "file.open", "close", "language", "proof.save", "puzzle.save"];

function generator(seed) {
  let state = seed;
  return (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
}

/** In the page: does what the `choice`s say with one of the controls that a user can reach. Returns its name. */
function useControl([choice, option, leftAlone]) {
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.querySelector("main");
  const isCopying = scope.querySelector('[data-key="link"], [data-key="file.format"]');
  const controls = [
    ...scope.querySelectorAll(isCopying ? '[data-key="cancel"], select' : "button, select"),
  ].filter(
    (control) => !control.disabled && control.checkVisibility() && !leftAlone.includes(control.dataset.key),
  );
  const control = controls[choice % controls.length];
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = option % control.options.length;
    control.dispatchEvent(new Event("change"));
  } else control.click();
  return control.dataset.key ?? control.textContent;
}

/** In the page: what it shows and what it holds, at one moment. */
async function snapshot() {
  const [{ act, state }, { placeOf, tree }] = await Promise.all([import("./state.js"), import("./work.js")]);
  let taken;
  await act(async () => {
    await null;
    const stones = [...document.querySelectorAll(".stone:not(.imagined)")].map(
      (stone) => `${stone.classList[1]} ${stone.dataset.at}`,
    );
    taken = {
      place: placeOf(),
      position: state.position,
      stones: stones.sort(),
      comment: [
        document.querySelector('[data-key="comment"]')?.value ?? tree().at(state.node).comment,
        tree().at(state.node).comment,
      ],
      isInTree: tree().has(state.node),
      pageFault: state.notice?.text.includes("in the page") && state.notice.detail,
      rawKey: document.body.innerText.match(/\b[a-z]{3,}\.[a-z]{3,}[a-z-]*\b|undefined|NaN|\{\w+\}/)?.[0],
    };
  });
  return taken;
}

await inBothBuilds((scenario, build) => {
  scenario("a random walk keeps the page true to the service, and loses no comment", async (user) => {
    const random = generator(SEED + (build === "native" ? 0 : 1000));
    const comments = [];
    const done = [];
    const steps = {
      async point() {
        const size = await user.page.evaluate(async () =>
          parseInt((await import("./state.js")).state.position.size),
        );
        const near = () => Math.min(size - 1, Math.max(0, (size >> 1) - 3 + random(7)));
        const point = `${String.fromCharCode(97 + near())}${1 + near()}`;
        const [target] = await user.points(".mark.target");
        await user.page.mouse.click(...(await user.where(target ?? point)));
        return target ?? point;
      },
      control: () => user.page.evaluate(useControl, [random(1000), random(1000), LEFT_ALONE]),
      tab: () =>
        user.page
          .locator("nav button")
          .nth(random(4))
          .evaluate((tab) => tab.click()),
      async comment() {
        if (!(await user.control("comment").count())) return;
        comments.push(`note ${comments.length};`);
        const add = (field, text) => {
          field.value += text;
          field.dispatchEvent(new Event("input"));
        };
        await user.control("comment").evaluate(add, comments.at(-1));
      },
      key: () => user.key(["ArrowLeft", "ArrowRight", "Home", "End"][random(4)]),
      reload: () => user.reload(),
      failure: () =>
        user.page.evaluate(() => {
          const real = window.fetch;
          window.fetch = () => ((window.fetch = real), Promise.reject(new TypeError("Failed to fetch")));
        }),
    };
    const weighted = Object.entries({
      point: 12,
      control: 12,
      tab: 3,
      comment: 3,
      key: 3,
      reload: 1,
      // The static build sends no requests.
      failure: build === "native" ? 1 : 0,
    }).flatMap(([name, weight]) => Array(weight).fill(name));
    for (let step = 0; step < STEPS; step += 1) {
      const isInDialog = await user.page.locator("dialog[open]").count();
      const name = isInDialog ? "control" : weighted[random(weighted.length)];
      done.push(`${name} ${(await steps[name]()) ?? ""}`);
      const { place, stones, position, comment, isInTree, pageFault, rawKey } =
        await user.page.evaluate(snapshot);
      const trail = `step ${step}, after ${done.slice(-12).join(", ")}`;
      const described = await user.ask("position", place);
      assert.deepEqual(stones, described.stones.map(({ side, at }) => `${side} ${at}`).sort(), trail);
      for (const name of ["to_move", "forbidden", "last", "offered", "legal", "race"]) {
        assert.deepEqual(position[name], described[name], `${name} at ${trail}`);
      }
      assert.equal(comment[0], comment[1], trail);
      assert.deepEqual([isInTree, pageFault || null, rawKey ?? null], [true, null, null], trail);
    }
    await user.reload();
    const stored = await user.page.evaluate(async () => {
      const [{ entries, load }, { Tree }] = await Promise.all([import("./storage.js"), import("./tree.js")]);
      const works = await Promise.all((await entries()).map((entry) => load(entry.key)));
      return JSON.stringify(
        works.flatMap((work) =>
          Object.values(work.trees).map(({ base, edits }) => new Tree(base, edits).record()),
        ),
      );
    });
    assert.ok(comments.length > 0);
    assert.deepEqual(
      comments.filter((comment) => !stored.includes(comment)),
      [],
    );
  });
});
