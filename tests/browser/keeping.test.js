import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { HOSTILE, SITE, inBothBuilds, startNative, startStatic, visit } from "./support.js";

const REAL = ".stone:not(.imagined)";
const VERSION_1 = JSON.parse(readFileSync(join(import.meta.dirname, "storage-1.json")));

async function reopen(user, text) {
  await user.press("file.recent");
  await user.control("reopen").waitFor();
  await user.page.locator('[data-key="reopen"]', { hasText: text }).first().click();
  await user.settle();
}

const browser = await inBothBuilds((scenario) => {
  scenario("files keep their text as text, and no work is lost to the next", async (user) => {
    await user.press("tab.analyse");
    await user.open(`${HOSTILE}.sgf`, `(;SZ[15]PB[${HOSTILE}];B[hh](;W[ig]C[${HOSTILE}]LB[aa:<b>])(;W[hg]))`);
    await user.counts(REAL, 2);
    assert.equal(await user.control("comment").inputValue(), HOSTILE);
    await user.reads(HOSTILE);
    await user.counts(".side img", 0);
    await user.control("comment").fill("first");
    await user.reads("not saved");
    await user.choose("click.title", "white");
    await user.place("c3");
    await user.control("comment").fill("mine");
    await user.open("broken.sgf", "(;SZ[15];B[hh];W[hh])");
    await user.reads(/broken.sgf cannot be read: .*h8 is occupied/);
    await user.paste("a1 b2");
    await user.counts(".notice", 0);
    await user.reload();
    await reopen(user, HOSTILE);
    await user.counts(REAL, 3);
    assert.match((await user.save()).toString(), /;AW\[cm\]C\[mine\]\)\n\(;W\[hg\]\)/);
    await user.counts("dialog", 0);
    assert.doesNotMatch(await user.control("card file").innerText(), /not saved/);
    assert.equal((await user.save("png")).toString("latin1", 1, 4), "PNG");
  });

  scenario("a save holds every game of the file, or says first what it lacks", async (user) => {
    await user.press("tab.analyse");
    await user.open(
      "two.sgf",
      "(;SZ[15]RU[renju]RE[B+R];B[hh](;W[ig])(;W[hg]))(;SZ[15]RU[renju];B[aa];W[bb])",
    );
    await user.reads("Black wins: resignation");
    await user.control("comment").fill("one");
    await user.choose("file.game", 2);
    await user.control("comment").fill("two");
    assert.match((await user.save()).toString(), /RE\[B\+R.*C\[one\].*W\[bb\]C\[two\]/s);

    await user.choose("file.game", 1);
    await user.page.locator(".moves .other").click();
    await user.press("moves.promote");
    assert.doesNotMatch((await user.save()).toString(), /RE\[/);
    await user.control("comment").fill("three");
    await user.press("file.save");
    await user.choose("file.format", "psq");
    await user.reads("the comments");
    await user.download("agree");
    await user.reads("not saved");
  });

  scenario(
    "a library's encoding and rule can be changed, and its untouched text keeps its bytes",
    async (user) => {
      await user.press("tab.analyse");
      const nodes = [{ steps: "" }, { parent: 0, steps: "h8", comment: "花月" }, { parent: 1, steps: "h9" }];
      const { bytes } = await user.ask("write", {
        format: "lib",
        encoding: "Big5",
        record: { board: {}, nodes },
      });
      await user.open("old.lib", Buffer.from(bytes, "base64"));
      await user.reads("old.lib");
      await user.control("comment").fill("mine");
      await user.choose("file.encoding", "Big5");
      await user.choose("setup.rule", "freestyle");
      await user.reload();
      assert.equal(await user.control("comment").inputValue(), "mine");
      await user.reads("Gomoku, freestyle · 15×15");
      await user.key("ArrowLeft");
      assert.equal(await user.control("comment").inputValue(), "花月");
      const saved = await user.save();
      assert.ok(saved.includes(Buffer.from([0xaa, 0xe1, 0xa4, 0xeb])) && saved.includes("mine"));
    },
  );

  scenario("a corrected rule and letters beyond the file's encoding are saved", async (user) => {
    await user.press("tab.analyse");
    await user.open("old.sgf", "(;CA[Big5]SZ[15];B[hh])(;SZ[15];B[aa])");
    await user.reads("old.sgf");
    await user.choose("setup.rule", "freestyle");
    await user.reads("not saved");
    await user.control("comment").fill("Güneş");
    const saved = await user.save();
    for (const number of [1, 2]) {
      const { record, assumed } = await user.ask("read", { bytes: saved.toString("base64"), number });
      assert.deepEqual([record.board.rule, assumed.rule], ["freestyle", false]);
    }
    assert.match(saved.toString(), /Güneş/);
  });

  scenario("work that the browser refuses to keep is not let go unasked", async (user) => {
    await user.page.evaluate(() => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("full", "QuotaExceededError");
      };
    });
    await user.place("h8");
    await user.reads("The browser cannot keep your work");
    await user.control("tab.puzzles").click();
    await user.reads("Let it go?");
    await user.press("cancel");
    await user.counts(".stone", 2);
    assert.match((await user.save()).toString(), /B\[hh\]/);
  });

  scenario(
    "a DOSA position keeps its comment and label through another set-up stone and a file",
    async (user) => {
      await user.reads("DOSA · 5×5");
      await user.control("comment").fill("mine");
      await user.choose("click.title", "label");
      await user.click("a1");
      await user.agree();
      await user.choose("click.title", "arrange");
      await user.click("c2");
      await user.place("c3");
      const saved = await user.save("sgf");
      await user.paste("h8");
      await user.open("dosa.sgf", saved);
      await user.sees(".stone.red[data-at=c3]");
      await user.sees(".mark.label[data-at=a1]");
      assert.equal(await user.control("comment").inputValue(), "mine");
    },
    { link: "#game=dosa&start=a1c2e1d1b1/a5b4b2d4e4/red" },
  );

  scenario("no tab undoes another's moves, and a finished game outlasts the next", async (user) => {
    await user.newGame({ "play.opponent": 0, "play.clock": "3+2" });
    await user.place("h8", "h9");
    const other = await user.secondTab();
    await other.place("i9");
    await user.page.bringToFront();
    await user.counts(".stone", 3);
    await user.place("j10");
    await other.counts(".stone", 4);
    await other.page.close();
    await user.reload();
    await user.counts(".stone", 4);
    await user.press("play.resign");
    await user.agree();
    await user.newGame({});
    await reopen(user, "4 moves");
    await user.reads("White wins: resignation");
  });

  scenario("two tabs that move at the same moment keep both versions", async (user) => {
    await user.newGame({ "play.opponent": 0 });
    await user.place("h8");
    const other = await user.secondTab();
    // The first tab makes its move before it has heard of the second one's.
    await other.page.evaluate(() => void (BroadcastChannel.prototype.postMessage = () => {}));
    await other.place("b2");
    await user.page.bringToFront();
    await user.place("c3");
    await other.reads("Another tab changed this");
    assert.deepEqual(await other.points(".stone"), ["h8", "b2"]);
    await other.page.close();
    await user.reload();
    assert.deepEqual(await user.points(".stone"), ["h8", "c3"]);
    await reopen(user, "2 moves");
    await user.sees(".stone[data-at=b2]");
  });

  scenario("the game and the analysis of version 1 of the storage open whole", async (user) => {
    await user.page.evaluate(
      (kept) => Object.entries(kept).forEach(([name, text]) => localStorage.setItem(name, text)),
      VERSION_1,
    );
    const other = await user.secondTab();
    await other.reads("Your game and your analysis are both kept");
    assert.deepEqual(await other.points(".stone"), ["h8", "h9", "h6", "i7"]);
    await other.reads("it is your turn");
    assert.match(
      (await other.page.locator(".player time").allInnerTexts()).join(" "),
      /^[45]:\d\d [45]:\d\d$/,
    );
    await other.press("tab.analyse");
    await reopen(other, "study.sgf");
    assert.deepEqual(await other.points(REAL), ["h8", "h9"]);
    assert.equal(await other.control("comment").inputValue(), "kept");
    await other.sees(".mark.label[data-at=a15]");
    await other.reads("not saved");
  });
});

