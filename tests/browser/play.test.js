import assert from "node:assert/strict";
import { IS_FIREFOX, inBothBuilds } from "./support.js";

const PEOPLE = { "play.opponent": 0 };
const clocks = (user) => user.page.locator(".player time").allInnerTexts();

async function installClock(user) {
  await user.page.clock.install();
  await user.reload();
}

await inBothBuilds((scenario) => {
  scenario("a game has answers, hints and undo, and survives a reload", async (user) => {
    await user.place("h8");
    await user.counts(".stone", 2);
    const stones = await user.points(".stone");
    await user.reload();
    assert.deepEqual(await user.points(".stone"), stones);
    await user.press("play.hint");
    await user.sees(".mark.hint");
    await user.press("play.undo");
    await user.counts(".stone", 0);
  });

  scenario("two people follow Soosyrv's rule, and a flag fall is saved and reviewed", async (user) => {
    await installClock(user);
    await user.newGame({ "setup.opening-rule": "soosyrv8", ...PEOPLE, "play.clock": "3+2" });
    await user.click("a1");
    await user.reads("That is not allowed now. Place a stone on the centre");
    await user.place("h8", "h9", "h6", "h7");
    await user.press("play.undo");
    await user.control("play.swap").focus();
    await user.page.keyboard.press("Enter");
    await user.reads("Just played: swap");
    await user.sees(".board:focus");
    await user.place("h7");
    await user.press("declare2");
    await user.reads("Still to offer: 2");
    await user.click("g8");
    await user.click("i8");
    await user.reads("its mirror image");
    await user.click("i9");
    await user.reads("Keep one");
    // The second half of a double click, which a busy machine would take for a click of its own.
    const [clientX, clientY] = await user.where("i9");
    await user.page.locator(".board").first().dispatchEvent("click", { detail: 2, clientX, clientY });
    await user.settle();
    await user.counts(".mark.offer", 2);
    await user.place("i9");
    assert.deepEqual(await user.points(".stone"), ["h8", "h9", "h6", "h7", "i9"]);
    await user.reads("White, it is your turn");
    await user.page.clock.runFor("03:30");
    await user.reads("Black wins: the other clock ran out");
    assert.match((await user.save("sgf")).toString(), /RE\[B\+T/);
    await user.press("play.review");
    await user.sees(".graph");
    await user.reads("Black wins: the other clock ran out");
  });

  scenario("undo sets the clocks back, and time away is not charged", async (user) => {
    await installClock(user);
    await user.newGame({ ...PEOPLE, "play.clock": "10+5" });
    await user.place("h8", "h9");
    await user.page.clock.runFor("01:00");
    await user.place("i9");
    assert.match((await clocks(user))[0], /^9:/);
    await user.press("play.undo");
    await user.page.clock.fastForward("30:00");
    await user.page.clock.runFor(1000);
    assert.match((await clocks(user))[0], /^(10:0|9:5)/);
  });

  scenario("an offer under Taraguchi's rule stays one after a reload", async (user) => {
    await user.newGame({ "setup.opening-rule": "taraguchi10", ...PEOPLE });
    await user.place("h8", "h9", "j10", "i8");
    await user.press("play.offer-ten");
    await user.reload();
    await user.click("i6");
    await user.sees(".mark.offer[data-at=i6]");
    await user.counts(".stone", 4);
  });

  scenario(
    "any position can be played on, and each typed slip is refused with its reason",
    async (user) => {
      await user.type("f08");
      await user.reads("f8 is forbidden to Black");
      await user.press("play.from-here");
      await user.agree();
      await user.reads("Your turn");
      for (const [text, reason] of [
        ["f08", "f8 is forbidden to Black"],
        ["a1", "a1 is occupied"],
        ["m3 m4 m5", "Your turn ends before"],
      ]) {
        await user.type(text);
        await user.reads(reason);
      }
      await user.counts(".stone", 8);
      await user.type("O15");
      await user.counts(".stone", 10);
      await user.press("tab.analyse");
      await user.reads("9. o15");
    },
    { link: "#moves=d8+a1+e8+a3+f6+a5+f7+o1" },
  );

  scenario(
    "DOSA shows each side's line and what blocks it, and a hint stays while its stone is in hand",
    async (user) => {
      await user.reads("Red builds row 4, and needs 1 move. It is blocked by White's 4 on c4");
      await user.sees(".lane.red");
      await user.sees(".mark.blocker[data-at=c4]");
      await user.press("play.from-here");
      await user.agree();
      await user.press("play.hint");
      await user.counts(".mark.hint", 2);
      const ringed = await user.points(".mark.hint");
      await user.click(ringed[0]);
      await user.sees(".mark.target");
      assert.deepEqual(await user.points(".mark.hint"), ringed);
    },
    { link: "#game=dosa&start=b4a4d4d1e4/a2b5b2c4a3/red" },
  );

  scenario(
    "a teacher's link sets a task, and hides the engine's advice",
    async (user) => {
      await user.press("file.link");
      await user.control("task").check();
      await user.control("prompt").fill("Win in <b>two</b>");
      await user.settle();
      await user.page.goto(await user.control("link").inputValue());
      await user.reads("Win in <b>two</b>");
      await user.settle();
      await user.reload();
      await user.reads("Win in <b>two</b>");
      assert.ok(await user.control("tab.analyse").isDisabled());
      await user.counts('[data-key="play.hint"], .mark', 0);
      await user.place("g8");
      await user.counts(".stone", 8);
      await user.place((await user.points(".stone")).includes("k8") ? "f8" : "k8");
      await user.reads("Black wins: five in a row");
      await user.counts(".board .row", 1);
    },
    { link: "#moves=h8+a1+i8+a3+j8+o5" },
  );

  scenario(
    "the page speaks the browser's language, also of errors, and each of the others",
    async (user) => {
      await user.reads("Jste na tahu");
      await user.press("tab.analyse");
      await user.open("a.sgf", "(;SZ[15];B[hh];W[hh])");
      await user.reads("už tam stojí kámen");
      await user.press("tab.play");
      for (const [language, text] of Object.entries({ tr: "Sıra sende", zh: "轮到你了", en: "Your turn" })) {
        await user.choose("language", language);
        await user.reads(text);
      }
    },
    { locale: "cs-CZ" },
  );

  for (const [width, height] of [
    [360, 550],
    [740, 340],
  ]) {
    const phone = { viewport: { width, height }, ...(!IS_FIREFOX && { hasTouch: true, isMobile: true }) };
    const areOnScreen = async (user, ...selectors) => {
      await user.page.evaluate(() => scrollTo(0, 0));
      assert.ok((await user.page.evaluate(() => document.documentElement.scrollWidth)) <= width);
      for (const selector of [".board", ...selectors]) {
        const box = await user.page.locator(selector).last().boundingBox();
        assert.ok(
          box.y >= 0 && box.y + box.height <= height && box.x + box.width <= width,
          `${selector}: ${JSON.stringify(box)}`,
        );
      }
    };

    scenario(
      `at ${width}×${height}, the board, the clocks and the next step are on the screen together`,
      async (user) => {
        await areOnScreen(user, '[data-key="play.dosa"]', '[data-key="learn"]');
        await user.newGame({ "setup.opening-rule": "soosyrv8", ...PEOPLE, "play.clock": "3+2" });
        await user.place("h8", "h9", "h6");
        await areOnScreen(user, ".player time", '[data-key="status"]', '[data-key="play.swap"]');
        await user.place("h7");
        await areOnScreen(user, ".player time", '[data-key="declare8"]');
        await user.press("play.resign");
        await user.agree();
        await areOnScreen(user, '[data-key="status"]', '[data-key="play.review"]');
      },
      phone,
    );

    scenario(
      `at ${width}×${height}, the lesson leads to a game of DOSA, through a reload`,
      async (user) => {
        await user.press("learn");
        const tap = async (point) =>
          IS_FIREFOX ? user.click(point) : user.page.touchscreen.tap(...(await user.where(point)));
        for (const [step, move] of ["c3-c4", "c3-d4", "c1-c4", "b1-c3", "c2-c4"].entries()) {
          const [from, to] = move.split("-");
          if (step === 2) {
            await user.settle();
            await user.reload();
          }
          await user.reads(`step ${step + 1} of 5`);
          await tap(from);
          await user.sees(`.mark.target[data-at="${to}"]`);
          await tap(to);
          await user.reads("Well done");
          await areOnScreen(user, '[data-key="next"]');
          await user.press("next");
        }
        await user.reads("Stoneline, level 1");
      },
      phone,
    );
  }
});
