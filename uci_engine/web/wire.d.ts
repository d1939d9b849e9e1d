// What the server sends. The Python types of the same names say what each field means.

type Pair<T> = [T, T];

interface Piece {
  owner: number | null;
  shape: "glyph" | "disc" | "crowned_disc" | "cross" | "ring" | "stick" | "slab";
  glyph: string;
  name: string;
  picture: string;
}

interface Cell {
  name: string;
  x: number;
  y: number;
  ground: string;
  piece?: number;
  count?: number;
  label?: string;
  home?: number;
  height?: number;
  joined?: string;
  stands_for?: string;
}

interface Gesture {
  target?: string;
  origin?: string;
  route?: string[];
  label?: string;
  either_way?: boolean;
  shortcuts?: Pair<string>[];
  piece?: Piece;
}

interface Scene {
  cells: Cell[];
  gestures: Record<string, Gesture>;
  pieces: Piece[];
  kit: number;
  colours: Pair<string>;
  column_labels: Record<string, string>;
  row_labels: Record<string, string>;
  column_titles: Record<string, string>;
  row_notes: Record<string, string>;
  notes: string[];
  tallies: Pair<number> | null;
  thin_columns: number[];
  thin_rows: number[];
  links: Pair<string>[];
  figure: Pair<number>[];
  alerts: string[];
  winning: string[];
  near_player: number | null;
  rights: { name: string; label: string; held: boolean }[];
  hops: Record<string, string[]>;
}

interface Seat {
  kind: string;
  name: string;
}

interface Parameter {
  name: string;
  label: string;
  meaning: string;
  default: string;
  choices: Pair<string>[];
}

interface Game {
  name: string;
  spec: string;
  title: string;
  tagline: string;
  roles: Pair<string>;
  rules: string[];
  solvability: string;
  solved: boolean;
  takes_engines: boolean;
  parameters: Parameter[];
  scene: Scene;
  last: Gesture | null;
}

interface Settings {
  name: string;
  specs: Record<string, string>;
  mode: "one" | "two" | "watch";
  sides: Record<string, number>;
  opponent: Seat;
  rival: Seat;
  clock: string;
  move_time: number;
  pace: number;
}

interface Session {
  settings: Settings;
  engines: string[];
  levels: string[];
  ratings: Pair<number>;
  trusted: boolean;
  at_home: boolean;
  owner: boolean;
  desktop: boolean;
  public: string;
  limits: {
    upload_bytes: number;
    storage_bytes: number;
    visitors: number;
    requests_a_second: number;
    searches: Pair<number>;
    reviews: Pair<number>;
    tournaments: Pair<number>;
    move_seconds: number;
    import_seconds: number;
    bad_games: number;
    tournament_games: number;
  };
  warnings?: string[];
  fault?: string;
  damage?: string;
}

interface Entry {
  id: number;
  game: string;
  title: string;
  pairing: string;
  result: string;
  plies: number;
  date: string;
  event: string;
  source: string;
  in_progress: boolean;
}

interface GuestEntry {
  id: string;
  name: string;
  games: number;
  latest: string;
  updated: number;
  bytes: number;
  fault: string;
}

interface Described {
  game: string;
  title: string;
  solitaire: boolean;
  position: string;
  word: string;
  mover: number;
  result: string;
  scene: Scene;
}

interface Ending {
  winner: number | null;
  text: string;
}

interface MoveReview {
  move: string;
  best: string;
  before: number;
  after: number;
  grade: string;
  reason: string;
  mover: number;
  best_text: string;
  text: string;
}

interface Move {
  id: number;
  parent: number;
  children: number[];
  move: string;
  text: string;
  mover: number;
  number: number;
  comment: string;
  mark: { grade: string; sign: string; text: string; best: string; exact: boolean } | null;
  outlook: { share: number; label: string } | null;
  review: MoveReview | null;
}

interface Line {
  moves: string[];
  texts: string[];
  depth: number | null;
  share: number | null;
  label: string;
}

interface Value {
  move: string;
  text: string;
  value: "win" | "draw" | "loss" | "unknown";
  summary: string;
}

interface Attempt {
  asked: string;
  text: string;
  mark: Move["mark"];
  is_good: boolean;
  reason: string;
}

interface Offer {
  kind: "draw" | "take_back";
  side: number;
}

interface Progress {
  done: number;
  total: number;
  accuracy: Pair<number | null>;
  summary: { opening: string; counts: Pair<Record<string, number>> } | null;
  left_out: string[];
}

interface Snapshot {
  id: number;
  key: string;
  game: string;
  title: string;
  roles: Pair<string>;
  solitaire: boolean;
  source: "played" | "analysis" | "imported" | "tournament";
  tags: Record<string, string>;
  seats: Pair<Seat>;
  side: number | null;
  own: number | null;
  present: Pair<boolean>;
  moves: Move[];
  cursor: number;
  head: number;
  end: number;
  line: number[];
  deleted: { node: number; comment: string; title: string }[];
  sets_aside: number;
  start: string | null;
  position: string;
  mover: number;
  scene: Scene;
  last: Gesture | null;
  better: Gesture | null;
  playable: boolean;
  terminal: boolean;
  result: Ending | null;
  outcome: Ending | null;
  clocks: { control: string; remaining: Pair<number>; running: number | null } | null;
  paused: boolean;
  trouble: string;
  thinking: number | null;
  offer: Offer | null;
  declined: Offer | null;
  attempt: Attempt | null;
  hint: { move: string; text: string; explanation: string[] } | null;
  awaiting_hint: boolean;
  values: Value[] | null;
  analysis: Line[];
  review: Progress | null;
  can: string[];
  solved: boolean;
  guest: boolean;
  /** Why a search or a review is waiting for its turn. */
  queued: string;
  /** The token of an invitation that nobody has accepted. */
  invitation: string | null;
  /** An address. */
  rematch: string | null;
}

interface Command {
  type: string;
  [field: string]: unknown;
}

interface Standing {
  name: string;
  wins: number;
  draws: number;
  losses: number;
  rating: string;
}

interface TournamentEntry {
  id: number;
  title: string;
  names: string[];
  date: string;
  games: number;
  total: number;
  state: "running" | "over" | "stopped" | "failed";
}

interface TournamentSnapshot {
  title: string;
  roles: Pair<string>;
  state: TournamentEntry["state"];
  failure: string;
  played: number;
  total: number;
  board: {
    number: number;
    players: Pair<string>;
    scene: Scene;
    last: Gesture | null;
    mover: number | null;
    clocks: Pair<number | null>;
  } | null;
  games: { id: number; number: number; players: Pair<string>; result: string; reason: string }[];
  standings: Standing[];
}

/** What each module that draws a view returns from its `open(url)`. */
interface Page {
  title: string;
  element: HTMLElement;
  close?(): void;
  /** Show another address without being opened again, if it can. */
  follow?(url: URL): boolean;
}
