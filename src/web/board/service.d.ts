// Generated from the Rust types by `STONELINE_UPDATE_TYPES=1 cargo test --lib typescript`. Do not edit.

/** The position that a question is about. */
export type Subject = SetupSpec & { position?: Words };

/** What was found, with what every result says of its position. */
export type Answer<Finding> = Summary & { book?: BookReport; lines: ScoredLine[] } & Finding;

export interface Ops {
  about: { request: {}; result: About; progress: never };
  read: { request: ReadRequest; result: ReadFile; progress: never };
  write: { request: WriteRequest; result: WrittenFile; progress: never };
  session: { request: Effort & SessionRequest; result: SessionReport; progress: Progress };
  position: { request: Subject; result: Answer<Description>; progress: never };
  book: { request: Subject & BookRequest; result: Answer<Partial<Extract<Preparation, { table: unknown }>>>; progress: never };
  games: { request: Subject & GamesRequest; result: Answer<Games>; progress: never };
  proof: { request: Subject & ProofRequest; result: Answer<ProofStep>; progress: never };
  prove: { request: Subject & Pick<Effort, "time_ms" | "threads"> & ProveRequest; result: Answer<ProveReport>; progress: Extract<Progress, { lemmas: number }> };
  hint: { request: Subject & Effort; result: Answer<Hint>; progress: Progress };
  lines: { request: Subject & Effort & LinesRequest; result: Answer<Partial<Lines>>; progress: Search };
  defences: { request: Subject & Effort & DefencesRequest; result: Answer<Partial<Defences>>; progress: Progress };
  balance: { request: Subject & Effort & BalanceRequest; result: Answer<Partial<Balance>>; progress: Progress };
  move: { request: Subject & Effort & ChoiceRequest; result: Answer<Choice>; progress: Progress };
  solve: { request: Subject & Effort & SolveRequest; result: Answer<Solution>; progress: Progress };
  opening: { request: Subject & Effort & OpeningRequest; result: Answer<Preparation>; progress: Progress };
  review: { request: Subject & Effort & ReviewOptions; result: Answer<ReviewReport>; progress: Progress };
  puzzle: { request: Subject & Effort & PuzzleRequest; result: Answer<{ puzzle: MadePuzzle }>; progress: Progress };
  judge: { request: Subject & Effort & JudgeRequest; result: Answer<Ruling>; progress: Progress };
  walk: { request: Subject & Effort & WalkRequest; result: Answer<Walk>; progress: Progress };
}

export type About = {
  program: string;
  kernels: string;
  cores: number;
  book: boolean;
  proof: boolean;
  boards: Boards;
};

export type Actor = {
  side: string;
  player: PlayerKind;
};

export type AllowedWin = {
  line: Array<string>;
  holding: Array<string>;
};

export type Asked = {
  move: string;
  chance: number;
  forbidden: string;
} | ScoredLine;

export type Assumed = {
  rule: boolean;
  size: boolean;
  encoding: boolean;
};

export type Attack = {
  move: string;
  replies: Array<[string, number]>;
  otherwise: number | null;
};

export type Balance = {
  balance: Array<ScoredLine>;
};

export type BalanceRequest = Partial<{
  moves: number;
  chance: number;
  lines: number;
  exclude: Words;
}>;

export type Basis = "asserted" | "found" | "proved";

export type Board = {
  rule: string;
  rule_assumed: boolean;
  size: string;
  to_move: string;
  notes: Array<string>;
  forbidden: Array<Forbidden>;
  ending?: string;
  opening?: NamedOpening;
  opening_rule?: string;
  position?: string;
  race?: Race;
  stones: Array<NamedStone>;
  moves: number;
  last: string | null;
  end: NamedEnding | null;
  sides: [string, string];
  winning: Array<Array<string>>;
  solvable: boolean;
  provable: boolean;
  must_foul: boolean;
  opening_rules: Array<string>;
  declarable: number | null;
  legal?: Array<string>;
} & Partial<OpeningState>;

export type BoardSize = number | string;

export type Boards = {
  rules: Array<string>;
  renju_sizes: [number, number];
  dosa_sizes: [number, number];
  layouts: Array<string>;
};

export type BookEntry = {
  chance: number | null;
  score: number | null;
  result: string | null;
  basis: Basis | null;
  proved: string | null;
  conflict: string | null;
  plies: number | null;
  backed_up: boolean;
  depth: number;
  nodes: number;
  mark: string | null;
  comment: string;
  games: GameCounts;
};