test("a stopped server loses no work and no time, and only its key opens it", async (context) => {
  let server = await startNative();
  context.after(() => server.stop());
  const { origin, port } = new URL(server.address);
  await visit(browser, server.address, async (user) => {
    assert.equal(user.page.url(), `${origin}/`);
    await user.newGame({ "play.clock": "3+2" });
    await user.place("h8");
    await user.counts(".stone", 2);
    await server.stop();
    await user.page.mouse.click(...(await user.where("a1")));
    await user.reads("The program does not answer");
    const clocks = await user.page.locator(".player time").allInnerTexts();
    await user.page.waitForTimeout(1500);
    assert.deepEqual(await user.page.locator(".player time").allInnerTexts(), clocks);

    server = await startNative("--port", port);
    await user.reads("Open the address that Stoneline printed");
    const tab = await user.context.newPage();
    await tab.goto(server.address);
    await tab.locator("nav").waitFor();
    await tab.close();
    await user.page.bringToFront();
    await user.counts(".stone", 4);
    await user.counts(".notice", 0);
  });
  const stranger = await browser.newPage({ locale: "en" });
  await stranger.goto(origin);
  await stranger.getByText("Open the address that Stoneline printed").waitFor();
  await stranger.close();
});

test("the static page is small, and works offline after one visit", async () => {
  const files = readdirSync(SITE, { recursive: true })
    .map((name) => join(SITE, name))
    .filter((path) => statSync(path).isFile());
  const packed = (path) => gzipSync(readFileSync(path)).length;
  // The network is the brain's own, whose size the tournament's zip limits.
  const network = packed(join(import.meta.dirname, "../../nets/stoneline.net"));
  assert.ok(files.reduce((sum, path) => sum + packed(path), 0) - network < 2.2e6);
  const host = await startStatic();
  await visit(browser, host.address, async (user) => {
    await user.page.waitForFunction(() => navigator.serviceWorker.controller).finally(host.stop);
    await user.reload();
    await user.choose("language", "tr");
    await user.reads("Sıra sende");
    await user.place("h8");
    await user.counts(".stone", 2);
  });
});
