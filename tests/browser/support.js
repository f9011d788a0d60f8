// Starts both builds of the board, and drives their page as a user does.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, describe, test } from "node:test";
import { chromium, firefox } from "playwright-core";

export const STONELINE = process.env.STONELINE ?? "target/debug/stoneline";
export const SITE = process.env.STONELINE_SITE ?? "dist/web";

const BROWSER = process.env.STONELINE_TEST_BROWSER ?? "chromium";
export const IS_FIREFOX = BROWSER.includes("firefox");
export const HOSTILE = "<img src=x onerror=alert(1)>";

export function launch() {
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', BROWSER]).toString().trim();
  return IS_FIREFOX
    ? firefox.launch({ executablePath, channel: "moz-firefox" })
    : chromium.launch({ executablePath });
}

export async function startNative(...options) {
  const server = spawn(
    STONELINE,
    ["board", "--no-open", ...(options.includes("--port") ? [] : ["--port", "0"]), ...options],
    { stdio: ["ignore", "pipe", "inherit"] },
  );
  const [greeting] = await once(server.stdout, "data");
  return {
    address: greeting.toString().match(/http\S+/)[0],
    stop: () => server.kill() && once(server, "exit"),
  };
}

/** The plainest host: the site is in a subfolder, and only the usual files have a type. */
export async function startStatic() {
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const server = createServer(async (request, response) => {
    const name = request.url.replace("/site/", "") || "index.html";
    const body = await readFile(join(SITE, name)).catch(() => null);
    response
      .writeHead(body ? 200 : 404, { "content-type": types[extname(name)] ?? "application/octet-stream" })
      .end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    address: `http://127.0.0.1:${server.address().port}/site/`,
    stop: () => server.close().closeAllConnections(),
  };
}

export class User {
  faults = [];

  static async visit(browser, address, options = {}) {
    const user = new User();
    user.context = await browser.newContext({
      viewport: { width: 1280, height: 860 },
      locale: "en",
      ...options,
    });
    user.context.on(
      "request",
      (request) =>
        /^http/.test(request.url()) &&
        !request.url().startsWith(new URL(address).origin) &&
        user.faults.push(request.url()),
    );
    await user.openPage(address);
    return user;
  }

  async openPage(address) {
    this.page = await this.context.newPage();
    this.page.setDefaultTimeout(Number(process.env.STONELINE_TEST_PATIENCE ?? 60_000));
    this.page.on("pageerror", (error) => this.faults.push(error.message));
    // A test may make requests fail.
    const isFault = (message) =>
      message.type() === "error" && !message.text().startsWith("Failed to load resource");
    this.page.on("console", (message) => isFault(message) && this.faults.push(message.text()));
    await this.page.goto(address);
    await this.sees("nav");
  }

  /** The same user, in another tab of the browser. */
  async secondTab() {
    const other = Object.assign(new User(), { context: this.context, faults: this.faults });
    await other.openPage(this.page.url());
    return other;
  }

  async reload() {
    await this.page.reload();
    await this.sees("nav");
  }

  /** Waits until the page has dealt with all that the user has done. */
  settle() {
    return this.page.evaluate(async () => (await import("./state.js")).act(() => {}));
  }

  control(key) {
    return this.page.locator(`[data-key="${key}"]`).last();
  }

  async press(key) {
    await this.control(key).click();
    await this.settle();
  }

  async choose(key, value) {
    await this.control(key).selectOption(String(value));
    await this.settle();
  }

  async type(text) {
    await this.control("typed").focus();
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
  }

  async key(name) {
    await this.page.evaluate(() => document.activeElement.blur());
    await this.page.keyboard.press(name);
    await this.settle();
  }

  /** On the screen, with the board not turned. */
  where(point) {
    return this.page.evaluate((name) => {
      const board = document.querySelector(".board");
      const rows = Math.round(board.viewBox.baseVal.height + 2 * board.viewBox.baseVal.y) + 1;
      board.scrollIntoView({ block: "nearest" });
      const { x, y } = new DOMPoint(name.charCodeAt(0) - 97, rows - Number(name.slice(1))).matrixTransform(
        board.getScreenCTM(),
      );
      return [x, y];
    }, point);
  }

  async click(point) {
    const [x, y] = await this.where(point);
    // Firefox counts two quick clicks as a double one, unless the pointer moves between them.
    await this.page.mouse.move(x + 2, y);
    await this.page.mouse.click(x, y);
    await this.settle();
  }

  /** Waits for each stone. */
  async place(...points) {
    for (const point of points) {
      await this.click(point);
      await this.sees(`.stone:not(.imagined)[data-at="${point}"]`);
    }
  }

  sees(selector) {
    return this.page.locator(selector).first().waitFor({ state: "attached" });
  }

  reads(text) {
    return this.page.getByText(text).first().waitFor();
  }

  counts(selector, count) {
    return this.page.waitForFunction(
      ([selector, count]) => document.querySelectorAll(selector).length === count,
      [selector, count],
    );
  }

  points(selector) {
    return this.page.locator(selector).evaluateAll((nodes) => nodes.map((node) => node.dataset.at));
  }

  async agree() {
    await this.control("agree").click();
    await this.counts("dialog", 0);
    await this.settle();
  }

  async paste(text) {
    await this.press("file.paste");
    await this.control("pasted").fill(text);
    await this.agree();
  }

  open(name, content) {
    return this.page
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  }

  /** The file that a press of `key` downloads. It is caught in the page, which works in every browser. */
  async download(key) {
    await this.page.evaluate(() => {
      const create = URL.createObjectURL;
      window.downloaded = new Promise(
        (resolve) => (URL.createObjectURL = (blob) => (resolve(blob), create(blob))),
      );
    });
    await this.control(key).click();
    return Buffer.from(
      await this.page.evaluate(async () => [
        ...new Uint8Array(await (await window.downloaded).arrayBuffer()),
      ]),
    );
  }

  async save(format) {
    await this.press("file.save");
    if (format) await this.choose("file.format", format);
    return this.download("agree");
  }

  async newGame(choices) {
    await this.press("play.new");
    for (const [key, value] of Object.entries(choices)) await this.choose(key, value);
    await this.agree();
  }

  /** Keeps the page's requests of one `op` from its engine, until the returned function is called. */
  async holdBack(op) {
    await this.page.evaluate((op) => {
      const released = new Promise((resolve) => (window.release = resolve));
      const { fetch } = window;
      window.fetch = async (path, options) => {
        if (options?.body && JSON.parse(options.body)?.op === op) await released;
        return fetch(path, options);
      };
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = async function (message) {
        if (message.request?.op === op) await released;
        postMessage.call(this, message);
      };
    }, op);
    return () => this.page.evaluate(() => window.release());
  }

  /** Asks the page's own engine. */
  ask(op, fields) {
    const asking = async ([op, fields]) =>
      (await import("./engine.js")).request(op, fields, { signal: new AbortController().signal });
    return this.page.evaluate(asking, [op, fields]);
  }

  async leave() {
    await this.context.close();
    assert.deepEqual(this.faults, []);
  }
}

/** Runs `steps` as a user who has opened `address`. A failure shows the page's text. */
export async function visit(browser, address, steps, options) {
  const user = await User.visit(browser, address, options);
  try {
    await steps(user);
  } catch (error) {
    console.log(user.faults, (await user.page.locator("body").innerText()).replaceAll("\n", " "));
    await user.context.close();
    throw error;
  }
  await user.leave();
}

/**
 * Calls `declare` for each build, with a function that declares a test. Its options are the browser's, and a `link`.
 * Returns the browser.
 */
export async function inBothBuilds(declare) {
  const browser = await launch();
  const builds = { native: await startNative(), static: await startStatic() };
  after(async () => {
    await browser.close();
    for (const build of Object.values(builds)) build.stop();
  });
  for (const [name, { address }] of Object.entries(builds)) {
    const scenario = (title, steps, { link = "", ...options } = {}) =>
      test(title, () => visit(browser, address + link, steps, options));
    describe(name, () => declare(scenario, name));
  }
  return browser;
}

/** An SGF tree with three moves at each of its first nodes. */
export function library(moves) {
  const point = (at) => String.fromCharCode(97 + (at % 15), 97 + Math.floor(at / 15));
  const children = (node, depth) =>
    [1, 2, 3]
      .filter((way) => 3 * node + way <= moves)
      .map(
        (way) =>
          `(;${"BW"[depth % 2]}[${point(depth * 17 + way * 5)}]${children(3 * node + way, depth + 1)})`,
      )
      .join("");
  return `(;SZ[15]${children(0, 0)})`;
}
