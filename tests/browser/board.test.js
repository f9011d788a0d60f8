import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { SITE, STONELINE, User, launch, library, startNative, startStatic } from "./support.js";

const HOSTILE = "<img src=x onerror=alert(1)>";
const browser = await launch();
const builds = { native: await startNative(), static: await startStatic() };
after(async () => {
  await browser.close();
  Object.values(builds).forEach((build) => build.stop());
});

for (const [name, { address }] of Object.entries(builds)) {
  const visit = (title, steps, options, link = "") => test(title, async () => {
    const user = await User.visit(browser, address + link, options);
    await steps(user).catch(async (error) => {
      error.message += `\n${user.faults}\n${await user.page.locator("body").innerText()}`;
      await user.context.close();
      throw error;
    });
    await user.leave();
  });

  describe(name, () => {
    visit("a game has answers, hints and undo, and survives a reload", async (user) => {
      await user.place("h8");
      await user.counts(".stone", 2);
      const stones = await user.points(".stone");
      await user.page.reload();
      await user.counts(".stone", 2);
      assert.deepEqual(await user.points(".stone"), stones);
      await user.press("play.hint");
      await user.sees(".mark.hint");
      await user.press("play.undo");
      await user.counts(".stone", 0);
    });

    visit("two people follow Soosyrv's rule, and a clock runs out", async (user) => {
      await user.page.clock.install();
      await user.page.reload();
      await user.newGame({ "setup.opening-rule": "soosyrv8", "play.opponent": 0, "play.clock": "3+2" });
      await user.reads("Place a stone on the centre");
      await user.click("a1");
      await user.place("h8", "h9", "h6");
      await user.press("play.swap");
      await user.reads("Player 2: swap");
      await user.place("h7");
      await user.press("declare2");
      await user.reads("Still to offer: 2");
      await user.click("g8");
      await user.counts(".mark.offer", 1);
      await user.click("i8");
      await user.reads("its mirror image");
      await user.click("i9");
      await user.reads("Keep one");
      await user.place("i9");
      assert.deepEqual(await user.points(".stone"), ["h8", "h9", "h6", "h7", "i9"]);
      await user.page.clock.fastForward("04:00");
      await user.reads("Black wins: the other clock ran out");
    });

    visit("the lesson leads a finger to a game of DOSA", async (user) => {
      await user.press("play.learn");
      const tap = async (point) => user.page.touchscreen.tap(...await user.where(point));
      for (const [step, [from, to]] of [["c3", "c4"], ["c3", "d4"], ["c1", "c4"], ["b1", "c3"], ["c2", "c4"]].entries()) {
        await user.reads(`step ${step + 1} of 5`);
        await tap(from);
        await user.sees(`.mark.target[data-at="${to}"]`);
        await tap(to);
        await user.reads("Well done");
        if (step === 1) assert.equal(await user.page.locator(".trail polyline").getAttribute("points"), "2,2 3,2 3,1");
        await user.press("next");
      }
      await user.reads("Stoneline, level 1");
      assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 360);
    }, { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

    visit("analysis shows chances, fouls and lines, by mouse and by keyboard", async (user) => {
      await user.sees(".mark.foul[data-at=h8]");
      await user.click("h8");
      await user.reads("h8 is forbidden to Black: double three");
      await user.counts(".board .row", 2);
      await user.page.keyboard.press("Home");
      await user.counts(".stone", 0);
      await user.page.locator(".board").focus();
      for (const key of ["ArrowRight", "ArrowUp", "Enter"]) await user.page.keyboard.press(key);
      await user.sees(".stone[data-at=i9]");
      await user.sees(".mark.best");
      await user.press("think");
      await user.reads(/^Think$/);
      await user.control("line0").hover();
      await user.sees(".stone.imagined");
      await user.choose("click.title", "exclude");
      await user.page.mouse.move(0, 0);
      await user.sees(".mark.best");
      const [best] = await user.points(".mark.best");
      await user.click(best);
      await user.press("think");
      await user.sees(`.mark.best:not([data-at=${best}])`);
      await user.press("rotate");
      assert.equal(await user.page.locator(".stone").getAttribute("transform"), "translate(8,8)");
      await user.press("mirror");
      assert.equal(await user.page.locator(".stone").getAttribute("transform"), "translate(6,8)");
    }, {}, "#moves=f8+a1+g8+a3+h6+a5+h7+a7");

    visit("a proof answers any defence, and defences and balance are marked", async (user) => {
      await user.counts(".stone", 6);
      await user.press("tools.win");
      await user.press("proof.walk");
      for (let defence = 0; await user.reads(/Play any defence|The win is complete/), !await user.page.getByText("The win is complete").count(); defence += 1) {
        const before = (await user.points(".stone:not(.imagined)")).length;
        const [listed] = await user.points(".mark.target");
        await user.click(defence !== 1 && listed ? listed : `${"abcdefghijklmno"[(2 * defence) % 15]}15`);
        await user.counts(".stone:not(.imagined)", before + 2);
      }
      await user.reads("Black wins: five in a row");
      await user.paste("h8 a1 i8 a3 j8");
      await user.press("agree");
      await user.counts(".stone", 5);
      await user.press("tools.defences");
      await user.sees(".mark.losing");
      await user.counts(".mark.holding", 2);
      assert.deepEqual((await user.points(".mark.holding")).sort(), ["g8", "k8"]);
      await user.page.keyboard.press("ArrowLeft");
      await user.counts(".stone", 4);
      await user.press("tools.balance1");
      await user.reads("Nearest to 50% for Black");
    }, {}, "#moves=h8+a1+i9+a2+h9+o1");

    visit("files keep their text as text, and no work is lost unasked", async (user) => {
      await user.press("tab.analyse");
      await user.open(`${HOSTILE}.sgf`, `(;SZ[15]PB[${HOSTILE}];B[hh](;W[ig]C[${HOSTILE}]LB[aa:<b>])(;W[hg]))`);
      await user.counts(".stone", 2);
      assert.equal(await user.control("comment").inputValue(), HOSTILE);
      await user.reads(HOSTILE);
      await user.counts("main img", 0);
      await user.choose("click.title", "white");
      await user.place("c3");
      await user.control("comment").fill("mine");
      await user.open("broken.sgf", "(;SZ[15];B[hh];W[hh])");
      await user.reads("broken.sgf cannot be read: line 1: move 2: h8 is occupied");
      await user.paste("a1 b2");
      await user.reads("Unsaved work");
      await user.press("cancel");
      await user.page.reload();
      await user.counts(".stone", 3);
      assert.match((await user.save("sgf")).toString(), /;AW\[cm\]C\[mine\]\)\n\(;W\[hg\]\)/);
      assert.equal((await user.save("png")).toString("latin1", 1, 4), "PNG");
      await user.press("file.link");
      const link = await user.control("link").inputValue();
      const other = await User.visit(browser, link);
      await other.sees(".stone.white[data-at=c3]");
      await other.leave();
    });

    visit("a dropped game is reviewed, and another move can be tried", async (user) => {
      await user.page.evaluate(() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["h8 c3 i8 d3 j8 o15 a15 e3 a13 f3 g3 b3"], "game.txt"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      });
      await user.press("fault9");
      await user.reads("loses the game");
      await user.sees(".graph polyline");
      await user.press("review.try");
      await user.counts(".stone", 8);
      await user.place("g8");
      await user.reads("Black: win chance 100%");
      await user.press("review.back");
      await user.sees(".stone[data-at=a13]");
    });

    visit("a puzzle refutes a wrong move and yields to its solution", async (user) => {
      await user.press("tab.puzzles");
      await user.press("puzzle.reveal");
      await user.sees(".stone.imagined");
      const solution = (await user.page.locator(".caption").innerText()).split(" ");
      await user.press("puzzle.reveal");
      const taken = [...await user.points(".stone"), ...solution];
      await user.click(["a1", "o1", "a15", "o15"].find((point) => !taken.includes(point)));
      await user.reads("That is not it");
      await user.press("puzzle.retry");
      await user.counts(".stone", taken.length - 2 * solution.length);
      for (const [at, point] of solution.entries()) await (at % 2 ? user.sees(`.stone[data-at=${point}]`) : user.place(point));
      await user.reads("Solved!");
    });

    visit("the page speaks the browser's language, and each of the others", async (user) => {
      await user.reads("Jste na tahu");
      for (const [language, text] of [["tr", "Sıra sende"], ["zh", "轮到你了"], ["en", "Your turn"]]) {
        await user.choose("language", language);
        await user.reads(text);
      }
    }, { locale: "cs-CZ" });

    visit("a library of 100,000 moves opens, and the engine gives the command's result", async (user) => {
      await user.press("tab.analyse");
      await user.press("think");
      await user.open("large.sgf", library(100_000));
      await user.counts(".mark.next", 3);
      await user.page.keyboard.press("End");
      await user.counts(".stone:not(.imagined)", 11);
      for (const position of ["h8 h9 h6 i7", "a1c2e1d1b1/a5b4b2d4e4/red"]) {
        const { lines, nodes } = JSON.parse(execFileSync(STONELINE, ["analyze", position, "--nodes", "30000", "--json"]));
        const found = await user.search({ op: "lines", position, nodes: 30_000 });
        assert.deepEqual([found.lines, found.nodes], [lines, nodes]);
      }
    });
  });
}

