// @ts-check
// The Play tab: a game against the engine or another person, which the browser keeps.

import { ask, button, card, complain, field, fill, h, keep, recall, row, select } from "./dom.js";
import { Searcher, positionAfter } from "./engine.js";
import { Lesson } from "./lesson.js";
import { BoardForm, boardTitle, numbers } from "./setup.js";
import { endText, sidesOf, stage, turnText } from "./stage.js";
import { study } from "./study.js";
import { t } from "./texts.js";
import { Tree } from "./tree.js";
import { stepName } from "./variations.js";

/**
 * A player is 0 or 1, by the colour with which they began.
 * @typedef {object} Game
 * @property {Board} board
 * @property {number} level 0 is another person.
 * @property {number} person The player at the screen, against the engine.
 * @property {string} clock Minutes and the seconds added to each move, as in `5+3`; or nothing.
 * @property {number} seed
 * @property {{ step: string, by: number }[]} steps
 * @property {number[]} left Each player's milliseconds.
 * @property {{ cause: string, loser: number } | null} conceded
 */

const THINKING_TIME = 1500;
/** A move that came at once could not be followed. */
const SHORTEST_PAUSE = 300;
const TICK = 200;
const CLOCKS = ["3+2", "5+3", "10+5", "30+10"];

const lot = () => Math.floor(Math.random() * 1e9);

/** @param {Board} board @param {number} level @param {number} person @param {string} clock @returns {Game} */
function newGame(board, level, person, clock) {
  const starter = board.game === "dosa" ? { first: lot() % 2 ? "white" : "red" } : { max_plies: board.rule === "renju" && Number(board.size) === 15 ? 200 : 0 };
  return { board: { ...starter, ...board }, level, person, clock, seed: lot(), steps: [], left: [0, 1].map(() => 60_000 * parseInt(clock || "0")), conceded: null };
}

