// Measures both builds of the board in one run. STONELINE names the native program, and STONELINE_SITE the static site.

import { User, launch, library, startNative, startStatic } from "./support.js";

const POSITIONS = ["h8 h9 h6 i10 i6 i9", "h8 i9 j10 j8 h10 g9", "h8 h9 j10 i9 g9 i7", "h8 i9 j6 j8 k7 g9"];
const FIRST_SEED = 5000;
const SEEDS = Number(process.env.STONELINE_SEEDS ?? 100);
const NODES = 1_000_000;
const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

/** In the page: the milliseconds from an event to the first frame in which `selector` has `count` matches. */
const delay = (user, event, selector, count) =>
  user.page.evaluate(
    ([event, selector, count]) => {
      window.delay = new Promise((resolve) =>
        addEventListener(
          event,
          ({ timeStamp }) => {
            const look = () =>
              document.querySelectorAll(selector).length === count
                ? resolve(performance.now() - timeStamp)
                : requestAnimationFrame(look);
            requestAnimationFrame(look);
          },
          { once: true, capture: true },
        ),
      );
    },
    [event, selector, count],
  );
const measured = (user) => user.page.evaluate(() => window.delay);

const browser = await launch();
const builds = [
  ["native", await startNative()],
  ["static", await startStatic()],
];
const users = await Promise.all(builds.map(([, { address }]) => User.visit(browser, address)));

const speeds = [[], []];
for (const position of [...POSITIONS, ...POSITIONS]) {
  const found = [];
  for (const [at, user] of users.entries()) {
    const start = performance.now();
    found.push(await user.ask("lines", { position, lines: 1, nodes: NODES }));
    speeds[at].push((1000 * found[at].nodes) / (performance.now() - start));
  }
  if (JSON.stringify(found[0]) !== JSON.stringify(found[1]))
    throw new Error(`the builds differ after ${position}`);
}
console.log(
  "nodes a second:",
  speeds.map((values) => Math.round(median(values))),
  "ratio",
  median(speeds[1].map((speed, at) => speed / speeds[0][at])).toFixed(2),
);

for (const [at, user] of users.entries()) {
  const times = { stone: [], stop: [], step: [], open: [] };
  await user.press("tab.analyse");
  for (const [count, point] of ["h8", "h9", "h6", "i10", "i6", "i9", "g9"].entries()) {
    await user.sees(".mark.best, .mark.won, .mark.lost");
    await delay(user, "click", ".stone:not(.imagined)", count + 1);
    await user.click(point);
    times.stone.push(await measured(user));
    await user.page.mouse.move(0, 0);
    await user.sees(".mark.best, .mark.won, .mark.lost");
    await user.control("think").evaluate((button) => button.classList.add("before"));
    await delay(user, "click", ".before", 0);
    await user.press("think");
    times.stop.push(await measured(user));
    await user.press("think");
  }
  for (let round = 0; round < 5; round += 1) {
    await user.key("End");
    await user.sees(".mark.best, .mark.won, .mark.lost");
    await delay(user, "change", ".mark.next", 3);
    await user.open("large.sgf", library(100_000));
    times.open.push(await measured(user));
  }
  for (let count = 1; count < 10; count += 1) {
    await delay(user, "keydown", ".stone:not(.imagined)", count);
    await user.page.keyboard.press("ArrowRight");
    times.step.push(await measured(user));
  }
  console.log(
    builds[at][0],
    Object.entries(times)
      .map(
        ([name, values]) =>
          `${name} ${Math.round(median(values))} ms (worst ${Math.round(Math.max(...values))})`,
      )
      .join(", "),
  );
  await user.press("think");
  // The static build is the slower one.
  for (const kind of builds[at][0] === "static"
    ? ["vcf", "vct", "hold", "fouls", "dosa-win", "dosa-hold"]
    : []) {
    const board = kind.startsWith("dosa") ? { game: "dosa", size: 5 } : {};
    const seconds = [];
    for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed += 1) {
      const start = performance.now();
      await user.ask("puzzle", { ...board, kind: kind.split("-").at(-1), difficulty: "hard", seed });
      seconds.push((performance.now() - start) / 1000);
    }
    console.log(
      builds[at][0],
      `hard ${kind} puzzle ${median(seconds).toFixed(2)} s (worst ${Math.max(...seconds).toFixed(2)})`,
    );
  }
  await user.leave();
}
await browser.close();
builds.forEach(([, build]) => build.stop());
