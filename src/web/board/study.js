// @ts-check
// The record that Analyse and Review share: where its user stands in it, and whether it is saved.

import { ask, complain, h, keep, recall } from "./dom.js";
import { positionAfter } from "./engine.js";
import { t } from "./texts.js";
import { Tree, TreeNode } from "./tree.js";

const KEEP_AFTER = 400;
/** A browser keeps only a few megabytes, and copying more would slow each change. */
const MOST_KEPT_NODES = 20_000;

class Study {
  tree = Tree.ofLine({ game: "renju", rule: "renju", size: 15 }, []);
  node = this.tree.root;
  /** @type {Position | null} */
  position = null;
  name = "";
  isUnsaved = false;
  /** The browser has the present state, so a reload loses nothing. */
  isKept = true;
  isLarge = false;
  /** The tab that shows it. @type {() => void} */
  onChange = () => {};
  /** Changes wait for each other, since each asks the engine. */
  #queue = Promise.resolve();
  #timer = 0;

  get board() {
    return this.tree.header.board;
  }

  /** The fields that ask about the present position. */
  get question() {
    return { ...this.board, position: this.node.history() };
  }

  async restore() {
    const kept = recall("study");
    try {
      const tree = kept ? new Tree(kept.record) : this.tree;
      const node = (kept?.path ?? []).reduce((/** @type {TreeNode} */ node, /** @type {number} */ at) => node.children[at] ?? node, tree.root);
      await this.#show(tree, node);
      Object.assign(this, { name: kept?.name ?? "", isUnsaved: Boolean(kept?.isUnsaved) });
    } catch (error) {
      complain(error);
      await this.#show(this.tree, this.node);
    }
    addEventListener("storage", (event) => (this.isKept &&= event.key !== "stoneline.study"));
    addEventListener("beforeunload", (event) => {
      // Unless it was this tab that wrote last, closing it would lose the work.
      const wasKept = this.isKept;
      if (this.#timer) this.#keep();
      if (this.isUnsaved && !(wasKept && this.isKept)) event.preventDefault();
    });
  }

  #keep() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const path = this.node.path().slice(1).map((node) => node.parent?.children.indexOf(node));
    this.isKept = !this.isLarge && keep("study", { record: this.tree.stored(), path, name: this.name, isUnsaved: this.isUnsaved });
    if (!this.isKept) keep("study", null);
  }

  #keepSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#keep(), KEEP_AFTER);
  }

  /** @param {boolean} isUnsaved */
  mark(isUnsaved = true) {
    this.isUnsaved = isUnsaved;
    this.#keepSoon();
  }

  /** Nothing changes if the engine refuses the position. @param {Tree} tree @param {TreeNode} node @param {Position} [known] */
  async #show(tree, node, known) {
    this.position = known ?? await positionAfter(tree.header.board, node.history());
    [this.tree, this.node] = [tree, node];
    this.#keepSoon();
    this.onChange();
  }

  /** @param {() => Promise<unknown> | unknown} change */
  #inTurn(change) {
    this.#queue = this.#queue.then(change).then(() => {}, complain);
    return this.#queue;
  }

  /** @param {TreeNode} node */
  go(node) {
    return this.#inTurn(() => this.#show(this.tree, node));
  }

  /** @param {number} count Back, if it is below 0. */
  step(count) {
    return this.#inTurn(() => {
      const line = this.node.line();
      const node = line[Math.max(0, Math.min(line.length - 1, line.indexOf(this.node) + count))];
      return node === this.node || this.#show(this.tree, node);
    });
  }

  /**
   * Adds each of `steps` as a node, unless it is there, and goes to the last that is `shown`.
   * @param {string[]} steps
   */
  play(steps, shown = steps.length, /** @type {TreeNode | null} */ from = null) {
    return this.#inTurn(async () => {
      const nodes = [from ?? this.node];
      const end = await positionAfter(this.board, [...nodes[0].history(), ...steps]);
      for (const step of steps) {
        const parent = nodes[nodes.length - 1];
        const known = parent.children.find((child) => child.steps === step);
        if (!known) this.mark();
        nodes.push(known ?? new TreeNode(parent, { steps: step }));
      }
      await this.#show(this.tree, nodes[shown], shown === steps.length ? end : undefined);
    });
  }

  /** Set-up words gather in one node, as long as nothing follows it. @param {string} word */
  setUp(word) {
    return this.#inTurn(() => {
      const { node } = this;
      const isOpen = !node.children.length && node.steps.split(" ").every((step) => /^(black:|white:|empty:|turn:|$)/.test(step));
      const next = isOpen ? node : new TreeNode(node, { steps: "" });
      const [key, value] = word.split(":");
      const earlier = next.steps.split(" ").filter((step) => step && !step.startsWith("turn:") && (key === "turn" || !step.endsWith(`:${value}`)));
      next.steps = [...earlier, word].join(" ");
      this.mark();
      return this.#show(this.tree, next);
    });
  }

  /** Deletes the present node, with all after it. */
  async remove() {
    const { node } = this;
    const { parent } = node;
    const holdsWork = node.children.length || node.comment || node.labels.length;
    if (!parent || (holdsWork && !await ask(t("moves.delete"), [h("p", {}, t("moves.delete-question"))], "moves.delete"))) return;
    parent.children = parent.children.filter((child) => child !== node);
    this.mark();
    await this.go(parent);
  }

  /** Makes the present line the main one. */
  promote() {
    for (const node of this.node.path()) node.parent?.children.sort((one, other) => Number(other === node) - Number(one === node));
    this.mark();
    this.onChange();
  }

  /**
   * Takes another record, if its user lets the unsaved one go. It throws if the engine refuses the record.
   * @param {Tree} tree
   * @param {{ name?: string, size?: number, atStart?: boolean, isUnsaved?: boolean }} [options] `size` counts its nodes.
   */
  async replace(tree, { name = "", size = 0, atStart = false, isUnsaved = false } = {}) {
    const node = atStart ? tree.root : tree.root.line().at(-1) ?? tree.root;
    const position = await positionAfter(tree.header.board, node.history());
    if (this.isUnsaved && !await ask(t("file.unsaved"), [h("p", {}, t("file.unsaved-question"))], "file.discard")) return false;
    Object.assign(this, { name, isUnsaved, isLarge: size > MOST_KEPT_NODES });
    await this.#inTurn(() => this.#show(tree, node, position));
    return true;
  }
}

export const study = new Study();