/** @param {number} milliseconds */
function clockText(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @implements {Mode} */
export class Play {
  game = newGame({ game: "renju", rule: "renju", size: 15 }, 3, 0, "");
  /** @type {Position | null} */
  position = null;
  searcher = new Searcher();
  /** @type {{ steps: string[], reason: string, line: string[] } | null} */
  hint = null;
  /** Under Taraguchi's rule a click may be a stone or an offer. */
  isOffering = false;
  isShown = false;
  isChanging = false;
  timer = 0;
  ticked = 0;
  clocks = [h("time", {}), h("time", {})];
  panel = h("div", { class: "panel" });

  /** @param {(tab: string) => void} openTab */
  constructor(openTab) {
    this.openTab = openTab;
  }

  async restore() {
    await this.take(recall("game") ?? this.game).catch((error) => {
      complain(error);
      return this.take(this.game);
    });
  }

  enter() {
    this.isShown = true;
    stage.take({ move: (move) => this.move(move) });
    this.ticked = performance.now();
    this.timer = setInterval(() => this.tick(), TICK);
    this.advance();
    return this.panel;
  }

  /** The clocks stand while another tab is shown. */
  leave() {
    this.isShown = false;
    clearInterval(this.timer);
    this.searcher.stop();
  }

  /** Nothing changes if the engine refuses the game. @param {Game} game */
  async take(game) {
    this.searcher.stop();
    this.isChanging = true;
    this.position = await positionAfter(game.board, game.steps.map(({ step }) => step)).finally(() => (this.isChanging = false));
    this.game = game;
    this.hint = null;
    this.isOffering = false;
    keep("game", game);
    this.advance();
  }

  /** @param {string} side */
  playerOf(side) {
    return Number((side === "white") !== Boolean(this.position?.swapped));
  }

  /** The player who is to act, unless the game is over. */
  get actor() {
    const { position } = this;
    return !position || position.end || this.game.conceded ? null : this.playerOf(position.due?.player ?? position.to_move);
  }

  /** @param {number | null} player */
  isPerson(player) {
    return player != null && (!this.game.level || player === this.game.person);
  }

  get question() {
    return { ...this.game.board, position: this.game.steps.map(({ step }) => step) };
  }

  async advance() {
    if (!this.isShown) return;
    const { actor, game } = this;
    this.draw();
    if (actor == null || this.isPerson(actor)) return;
    const time = Math.max(20, Math.floor(Math.min(THINKING_TIME, game.clock ? game.left[actor] / 20 : Infinity)));
    const thinking = this.searcher.run({ op: "move", ...this.question, level: game.level, seed: game.seed, time_ms: time }).catch(complain);
    const [result] = await Promise.all([thinking, new Promise((resolve) => setTimeout(resolve, Math.min(SHORTEST_PAUSE, time)))]);
    if (result && this.game === game && !this.isChanging) await this.act(result.steps).catch(complain);
  }

  /** @param {string[]} steps */
  async act(steps) {
    this.tick();
    const { game, actor } = this;
    if (actor == null || this.isChanging) return;
    const added = steps.some((step) => /^[a-z]\d|^pass/.test(step)) ? 1000 * Number(game.clock.split("+")[1] ?? 0) : 0;
    const left = game.left.map((time, player) => time + (player === actor ? added : 0));
    await this.take({ ...game, left, steps: [...game.steps, ...steps.map((step) => ({ step, by: actor }))] });
  }

  /** @param {string} point */
  move(point) {
    const due = this.position?.due;
    if (!due) return this.act([point]);
    const isOffer = due.offers > 0 && (this.isOffering || !due.stone_at.length);
    const allowed = isOffer ? due.offer_at : [...due.stone_at, ...due.choose_at];
    if (!allowed.includes(point)) return stage.say(isOffer ? t("due.twin") : this.dueText(due));
    return this.act([...due.swap && !due.defer ? ["stay"] : [], isOffer ? `offer:${point}` : point]);
  }

  tick() {
    const { game, actor } = this;
    const now = performance.now();
    const spent = now - this.ticked;
    this.ticked = now;
    if (!game.clock || actor == null || !game.steps.length) return;
    const before = clockText(game.left[actor]);
    game.left[actor] -= spent;
    if (clockText(game.left[actor]) !== before) keep("game", game);
    this.clocks[actor].textContent = clockText(game.left[actor]);
    if (game.left[actor] > 0) return;
    game.conceded = { cause: "time", loser: actor };
    this.take({ ...game }).catch(complain);
  }

  undo() {
    const { game } = this;
    if (game.conceded) return this.take({ ...game, conceded: null, left: game.left.map((time) => Math.max(time, 10_000)) });
    return this.take({ ...game, steps: game.steps.slice(0, game.steps.findLastIndex(({ by }) => this.isPerson(by))) });
  }

  async askHint() {
    const thinking = this.searcher.run({ op: "hint", ...this.question, time_ms: 1000 });
    this.draw();
    this.hint = await thinking;
    if (this.isShown) this.draw();
  }

  async resign() {
    const loser = this.game.level ? this.game.person : this.actor ?? 0;
    if (await ask(t("play.resign"), [h("p", {}, t("play.resign-question"))], "play.resign")) await this.take({ ...this.game, conceded: { cause: "resignation", loser } });
  }

  /** @param {Game} game */
  async start(game) {
    const isUnderWay = this.actor != null && this.game.steps.some(({ by }) => this.isPerson(by));
    if (!isUnderWay || await ask(t("play.new"), [h("p", {}, t("play.abandon"))], "start")) await this.take(game);
    stage.reveal();
  }

  async chooseGame() {
    const { game } = this;
    const levels = numbers(1, 10).map(([level]) => [level, t(level === 1 ? "play.easiest" : level === 10 ? "play.strongest" : "play.level", { level })]);
    const opponent = select("play.opponent", [...levels, [0, t("play.person")]], game.level);
    const colour = select("play.colour", [[0, ""], [1, t("side.white")], ["lot", t("play.by-lot")]], game.person);
    const clock = select("play.clock", [["", t("play.no-clock")], ...CLOCKS.map((both) => [both, t("play.clock-time", { minutes: parseInt(both), seconds: both.split("+")[1] })])], game.clock);
    const nameColour = () => (colour.options[0].text = t(form.board.game === "dosa" ? "side.red" : "side.black"));
    const form = new BoardForm(game.board, nameColour);
    nameColour();
    if (!await ask(t("play.new"), [form.node, ...[opponent, colour, clock].map(field)], "start")) return;
    await this.start(newGame(form.board, Number(opponent.value), colour.value === "lot" ? lot() % 2 : Number(colour.value), clock.value));
  }

  /** @param {number} player */
  nameOf(player) {
    if (!this.game.level) return t("play.player", { number: player + 1 });
    return this.isPerson(player) ? t("play.you") : t("play.engine", { level: this.game.level });
  }

  /** @param {Position} position */
  endOf(position) {
    const { conceded } = this.game;
    return conceded ? { cause: conceded.cause, winner: sidesOf(position).find((side) => this.playerOf(side) !== conceded.loser) ?? null } : position.end;
  }

  /** @param {Position} position @param {string} tab */
  async studyIn(position, tab) {
    const end = this.endOf(position);
    const result = end && (end.winner ? end.winner === "white" ? "0-1" : "1-0" : "1/2-1/2");
    const players = sidesOf(position).map((side) => this.nameOf(this.playerOf(side)));
    if (await study.replace(Tree.ofLine({ ...this.game.board }, this.question.position, { players, result }))) this.openTab(tab);
  }

  learn() {
    this.leave();
    const finish = (/** @type {boolean} */ wantsGame) => {
      this.enter();
      if (wantsGame) this.start(newGame({ game: "dosa", size: 5, layout: "mirrored", first: "red" }, 1, 0, "")).catch(complain);
    };
    fill(this.panel, new Lesson(finish).node);
  }

  /** @param {Due} due */
  dueText(due) {
    if (due.declare) return t("due.declare");
    if (due.choose_at.length) return t("due.choose");
    const stone = due.reach == null ? t("due.stone") : due.reach ? t("due.central", { side: 2 * due.reach + 1 }) : t("due.centre");
    const next = due.offers && (this.isOffering || !due.stone_at.length) ? t("due.offer", { count: due.offers }) : stone;
    return due.swap ? `${t("due.swap")} ${next}` : next;
  }

  /** @param {Due} due */
  decisions(due) {
    const act = (/** @type {string} */ step) => () => this.act([step]).catch(complain);
    const offer = () => {
      this.isOffering = !this.isOffering;
      this.draw();
    };
    return row(due.swap && button("play.swap", act("swap")), due.defer && button("play.defer", act("defer")),
      due.offers > 0 && due.stone_at.length > 0 && button("play.offer-ten", offer, { "aria-pressed": String(this.isOffering) }),
      numbers(1, due.declare ?? 0).map(([number]) => h("button", { type: "button", "data-key": `declare${number}`, onclick: act(`declare:${number}`) }, String(number))));
  }

  /** What the other player has just done, where the board does not show it. @param {Position} position */
  news(position) {
    const { steps } = this.game;
    const turn = steps.slice(steps.findLastIndex(({ by }) => by !== steps.at(-1)?.by) + 1);
    const isPlain = turn.every(({ step }) => /^[a-z]\d/.test(step));
    const declared = position.due && position.declared ? t("due.declared", { count: position.declared }) : "";
    return [!isPlain && `${this.nameOf(turn[0].by)}: ${turn.map(({ step }) => stepName(step)).join(", ")}.`, declared].filter(Boolean).join(" ");
  }

  draw() {
    const { position, game, actor, hint } = this;
    if (!position) return;
    const isOurs = this.isPerson(actor);
    const due = isOurs ? position.due : null;
    const hinted = hint?.steps.flatMap((step) => step.match(/[a-z]\d+/g) ?? []) ?? [];
    stage.show(position, { isLocked: !isOurs, reach: this.isOffering ? null : due?.reach, marks: hinted.map((at) => ({ at, kind: "hint" })) });
    const players = sidesOf(position).map((side) => {
      const player = this.playerOf(side);
      const race = position.race?.[side];
      this.clocks[player].textContent = clockText(game.left[player]);
      return h("div", { class: `player ${player === actor ? "due" : ""}` }, h("span", { class: `dot ${side}`, role: "img", "aria-label": t(`side.${side}`) }),
        h("span", {}, this.nameOf(player)), race && h("span", { class: "faint" }, t("play.needs", { moves: race.moves })), game.clock && this.clocks[player]);
    });
    const end = this.endOf(position);
    const status = end ? endText(end) : !isOurs ? t("thinking") : game.level ? t("play.your-turn") : turnText({ ...position, to_move: due?.player ?? position.to_move });
    const act = (/** @type {() => Promise<unknown>} */ action) => () => action().catch(complain);
    const canUndo = Boolean(game.conceded) || game.steps.some(({ by }) => this.isPerson(by));
    const opening = position.opening && ` · ${position.opening.code} ${t(`opening.${position.opening.code}`)}`;
    fill(this.panel,
      card(h("p", { class: "lead", role: "status" }, status), h("p", { class: "note faint" }, this.news(position)), due && h("p", {}, this.dueText(due)), due && this.decisions(due),
        hint && h("p", { class: "good", role: "status" }, `${hint.steps.map(stepName).join(", ")}: ${t(`hint.${hint.reason}`, { line: hint.line.join(" ") })}`),
        h("div", {}, players),
        row(isOurs && position.legal?.[0] === "pass" && button("step.pass", act(() => this.act(["pass"])), { class: "primary" }),
          button("play.hint", act(() => this.askHint()), { disabled: !isOurs }), button("play.undo", act(() => this.undo()), { disabled: !canUndo }),
          button("play.resign", act(() => this.resign()), { disabled: actor == null || !game.steps.length }))),
      card(h("p", { class: "faint" }, boardTitle(game.board), opening), h("p", {}, t(`about.${position.rule}`)),
        row(button("play.new", act(() => this.chooseGame()), { class: "primary" }), button("play.learn", () => this.learn()))),
      game.steps.length > 0 && card(row(button("play.review", act(() => this.studyIn(position, "review"))), button("play.analyse", act(() => this.studyIn(position, "analyse"))))));
  }
}
