// @ts-check
// Finds a win by threats or a whole proof, and plays either against any defence. The work keeps the last one.

import { ask } from "../dialog.js";
import { button, faint, h, progressBar, smallRow } from "../dom.js";
import { addLine, go } from "../edit.js";
import { about, searchThreads } from "../engine.js";
import { query } from "../queries.js";
import { downloadBytes } from "../save.js";
import { set, state } from "../state.js";
import { Part } from "../storage.js";
import { t } from "../texts.js";
import { moveIn, sideName } from "../words.js";
import { actInTree, keep, nodeAt, placeOf, show, tree } from "../work.js";
import { rings, waiting } from "./lines.js";

const SOLVE_TIME = 60_000;
/** A whole proof is made in ever longer runs, and kept after each. */
const FIRST_RUN = 2000;
const LONGEST_RUN = 30_000;
const DEFENCES_NAMED = 6;

/** @typedef {{ answer?: Child, now?: Child, marks?: Mark[], isBusy?: boolean, isLocked?: boolean, defend?: (move: string) => unknown }} Shown */

/** @param {"vct" | "vcf"} method @returns {Shown} */
function solving(method) {
  const place = placeOf();
  const winner = state.position.to_move;
  /** @param {Result<"solve">} solution */
  const onResult = (solution) => {
    if (solution.answer !== "win") return;
    state.work.proofs = { ...state.work.proofs, threats: { place, winner, solution } };
    state.here.question = null;
    keep();
  };
  const asked = query(
    "solve",
    "solve",
    { ...place, method, proof: !state.position.legal, time_ms: SOLVE_TIME },
    { onResult },
  );
  const answer = asked.result
    ? h("p", {}, t(`proof.${asked.result.answer}`, { side: sideName(winner) }))
    : waiting({ error: asked.error });
  return { answer, isBusy: asked.isBusy };
}

/** Works on the whole proof, wherever the board stands meanwhile. @param {KeptProof} proof @returns {Shown} */
function proving(proof) {
  const time = Math.min(LONGEST_RUN, 2 * (proof.time ?? FIRST_RUN / 2));
  /** @param {Result<"prove">} result */
  const onResult = (result) => {
    Object.assign(proof, { whole: new Part(result), time, isUnsaved: true });
    if (result.result === "proved" || result.stopped !== "time") state.analysis.job = null;
    keep();
  };
  const fields = {
    ...proof.place,
    winner: proof.winner,
    file: proof.whole?.value.file,
    time_ms: time,
    threads: searchThreads(),
  };
  const asked = query("prove", "prove", fields, {
    key: [proof.place, proof.winner, proof.whole?.key],
    onResult,
  });
  const { progress, error } = asked;
  return {
    answer: [error ? waiting(asked) : progressBar(), progress && faint(t("proof.progress", progress))],
    isBusy: asked.isBusy,
  };
}

/** The moves from the proof's position to the present one, unless that lies elsewhere. @param {KeptProof} proof */
function movesSince({ place }) {
  const path = tree().path(state.node);
  const depth = path.indexOf(nodeAt(place) ?? -1);
  const steps = path.slice(depth + 1).map((node) => tree().at(node).steps);
  return depth >= 0 && steps.every((step) => moveIn(step) === step) ? steps : null;
}

/**
 * What the proof says of the present position. Without a `proof` it is the one that the command was given.
 * @param {KeptProof | undefined} proof
 * @returns {{ move?: string | null, defences?: string[], isCovered: boolean, isBusy: boolean }}
 */
function consult(proof) {
  if (proof?.solution) {
    const played = movesSince(proof);
    if (!played) return { isCovered: false, isBusy: false };
    const isDefenders = played.length % 2 === 1;
    const fields = {
      ...proof.place,
      proof: proof.solution.proof ?? undefined,
      played: isDefenders ? played.slice(0, -1) : played,
      time_ms: SOLVE_TIME,
    };
    const { result, error, isBusy } = query("walk", "walk", fields);
    if (!isDefenders) return { move: result?.move, isCovered: !error, isBusy };
    return {
      defences: result?.defences,
      isCovered: !error && (!result || result.move === played.at(-1)),
      isBusy,
    };
  }
  const place = placeOf();
  const { result, error, isBusy } = query(
    "walk",
    "proof",
    { ...place, file: proof?.whole?.value.file },
    { key: [place, proof?.whole?.key] },
  );
  return {
    move: result?.move,
    defences: result?.defences,
    isCovered: !error && result?.covered !== false,
    isBusy,
  };
}