export type BookGame = {
  number: number;
  black: string;
  white: string;
  date: string;
  event: string;
  round: string;
  result: ResultCode | null;
  cause: Cause | null;
  opening: NamedOpening | null;
  moves: Array<string>;
  reached: number | null;
  next: string | null;
  sgf?: string;
};

export type BookMove = {
  move: string;
  label: string;
  only_label: boolean;
  chance: number | null;
  score: number | null;
  result: string | null;
  basis: Basis | null;
  proved: string | null;
  conflict: string | null;
  plies: number | null;
  backed_up: boolean;
  depth: number;
  nodes: number;
  mark: string | null;
  comment: string;
  games: GameCounts;
};

export type BookReport = {
  position: BookEntry | null;
  moves: Array<BookMove>;
  choice: string | null;
};

export type BookRequest = Partial<{
  filter: GameFilter;
}>;

export type Cause = "unstated" | "five" | "line" | "full-board" | "move-limit" | "repetition" | "adjudication" | "resignation" | "agreement" | "overline" | "double-four" | "double-three" | "occupied" | "off-board" | "illegal-move" | "time" | "memory" | "crash" | "hang" | "flood" | "rubbish" | "error" | "forfeit";

export type CheckedProof = {
  winner: string;
  black: Array<string>;
  white: Array<string>;
  lemmas: number;
  moves: number;
  most_stones: number;
  bytes: number;
};

export type Choice = {
  steps: Array<string>;
  from_book: boolean;
};

export type ChoiceRequest = Partial<{
  level: number;
  seed: number;
}>;

export type Clock = {
  control: TimeControl;
  spent_ms: Array<number>;
  running_ms: number;
  resumed?: Resumed;
};

export type ColourAdvice = {
  swap: boolean;
  chance: number;
  score: number;
  win_in: number | null;
  loss_in: number | null;
};

export type Command = "show" | {
  "play": Words
} | "respond" | "hint" | "undo" | "resign" | "offer-draw" | "accept-draw";

export type Concession = {
  cause: ConcessionCause;
  loser: number;
};

export type ConcessionCause = "time" | "resignation";

export type Decision = {
  after: number;
  action: StoredAction;
};

export type Defence = {
  move: string;
  status: Status;
  line: Array<string>;
};

export type Defences = {
  defences: Array<Defence>;
} & ({
  threat: Array<string>;
} | Tactics);

export type DefencesRequest = Partial<{
  method: string;
}>;

export type Description = {
  stones: Array<NamedStone>;
  moves: number;
  last: string | null;
  end: NamedEnding | null;
  sides: [string, string];
  winning: Array<Array<string>>;
  solvable: boolean;
  provable: boolean;
  must_foul: boolean;
  opening_rules: Array<string>;
  declarable: number | null;
  legal?: Array<string>;
} & Partial<OpeningState>;

export type Difficulty = "easy" | "medium" | "hard";

export type Effort = Partial<{
  time_ms: number | null;
  nodes: number | null;
  depth: number | null;
  threads: number | null;
}>;

export type EndingKind = string;

export type ErrorKind = "invalid" | "position" | "over" | "no-answer" | "stopped" | "book" | "internal";

export type ErrorReason = "occupied" | "off-board" | "after-end" | "not-due" | "same-offer" | "illegal-move" | "not-a-move" | "unknown-format" | "malformed" | "bad-encoding" | "too-large" | "no-moves" | "bad-link" | "wrong-game";

export type Failure = {
  version: number;
  id: number | string | null;
  cancelled?: boolean;
} & ({
  error: string;
  kind: ErrorKind;
  reason?: ErrorReason;
  line?: number;
  move?: number;
  point?: string;
});

export type Fate = "win" | "draw" | "loss";

export type Forbidden = {
  point: string;
  foul: string;
  lines: Array<Array<string>>;
};

export type Format = string;

export type Freedom = "free" | "imposed" | "before-swap" | "offered";

export type GameCounts = {
  black: number;
  drawn: number;
  white: number;
};

export type GameFilter = Partial<{
  player: string | null;
  engine: string | null;
  opponent: string | null;
  color: string | null;
  result: Fate | null;
  ending: EndingKind | null;
  since: Period | null;
  until: Period | null;
  event: string | null;
  opening: string | null;
}>;