test("the native page opens the command's file, and shows its book and an opening's table", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "board"));
  const [file, book] = ["game.sgf", "book"].map((name) => join(folder, name));
  writeFileSync(file, "(;SZ[15]OPENING[rif];B[hh];W[hg];B[ig])");
  execFileSync(STONELINE, ["book", "set", "--book", book, "h8 h9 i9 g7", "--comment", HOSTILE]);
  const server = await startNative(file, "--book", book);
  context.after(() => [server.stop(), rmSync(folder, { recursive: true })]);
  const user = await User.visit(browser, server.address);
  await user.sees(".mark.book[data-at=g7]");
  await user.reads(HOSTILE);
  await user.press("tools.opening");
  await user.reads("Advice: swap.");
  await user.leave();
});

test("the static page is small, and works offline after one visit", async () => {
  const files = readdirSync(SITE, { recursive: true }).map((name) => join(SITE, name)).filter((path) => statSync(path).isFile());
  const packed = (path) => gzipSync(readFileSync(path)).length;
  // The network is the brain's own, whose size the tournament's zip limits.
  const network = packed(join(import.meta.dirname, "../../nets/stoneline.net"));
  assert.ok(files.reduce((sum, path) => sum + packed(path), 0) - network < 2.2e6);
  const host = await startStatic();
  const user = await User.visit(browser, host.address);
  await user.page.waitForFunction(() => navigator.serviceWorker.controller).finally(host.stop);
  await user.page.reload();
  await user.choose("language", "tr");
  await user.reads("Sıra sende");
  await user.place("h8");
  await user.counts(".stone", 2);
  await user.leave();
});