/** @param {KeptProof | undefined} proof @returns {Shown} */
function walking(proof) {
  const leave = smallRow(button("proof.leave", () => set(state.analysis, { walked: null })));
  if (state.position.end) return { now: [h("p", {}, t("proof.finished")), leave] };
  const { move, defences = [], isCovered, isBusy } = consult(proof);
  // A click before the proof has answered would make the attacker's move.
  const isLocked = isBusy && state.here.question === "attack";
  if (move && state.here.question === "attack") {
    const { node } = state;
    state.here.question = null;
    actInTree(() => state.node === node && addLine(node, [move]));
  }
  /** @param {string} defence */
  const defend = (defence) =>
    actInTree(async () => {
      await addLine(state.node, [defence]);
      state.here.question = "attack";
    });
  const text = !isCovered ? t("proof.outside") : move ? t("proof.attack", { move }) : t("proof.defend");
  const dots = defences.filter((at) => at !== "pass").map((at) => ({ at, kind: "target" }));
  const now = [isBusy ? progressBar() : h("p", {}, text), leave];
  return { now, marks: !isCovered ? [] : move ? rings([move]) : dots, defend, isLocked };
}

/** @param {NonNullable<typeof state.analysis.walked>} walked @param {number} node */
function walkButton(walked, node) {
  const walk = () =>
    actInTree(async () => {
      await show(node);
      state.here.question = "attack";
      state.analysis.walked = walked;
      scrollTo(0, 0);
    });
  return button("proof.walk", walk, { class: "primary", "data-key": `walk-${walked}` });
}

/** @param {KeptProof | undefined} proof @returns {Child} */
function keptThreats(proof) {
  const node = proof && nodeAt(proof.place);
  if (!proof || node == null) return null;
  return [
    h(
      "p",
      { class: "good" },
      `${t("proof.win", { side: sideName(proof.winner) })} ${proof.solution?.line.join(" ")}`,
    ),
    smallRow(walkButton("threats", node)),
  ];
}

/** @param {KeptProof | undefined} proof @returns {Child} */
function keptWhole(proof) {
  const whole = proof?.whole?.value;
  if (!proof || !whole) return null;
  const node = nodeAt(proof.place);
  const side = sideName(proof.winner);
  const moves = proof.place.position.filter(Boolean).join(" ") || t("moves.start");
  const saving = button("proof.save", () => {
    downloadBytes(whole.file, "proof");
    proof.isUnsaved = false;
    keep();
  });
  if (whole.result === "proved") {
    return [
      h("p", { class: "good" }, t("proof.whole", { side, moves, lemmas: whole.lemmas })),
      smallRow(node != null && walkButton("whole", node), saving),
    ];
  }
  const open = whole.open
    .slice(0, DEFENCES_NAMED)
    .map((defence) => defence.move)
    .join(" ");
  const isIdle = state.analysis.job !== "prove";
  return [
    h("p", {}, t(whole.stopped === "no-win" ? "proof.no-win" : "proof.unfinished", { side, moves })),
    open && faint(t("proof.open", { count: whole.open.length, moves: open })),
    smallRow(
      isIdle &&
        whole.stopped !== "no-win" &&
        button("proof.go-on", () => set(state.analysis, { job: "prove" })),
      node != null && node !== state.node && button("proof.show", () => go(node)),
      saving,
    ),
  ];
}

/** @param {string} winner */
async function beginProof(winner) {
  const place = placeOf();
  const old = state.work.proofs?.whole;
  if (!old || old.winner !== winner || nodeAt(old.place) !== state.node) {
    const isCostly = old?.whole && (old.time ?? 0) > FIRST_RUN;
    if (isCostly && !(await ask(t("proof.replace"), h("p", {}, t("proof.replace-question")), "start")))
      return;
    state.work.proofs = { ...state.work.proofs, whole: { place, winner } };
  }
  state.here.question = null;
  set(state.analysis, { job: "prove", walked: null });
}

function buttons() {
  const { position } = state;
  /** @param {string} key @param {"vct" | "vcf"} question */
  const solve = (key, question) => {
    const ask = () => {
      set(state.here, { question });
      Object.assign(state.analysis, { job: null, walked: null });
    };
    return button(key, ask, { disabled: !position.solvable || Boolean(position.end) });
  };
  /** @param {string} side */
  const prove = (side) => {
    const attributes = {
      type: "button",
      "data-key": `prove-${side}`,
      disabled: Boolean(position.end),
      onclick: () => beginProof(side),
    };
    return h("button", attributes, t("proof.prove", { side: sideName(side) }));
  };
  return smallRow(
    solve("tools.win", "vct"),
    !position.legal && solve("tools.fours", "vcf"),
    position.provable && position.sides.map(prove),
    about.proof && button("proof.given", () => set(state.analysis, { walked: "given" })),
  );
}

export function proofPart() {
  const { job, walked } = state.analysis;
  const { question } = state.here;
  const { threats, whole } = state.work.proofs ?? {};
  const search =
    question === "vct" || question === "vcf"
      ? solving(question)
      : job === "prove" && whole
        ? proving(whole)
        : {};
  const walk = walked ? walking({ threats, whole, given: undefined }[walked]) : {};
  const isAtThreats = threats && nodeAt(threats.place) === state.node;
  return {
    buttons: buttons(),
    answer: [search.answer, keptThreats(threats), keptWhole(whole)],
    now: walk.now,
    defend: walk.defend,
    isLocked: walk.isLocked,
    marks: walk.marks ?? (isAtThreats ? rings(threats.solution?.line.slice(0, 1) ?? []) : []),
    isBusy: Boolean(search.isBusy),
  };
}
