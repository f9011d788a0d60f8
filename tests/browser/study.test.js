import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { HOSTILE, STONELINE, inBothBuilds, library, startNative, visit } from "./support.js";

const LOST_GAME = "h8 c3 i8 d3 j8 o15 a15 e3 a13 f3 g3 b3";
const REAL = ".stone:not(.imagined)";

/** Plays listed defences, and one that is not, until the proof has won. */
async function defendToTheEnd(user) {
  for (let defence = 0; ; defence += 1) {
    await user.reads(/Play any defence|The win is complete/);
    if (await user.page.getByText("The win is complete").count()) break;
    const taken = await user.points(REAL);
    const [listed] = await user.points(".mark.target");
    const far = [
      "a15",
      "c15",
      "e15",
      "g15",
      "k15",
      "m15",
      "o15",
      "o13",
      "o11",
      "o9",
      "o7",
      "a13",
      "a11",
    ].find((point) => !taken.includes(point));
    await user.click(defence !== 1 && listed ? listed : far);
    await user.counts(REAL, taken.length + 2);
  }
  await user.reads("Black wins: five in a row");
}

const browser = await inBothBuilds((scenario) => {
  scenario(
    "analysis shows chances, fouls and lines, by mouse and by keyboard",
    async (user) => {
      await user.sees(".mark.foul[data-at=h8]");
      await user.click("h8");
      await user.reads("h8 is forbidden to Black: double three");
      await user.counts(".board .row", 2);
      await user.key("Home");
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
    },
    { link: "#moves=f8+a1+g8+a3+h6+a5+h7+a7" },
  );

  scenario(
    "a win by threats answers any defence and outlasts a step back, and defences and balance are marked",
    async (user) => {
      await user.press("tools.win");
      await user.press("walk-threats");
      await defendToTheEnd(user);
      await user.key("ArrowLeft");
      await user.reads("The proof plays");
      await user.paste("h8 a1 i8 a3 j8");
      await user.press("tools.defences");
      await user.sees(".mark.losing");
      assert.deepEqual((await user.points(".mark.holding")).sort(), ["g8", "k8"]);
      await user.key("ArrowLeft");
      await user.press("tools.balance1");
      await user.reads("Nearest to 50% for Black");
    },
    { link: "#moves=h8+a1+i9+a2+h9+o1" },
  );

  scenario(
    "a position is proved, kept, walked, and saved as a file that the command verifies",
    async (user) => {
      await user.press("prove-black");
      await user.reads("Proved against every defence");
      await user.reload();
      await user.press("walk-whole");
      await defendToTheEnd(user);
      const folder = mkdtempSync(join(tmpdir(), "board"));
      writeFileSync(join(folder, "proof"), await user.download("proof.save"));
      assert.match(
        execFileSync(STONELINE, ["verify", join(folder, "proof")]).toString(),
        /^Proved: black wins renju/,
      );
      rmSync(folder, { recursive: true });
    },
    { link: "#moves=h8+i9+i7+k11" },
  );

  scenario(
    "a proof that is slow to answer neither asks for a defence nor takes one",
    async (user) => {
      await user.press("prove-black");
      await user.reads("Proved against every defence");
      const release = await user.holdBack("proof");
      await user.press("walk-whole");
      await user.reads("Leave the proof");
      assert.equal(await user.page.getByText("Play any defence").count(), 0);
      await user.click("a15");
      await release();
      await user.reads("Play any defence");
      const stones = await user.points(REAL);
      assert.equal(stones.length, 5);
      assert.ok(!stones.includes("a15"));
    },
    { link: "#moves=h8+i9+i7+k11" },
  );

  scenario(
    "an opening's table sharpens, stays, and takes offers",
    async (user) => {
      await user.press("tools.opening");
      await user.reads("searched for 2 s");
      await user.press("sharpen");
      const fifths = user.page.locator(".fifths").first().locator("button");
      const [, fourth, ...offered] = [
        ...(await fifths.nth(0).getAttribute("data-key")).split(" "),
        (await fifths.nth(1).getAttribute("data-key")).split(" ")[2],
      ];
      await fifths.nth(0).click();
      await user.counts(REAL, 5);
      await user.key("ArrowLeft");
      await user.reload();
      await user.press("table.mark");
      for (const rank of [0, 1]) await fifths.nth(rank).click();
      await user.press("table.offer");
      await user.sees(`.stone[data-at=${fourth}]`);
      assert.deepEqual(await user.points(".mark.offer"), offered);
      assert.ok(
        await user.page.locator(".scroll").evaluate((table) => table.scrollWidth <= table.clientWidth),
      );
    },
    { link: "#opening_rule=soosyrv8&moves=h8+h9+h6" },
  );

  scenario("a dropped game is reviewed, and stays the game whatever is tried", async (user) => {
    await user.page.evaluate((moves) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([moves], "game.txt"));
      document.body.dispatchEvent(Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }));
    }, LOST_GAME);
    await user.press("fault9");
    await user.reads("loses the game");
    const [ringed] = await user.points(".mark.hint");
    await user.click(ringed);
    await user.sees(`.stone.black[data-at=${ringed}]`);
    await user.counts(REAL, 9);
    await user.reads("Black: win chance 100%");
    await user.press("review.back");
    await user.press("review.show");
    await user.reload();
    await user.press("fault9");
    await user.sees(".stone[data-at=a13]");

    await user.press("moves.delete");
    await user.agree();
    await user.counts('[data-key="fault9"]', 0);
    assert.doesNotMatch((await user.save("txt")).toString(), /a13/);
    await user.press("moves.restore");
    assert.match((await user.save("txt")).toString(), /a13 f3 g3 b3/);
  });

  scenario("a game that is played from the middle of a file has its own review and result", async (user) => {
    await user.press("tab.analyse");
    await user.paste("(;SZ[15]RU[renju]RE[B+R];B[hh];W[hg];B[ig];W[aa])");
    for (const key of ["ArrowLeft", "ArrowLeft"]) await user.key(key);
    await user.press("play.from-here");
    await user.choose("play.opponent", 0);
    await user.agree();
    await user.place("c3", "c4");
    await user.press("play.resign");
    await user.agree();
    await user.press("play.review");
    await user.control("card review").getByText("White wins: resignation").waitFor();
    await user.press("file.save");
    await user.reads("its result is not saved");
    await user.press("cancel");
    await user.press("moves.promote");
    assert.match((await user.save()).toString(), /RE\[W\+R/);
    await user.press("tab.puzzles");
    await user.press("tab.analyse");
    await user.reads("4. c4");
  });

  scenario("a review is of the game as it now stands", async (user) => {
    await user.newGame({ "play.opponent": 0 });
    await user.place(..."h8 c3 i8 d3".split(" "));
    await user.press("tab.review");
    await user.sees(".graph");
    await user.press("tab.play");
    await user.place(...LOST_GAME.split(" ").slice(4));
    await user.press("tab.review");
    await user.press("fault9");
    await user.reads("White wins: five in a row");
  });

  scenario(
    "a DOSA review says why a move lost, and its lines can be previewed",
    async (user) => {
      await user.key("Home");
      await user.control("line0").hover();
      await user.sees(".future");
      await user.press("tab.review");
      await user.press("fault1");
      await user.reads(
        /Now White can fill row 4 in 1 move, starting with .* Red could have stopped that with/,
      );
    },
    { link: "#game=dosa&start=a1c2e1d1b1/a4b4b2d4e4/red&moves=a1-a2" },
  );

  scenario("a puzzle refutes a wrong move, outlasts a reload, and counts once", async (user) => {
    await user.place("h8");
    await user.press("tab.puzzles");
    await user.reads("Find how");
    const before = await user.points(".stone");
    const sgf = (await user.download("puzzle.save")).toString();
    const solution = (await user.ask("read", { text: sgf })).record.nodes
      .map((node) => node.steps.split(" ").at(-1))
      .filter((step) => /^[a-o]\d+$/.test(step));
    await user.click(["a1", "o1", "a15", "o15"].find((point) => ![...before, ...solution].includes(point)));
    await user.reads("That is not it");
    await user.reload();
    for (let round = 0; round < 2; round += 1) {
      await user.press("puzzle.retry");
      assert.deepEqual(await user.points(".stone"), before);
      for (const [at, point] of solution.entries())
        await (at % 2 ? user.sees(`.stone[data-at=${point}]`) : user.place(point));
      await user.reads("Solved!");
    }
    await user.reads("Solved: 1");
    await user.press("tab.play");
    await user.sees(".stone.black[data-at=h8]");
    await user.counts(".stone", 2);
  });

  scenario("forbidden points are to be found before the board shows them", async (user) => {
    await user.press("tab.puzzles");
    await user.choose("puzzle.kind", "fouls");
    await user.reads("Mark every point");
    await user.counts(".mark", 0);
    const taken = await user.points(".stone");
    await user.click(["a1", "o1", "a15"].find((point) => !taken.includes(point)));
    await user.press("puzzle.check");
    await user.reads("Marked but allowed: 1");
    const fouls = await user.points(".mark.foul");
    await user.press("puzzle.retry");
    for (const point of fouls) await user.click(point);
    await user.press("puzzle.check");
    await user.reads("Solved!");
  });

  scenario(
    "a library of 100,000 moves keeps its edits, and the engine gives the command's result",
    async (user) => {
      await user.press("tab.analyse");
      await user.press("think");
      await user.open("large.sgf", library(100_000));
      await user.counts(".mark.next", 3);
      await user.key("End");
      await user.control("comment").fill("deep");
      await user.reload();
      await user.counts(REAL, 11);
      assert.equal(await user.control("comment").inputValue(), "deep");
      for (const position of ["h8 h9 h6 i7", "a1c2e1d1b1/a5b4b2d4e4/red"]) {
        const { lines, nodes } = JSON.parse(
          execFileSync(STONELINE, ["analyze", position, "--nodes", "30000", "--json"]),
        );
        const found = await user.ask("lines", { position, nodes: 30_000 });
        assert.deepEqual([found.lines, found.nodes], [lines, nodes]);
      }
    },
  );
});

