// Starts both builds of the board, and drives their page as a user does.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

export const STONELINE = process.env.STONELINE ?? "target/debug/stoneline";
export const SITE = process.env.STONELINE_SITE ?? "dist/web";

export function launch() {
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', process.env.STONELINE_TEST_BROWSER ?? "chromium"]).toString().trim();
  return chromium.launch({ executablePath });
}

export async function startNative(...options) {
  const server = spawn(STONELINE, ["board", "--no-open", "--port", "0", ...options], { stdio: ["ignore", "pipe", "inherit"] });
  const [greeting] = await once(server.stdout, "data");
  return { address: greeting.toString().match(/http\S+/)[0], stop: () => server.kill() };
}

/** The plainest host: the site is in a subfolder, and only the usual files have a type. */
export async function startStatic() {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const server = createServer(async (request, response) => {
    const name = request.url.replace("/site/", "") || "index.html";
    const body = await readFile(join(SITE, name)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": types[extname(name)] ?? "application/octet-stream" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { address: `http://127.0.0.1:${server.address().port}/site/`, stop: () => server.close().closeAllConnections() };
}

export class User {
  faults = [];

  static async visit(browser, address, options = {}) {
    const user = new User();
    user.context = await browser.newContext({ viewport: { width: 1280, height: 860 }, locale: "en", ...options });
    user.page = await user.context.newPage();
    user.page.setDefaultTimeout(30_000);
    user.page.on("pageerror", (error) => user.faults.push(error.message));
    user.page.on("console", (message) => message.type() === "error" && user.faults.push(message.text()));
    user.context.on("request", (request) => /^http/.test(request.url()) && !request.url().startsWith(new URL(address).origin) && user.faults.push(request.url()));
    await user.page.goto(address);
    await user.page.locator(".panel .card").first().waitFor();
    return user;
  }

  control(key) {
    return this.page.locator(`[data-key="${key}"]`).last();
  }

  press(key) {
    return this.control(key).click();
  }

  choose(key, value) {
    return this.control(key).selectOption(String(value));
  }

  /** On the screen, with the board not turned. */
  where(point) {
    return this.page.evaluate((name) => {
      const board = document.querySelector(".board");
      const rows = Math.round(board.viewBox.baseVal.height + 2 * board.viewBox.baseVal.y) + 1;
      board.scrollIntoView({ block: "nearest" });
      const { x, y } = new DOMPoint(name.charCodeAt(0) - 97, rows - Number(name.slice(1))).matrixTransform(board.getScreenCTM());
      return [x, y];
    }, point);
  }

  async click(point) {
    await this.page.mouse.click(...await this.where(point));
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
    return this.page.waitForFunction(([selector, count]) => document.querySelectorAll(selector).length === count, [selector, count]);
  }

  points(selector) {
    return this.page.locator(selector).evaluateAll((nodes) => nodes.map((node) => node.dataset.at));
  }

  async paste(text) {
    await this.press("file.paste");
    await this.control("pasted").fill(text);
    await this.press("agree");
  }

  open(name, content) {
    return this.page.locator("input[type=file]").setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  }

  async save(format) {
    await this.press("file.save");
    await this.choose("file.format", format);
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press("agree")]);
    return readFile(await download.path());
  }

  async newGame(choices) {
    await this.press("play.new");
    for (const [key, value] of Object.entries(choices)) await this.choose(key, value);
    await this.press("agree");
    await this.counts("dialog", 0);
  }

  /** Asks the page's own engine. */
  search(fields) {
    return this.page.evaluate(async (fields) => new (await import("./engine.js")).Searcher().run(fields), fields);
  }

  async leave() {
    await this.context.close();
    assert.deepEqual(this.faults, []);
  }
}

/** An SGF tree with three moves at each of its first nodes. */
export function library(moves) {
  const point = (at) => String.fromCharCode(97 + (at % 15), 97 + Math.floor(at / 15));
  const children = (node, depth) => [1, 2, 3].filter((way) => 3 * node + way <= moves)
    .map((way) => `(;${"BW"[depth % 2]}[${point(depth * 17 + way * 5)}]${children(3 * node + way, depth + 1)})`).join("");
  return `(;SZ[15]${children(0, 0)})`;
}