export type GameKind = "renju" | "dosa";

export type Games = {
  total: number;
  results: GameCounts;
  games: Array<BookGame>;
};

export type GamesRequest = Partial<{
  filter: GameFilter;
  limit: number;
  skip: number;
  sgf: boolean;
}>;

export type Hint = {
  steps: Array<string>;
  line: Array<string>;
} & ({
  "reason": "opening"
} | {
  "reason": "finishes"
} | {
  "reason": "wins"
} | {
  "reason": "delays"
} | {
  "reason": "defends"
} | {
  "reason": "blocks";
} & ({
  "row": number
} | {
  "column": string
}) | {
  "reason": "builds";
  needs: number;
} & ({
  "row": number
} | {
  "column": string
}) | {
  "reason": "waits"
});

export type JudgeRequest = Partial<{
  kind: PuzzleKind;
  moves: number | null;
  played: Words;
}>;

export type Judgement = {
  number: number;
  side: string;
  move: string;
  choice: Freedom;
  chance: number;
  best_chance: number;
  best_line: Array<string>;
  blunder: boolean;
  missed_win: MissedWin | null;
  tilt: Tilt | null;
  in_book: boolean;
  best_from_book: boolean;
  forbidden: Array<string>;
  remark: string | null;
} & Partial<ReviewedStep>;

export type Lines = {
  move?: Asked;
  forbidden_block?: string;
  lines: Array<ScoredLine>;
  depth: number;
  nodes: number;
} & Partial<Tactics>;

export type LinesRequest = Partial<{
  lines: number;
  exclude: Words;
  move: string | null;
}>;

export type ListedGame = {
  players: [string, string];
  title: string;
} | {
  error: string;
};

export type Loss = "variations" | "empty-variations" | "variations-out-of-turn" | "rule" | "move-limit" | "opening-rule" | "opening-decisions" | "imposed" | "players" | "result" | "event" | "times" | "comments" | "labels" | "properties" | "illegal-move" | "letters" | "unread-bytes" | "other-games" | "broken-games" | "separate-games";

export type MadePuzzle = {
  moves: number;
  solution: Array<string>;
  threat: Array<string>;
  grade: number;
  source: string;
  position: string;
  to_move: string;
  kind: PuzzleKind;
};

export type MissedWin = {
  method: string;
  line: Array<string>;
};

export type NamedEnding = {
  cause: Cause;
  winner: string | null;
};

export type NamedOpening = {
  code: string;
  name: string;
};

export type NamedStone = {
  at: string;
  side: string;
  number: number | null;
};

export type NewGame = Partial<{
  board: SetupSpec;
  position: Words | null;
  steps: Words;
  color: string | null;
  two_players: boolean;
  level: number | null;
  seed: number | null;
  clock: TimeControl | null;
  left_ms: [number, number] | null;
  conceded: Concession | null;
}>;

export type NextStep = {
  player: string;
  swap: boolean;
  defer: boolean;
  declare: number | null;
  reach: number | null;
  offers: number;
  stone_at: Array<string>;
  offer_at: Array<string>;
  choose_at: Array<string>;
};

export type OpenReply = {
  move: string;
  score: number | null;
  work: number | null;
};

export type OpeningAdvice = {
  fourth: string;
  number: number;
  fifth: string;
  swap: boolean | null;
  value: Score;
  steady: boolean | null;
  chance: number;
  score: number;
  win_in: number | null;
  loss_in: number | null;
};

export type OpeningRequest = Partial<{
  fourths: number | null;
}>;

export type OpeningState = {
  due: NextStep | null;
  offered: Array<string>;
  declared: number | null;
  swapped: boolean;
  preparable: boolean;
};

export type Outcome = {
  "kind": "done"
} | {
  "kind": "played";
  steps: Array<string>;
} | {
  "kind": "hint";
  holding: Array<string>;
  steps: Array<string>;
  line: Array<string>;
} & ({
  "reason": "opening"
} | {
  "reason": "finishes"
} | {
  "reason": "wins"
} | {
  "reason": "delays"
} | {
  "reason": "defends"
} | {
  "reason": "blocks";
} & ({
  "row": number
} | {
  "column": string
}) | {
  "reason": "builds";
  needs: number;
} & ({
  "row": number
} | {
  "column": string
}) | {
  "reason": "waits"
}) | {
  "kind": "out-of-time"
} | {
  "kind": "draw-offered"
} | {
  "kind": "draw-declined"
} | {
  "kind": "refused"
} & Refusal;

