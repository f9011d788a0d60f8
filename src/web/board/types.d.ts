// What the page's modules share. The service's own types are generated into service.d.ts.

type Ops = import("./service.js").Ops;
type Failure = import("./service.js").Failure;
type Asked<Op extends keyof Ops> = Ops[Op]["request"];
type Result<Op extends keyof Ops> = Ops[Op]["result"];

type Board = import("./service.js").SetupSpec;
type Position = Omit<Result<"position">, "lines">;
type StoredRecord = import("./service.js").Tree;
type StoredNode = import("./service.js").TreeNode;
type ScoredLine = import("./service.js").ScoredLine;
type Part<T> = import("./storage.js").Part<T>;
type Tab = "play" | "analyse" | "review" | "puzzles";
type Child = Node | string | null | false | undefined | Child[];

/** A position as a request gives it. It names a node without its number, which an edit may change. */
type Place = Board & { position: string[] };

/** A game, a file or a puzzle, with all that has been done in it. The browser keeps it whole. */
interface Work {
  id: string;
  /** The file's, once it has one. */
  name: string;
  /** It has changes that are in no file. */
  isUnsaved: boolean;
  /** The file's games that have been looked at, by their numbers. Without a file there is only game 1. */
  trees: Record<number, import("./tree.js").Tree>;
  /** The one that is shown. */
  number: number;
  file?: Part<OpenedFile>;
  play?: PlayedGame;
  puzzle?: PuzzleAttempt;
  /** The step of DOSA's lesson. */
  lesson?: number;
  /** A teacher's prompt. With one, the engine gives no advice. */
  task?: string;
  review?: { place: Place; moves: Result<"review">["moves"]; losing: number | null };
  tables?: OpeningTable[];
  /** The last win by threats, and the last whole proof. */
  proofs?: { threats?: KeptProof; whole?: KeptProof };
}

interface OpenedFile extends Omit<Result<"read">, "record" | "number"> {
  /** The file's content, and what its user has said about it. */
  source: Omit<Asked<"read">, "number">;
}

interface PlayedGame {
  /** In which of the file's games it began, and where. */
  number: number;
  from: Place;
  /** The nodes from this number on are younger than the game, so that undo may remove them. */
  firstNew: number;
  /** The service's last word on it. */
  report: Omit<Result<"session">, "position">;
  /** It is the record's own game, and not a variation. */
  isMain: boolean;
  /** Under Taraguchi's rule a click may be a stone or an offer. */
  isOffering: boolean;
}

interface PuzzleAttempt {
  kind: string;
  grade: number;
  seed: number;
  /** Nothing while it is being made. */
  made?: Result<"puzzle">["puzzle"];
  /** Both sides' moves, or the points that are marked as forbidden. */
  played: string[];
  status: "open" | "checking" | "solved" | "failed" | "shown";
  ruling?: Result<"judge">;
  /** It has been solved, or its solution has been seen. */
  isSpent: boolean;
}

interface OpeningTable {
  place: Place;
  /** The number of fifth moves that it is for, if its user has chosen one. */
  declared: string;
  /** The milliseconds of its last search. */
  time: number;
  result?: Result<"opening">;
}

interface KeptProof {
  place: Place;
  winner: string;
  /** A win by threats. */
  solution?: Result<"solve">;
  /** A whole proof, or the work on it so far. */
  whole?: Part<Result<"prove">>;
  /** The whole proof is in no file. */
  isUnsaved?: boolean;
  /** The milliseconds of the last run on the whole proof. */
  time?: number;
}

/** What a tab shows of the state. */
interface View {
  board: BoardUse;
  /** What to do next. It is on the screen together with the board. */
  now: Child;
  panel: Child;
}

/** What a tab puts on the board, and does with its clicks. */
interface BoardUse {
  /** A whole move has been picked. */
  move(move: string): unknown;
  /** Sees each point first, and tells whether it has used it. */
  point?(point: string): boolean;
  /** Takes a typed move as it is. Otherwise `move` gets it, once the service has read it. */
  type?(text: string): unknown;
  marks?: Mark[];
  /** Each is shown when its first move is pointed at. */
  lines?: string[][];
  isLocked?: boolean;
  /** The arrows step through the moves. */
  canStep?: boolean;
  hidesFouls?: boolean;
  hidesRace?: boolean;
  reach?: number | null;
  /** The side whose stone follows the pointer, in place of the side to move. */
  ghost?: string | null;
}