test("the native page opens the command's file once, and shows the book's moves and games", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "board"));
  const [file, games, book] = ["game.txt", "games.sgf", "book"].map((name) => join(folder, name));
  writeFileSync(file, "h8 h9 i9");
  const game = (black, fourth) =>
    `(;SZ[15]RU[renju]PB[${black}]PW[Cem]RE[B+R];B[hh];W[hg];B[ig];W[${fourth}];B[aa])`;
  writeFileSync(games, game("Ada", "gi") + game("Bo", "if"));
  execFileSync(STONELINE, ["book", "import", "--book", book, games]);
  execFileSync(STONELINE, ["book", "set", "--book", book, "h8 h9 i9 g7", "--comment", HOSTILE]);
  const server = await startNative(file, "--book", book, "--rule", "renju");
  context.after(() => [server.stop(), rmSync(folder, { recursive: true })]);
  await visit(browser, server.address, async (user) => {
    await user.sees(".mark.book[data-at=g7]");
    await user.reads(HOSTILE);
    await user.reads("Games: 2");
    await user.page.getByText("Filters").click();
    await user.control("filter.player").fill("bo");
    await user.reads("Games: 1");
    await user.page.getByText("Bo – Cem").click();
    await user.reads("4. i10");
    await user.counts(REAL, 3);
    await user.reload();
    await user.reads("4. i10");
    await user.press("file.back");
    await user.reads("game.txt");
  });
});