export type Period = string;

export type PlayerKind = "human" | "engine";

export type Preparation = {
  openings: Array<ValuedOpening>;
} | {
  table: Array<TableRow>;
  advice: OpeningAdvice;
  left_out: number;
  unsearched: Array<string>;
} | {
  advice: ColourAdvice;
};

export type Progress = Search | {
  done: number;
  total: number;
} | {
  nodes: number;
} | {
  lemmas: number;
  open: number;
};

export type ProofBytes = string;

export type ProofRequest = Partial<{
  file: ProofBytes | null;
}>;

export type ProofStep = {
  winner: string;
  covered: boolean;
  move: string | null;
  defences: Array<string>;
};

export type ProveReport = {
  seconds: number;
  file: ProofBytes;
} & ({
  "result": "proved"
} & CheckedProof | {
  "result": "unknown"
} & UnfinishedProof);

export type ProveRequest = Partial<{
  winner: string | null;
  file: ProofBytes | null;
}>;

export type Puzzle = {
  position: string;
  to_move: string;
  kind: PuzzleKind;
};

export type PuzzleKind = "win" | "vcf" | "vct" | "hold" | "fouls";

export type PuzzleRequest = Partial<{
  kind: PuzzleKind;
  difficulty: Difficulty | null;
  least_moves: number | null;
  most_moves: number | null;
  seed: number;
}>;

export type Race = {
  red: RaceLine | null;
  white: RaceLine | null;
};

export type RaceLine = {
  moves: number;
  steps: Array<StoneCell>;
  blockers: Array<StoneCell>;
} & ({
  "row": number
} | {
  "column": string
}) & {
  line: string
};

export type ReadFile = {
  record: Tree;
  number: number;
  count: number;
  games: Array<ListedGame>;
  notes: Array<string>;
  format: Format | null;
  encoding: string | null;
  assumed: Assumed;
};

export type ReadRequest = Partial<{
  text: string | null;
  bytes: string | null;
  number: number | null;
  rule: string | null;
  size: BoardSize | null;
  opening_rule: string | null;
  encoding: string | null;
}>;

export type Refusal = {
  "reason": "over"
} | {
  "reason": "not-your-turn"
} | {
  "reason": "no-move";
  text: string;
} | {
  "reason": "too-many"
} | {
  "reason": "occupied";
  point: string;
} | {
  "reason": "foul"
} & Forbidden | {
  "reason": "not-due";
} | {
  "reason": "twin";
  point: string;
} | {
  "reason": "no-stone";
  point: string;
} | {
  "reason": "no-number";
  last: number;
} | {
  "reason": "distance";
  number: number;
} | {
  "reason": "pass"
} | {
  "reason": "nothing-to-undo"
} | {
  "reason": "in-opening"
};

export type ResultCode = "1-0" | "0-1" | "1/2-1/2";

export type Resumed = {
  steps: number;
  left_ms: [number, number];
};

export type ReviewOptions = Partial<{
  threshold: number;
  result: string | null;
  cause: Cause | null;
  imposed: number | null;
}>;

export type ReviewReport = {
  title: string;
  players: [string, string];
  result: ResultCode | null;
  cause: Cause | null;
  winner: string | null;
  verdict: string;
  losing_move: number | null;
  moves: Array<Judgement>;
};

export type ReviewedStep = {
  allowed_win: AllowedWin | null;
  race: [number | null, number | null];
  position: string;
};

export type Ruling = {
  verdict: RulingVerdict;
  reply: string | null;
  line: Array<string>;
  missed: Array<string>;
  extra: Array<string>;
};

export type RulingVerdict = "right" | "wrong" | "solved";

export type SavedGame = {
  level: number;
  seed: number;
  clock?: Clock;
  version: number;
  board: StoredSetup;
  players: [string, string];
  position?: string;
  moves: Array<string>;
  opening_rule?: string;
  decisions?: Array<Decision>;
  result?: ResultCode;
  cause?: Cause;
};

export type Score = {
  chance: number;
  score: number;
  win_in: number | null;
  loss_in: number | null;
};

export type ScoredLine = {
  move: string;
  line: Array<string>;
  draw?: number;
  chance: number;
  score: number;
  win_in: number | null;
  loss_in: number | null;
};

export type Search = {
  lines: Array<ScoredLine>;
  depth: number;
  nodes: number;
};

export type SessionReport = {
  outcome: Outcome;
  state: SavedGame;
  board: SetupSpec;
  steps: Array<string>;
  result: ResultCode | null;
  times: Array<number> | null;
  players: [PlayerKind, PlayerKind];
  to_act: Actor | null;
  clocks_ms: [number, number] | null;
  clock_running: boolean;
  end: NamedEnding | null;
  can_undo: boolean;
  warning: Warning | null;
  position: Board;
};

export type SessionRequest = Partial<{
  new: NewGame | null;
  state: SavedGame | null;
  spent_ms: number;
  command: Command;
}>;

export type SetupSpec = Partial<{
  game: GameKind | null;
  rule: string | null;
  size: BoardSize | null;
  opening_rule: string | null;
  max_plies: number | null;
  layout: string | null;
  first: string | null;
  start: string | null;
}>;

export type Solution = {
  answer: Verdict;
  method: string;
  line: Array<string>;
  moves: number | null;
  shortest: boolean | null;
  verified: boolean | null;
  none_within?: number;
  nodes: number;
  proof: Array<Attack> | null;
};

export type SolveRequest = Partial<{
  method: string;
  shortest: boolean;
  within: number | null;
  tables: boolean;
  verify: boolean;
  proof: boolean;
}>;

export type Status = "holding" | "losing" | "unknown";

export type StoneCell = {
  stone: number;
  cell: string;
};

export type Stop = "time" | "interrupted" | "memory" | "size" | "shard" | "no-win";

export type StoredAction = "swap" | "stay" | "defer" | {
  "declare": number
} | {
  "offer": [number, number]
};

export type StoredSetup = {
  "game": "renju";
  rule: string;
  size: string;
  limit: number;
} | {
  "game": "dosa";
  size: number;
  layout: string;
  first: string | null;
  stones?: string;
  limit: number;
};

export type Summary = {
  rule: string;
  rule_assumed: boolean;
  size: string;
  to_move: string;
  notes: Array<string>;
  forbidden: Array<Forbidden>;
  ending?: string;
  opening?: NamedOpening;
  opening_rule?: string;
  position?: string;
  race?: Race;
};

export type TableCell = {
  depth: number;
  nodes: number;
  move: string;
  line: Array<string>;
  draw?: number;
  chance: number;
  score: number;
  win_in: number | null;
  loss_in: number | null;
};

export type TableRow = {
  move: string;
  fifths: Array<TableCell>;
  value: Score;
};

export type Tactics = {
  win: Array<string> | null;
  threat: Array<string>;
  answers: Array<string> | null;
};

export type Tilt = {
  chance: number;
  lopsided: boolean;
  wrong_colour: string | null;
};

export type TimeControl = {
  base_ms: number;
  increment_ms?: number;
};

export type Tree = {
  board: SetupSpec;
  players?: [string, string] | null;
  result?: ResultCode | null;
  cause?: Cause | null;
  how?: string | null;
  imposed?: number | null;
  times?: Array<number> | null;
  event?: string | null;
  round?: string | null;
  date?: string | null;
  title?: string | null;
  remark?: string | null;
  nodes: Array<TreeNode>;
};

export type TreeNode = {
  parent?: number;
  steps: string;
  comment?: string;
  labels?: Array<[string, string]>;
  properties?: Array<[string, string]>;
};

export type UnfinishedProof = {
  stopped: Stop;
  lemmas: number;
  first: string | null;
  open: Array<OpenReply>;
};

export type ValuedOpening = {
  moves: Array<string>;
  advice: OpeningAdvice;
  code: string;
  name: string;
};

export type Verdict = "win" | "none" | "unknown";

export type Walk = {
  move: string | null;
  defences: Array<string>;
  won: boolean;
};

export type WalkRequest = Partial<{
  proof: Array<Attack>;
  played: Words;
}>;

export type Warning = {
  move: string;
  moves: number;
  unstoppable: boolean;
};

export type Words = string | string[];

export type WriteRequest = {
  record?: Tree | null;
  source?: ReadRequest | null;
  records?: {
    [key in number]: Tree
  } | null;
  encoding?: string | null;
  format: string;
};

export type WrittenFile = {
  bytes: string;
  losses: Array<string>;
  lost: Array<Loss>;
  drops_work: boolean;
};
