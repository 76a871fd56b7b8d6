export type LevelName = string;

/** 1 to 12, and 13 for a king. Every pile is a list of cards, bottom card first. */
export type Card = number;

/** `SOURCE-TARGET`, as in `P-C2`, `H13-C1`, `D3-C1` and `H9-D2`, or `pass`. */
export type Move = string;

export interface Rules {
  players: number;
  /** Of each rank from 1 to 12. */
  copies: number;
  wilds: number;
  payoff: number;
  hand: number;
  discard_piles: number;
  centre_stacks: number;
  /** Whether a king may start a stack. */
  wild_starts: boolean;
  recycle: "shuffle" | "bottom" | "when_empty";
  stock_out: "fewest" | "draw" | "play_on";
  first: "high_card" | "seat_0";
  /** The numbers are points for a pay-off card played, for the win, and for a card left to the others. */
  scoring: "classic" | "skipbo" | readonly [played: number, win: number, left: number];
  max_turns: number;
  /** When a player draws back up to a full hand. */
  refill: "turn_start" | "turn_end" | "when_empty";
  discard_on: "any" | "descending";
  /** Whether a king may be discarded. */
  wild_discards: boolean;
  must_play: "none" | "aces";
  /** Whether the pay-off piles are dealt from packs of their own. */
  payoff_pack: boolean;
}

/** What everybody sees of one player. */
export interface SeatView {
  hand_size: number;
  /** With the top card. */
  payoff_size: number;
  /** It is null once the pile is empty. The game is then over, and `plan` refuses the view. */
  payoff_top: Card | null;
  discards: Card[][];
}

/** What the seat to move may know, once it has drawn. It accounts for every card of the deck. */
export interface View {
  seat: number;
  hand: Card[];
  centre: Card[][];
  stock_size: number;
  /** The finished stacks under `recycle: "when_empty"`, and otherwise empty. */
  set_aside: Card[];
  /**
   * Only where the rules limit discards: the turns in a row that were passed since a card was last played.
   * Without it a level cannot tell that its own pass would end the game.
   */
  passes?: number;
  players: SeatView[];
}

/** What the search plays from. */
export interface Settings {
  nodes: number;
  beam: number;
  eager: number;
  sight: number;
  overlook: number;
  lapse: number;
  haste: number;
  noise: number;
  natural?: number;
  urgency?: number;
  tidy?: number;
  misjudge?: number;
}

export interface Level {
  /** Those that it was tuned under. */
  readonly rules: Readonly<Rules>;
  readonly agent: string;
  readonly params: { readonly skill: number; readonly sharp: boolean; readonly pace: number };
  /** The reference player's intended win rate against this level. */
  readonly target: number;
  /** The reference player's win rate, with its 95% interval. */
  readonly measured: {
    readonly win_rate: number;
    readonly interval: readonly [number, number];
    readonly games: number;
  };
  readonly settings: Readonly<Settings>;
}

export type LevelsByName = { readonly [name in LevelName]: Level };

/** The top fields of levels.json. `Object.keys(levels)` leaves them out. */
export interface FileFields {
  readonly format: number;
  /** The player whose win rates the levels were tuned to. */
  readonly reference: string;
  readonly levels: LevelsByName;
}

export type Levels = LevelsByName & Omit<FileFields, LevelName>;

/**
 * The mover's next moves, up to a discard or a newly revealed card.
 * Make them all, and ask again if the turn goes on.
 * @param level The name of a level, or any skill from 0 to 1.
 * @param seed A whole number from 0 to 2^53 - 1, chosen once a game. It decides the level's mistakes.
 * @param rules Any rules that differ from the level's own. A skill has those of the first level.
 * @throws An error named `InputError` that says what is wrong with an argument.
 */
export type Plan = (level: LevelName | number, view: View, seed?: number, rules?: Partial<Rules>) => Move[];

/**
 * The skill for a player's next game, moved so that they win the share `target` of their games.
 * @param skill The one that they have just played. Start at 0.5.
 * @param result The player's.
 * @param options `target` is 0.5 by default. `games` is how many they had finished before this one:
 * the first few move the skill furthest. Without it, the steps stay as large as in the 16th game.
 */
export type NextSkill = (
  skill: number,
  result: "win" | "draw" | "loss" | 1 | 0.5 | 0,
  options?: { target?: number; games?: number },
) => number;

export interface Player {
  /** Sorted. */
  hand: Card[];
  payoff: Card[];
  discards: Card[][];
}

export type Ending = "payoff" | "stock" | "blocked" | "limit" | "forfeit";

/** The whole truth, hidden cards included. It is plain data, so `JSON.stringify` saves it. */
export interface Game {
  rules: Rules;
  /** This seat has already drawn. It is null once the game is over. */
  to_move: number | null;
  centre: Card[][];
  /** Cards are drawn from its end. */
  stock: Card[];
  set_aside: Card[];
  players: Player[];
  /** The turns that are over, how many of the last were passed without a play, and the plays of this one. */
  turn: number;
  passes: number;
  played: number;
  /** It decides the shuffles to come. */
  chance: string;
  end: Pick<Result, "winner" | "ending"> | null;
}

export interface Result {
  /** A seat, or -1 for a draw. */
  winner: number;
  ending: Ending;
  /** By seat, the points and the pay-off cards left. */
  scores: number[];
  left: number[];
  turns: number;
}

/**
 * Deal a game under a level's rules.
 * @param seed A whole number from 0 to 2^53 - 1. It gives the cards of `spite.Game(rules, seed=seed)`.
 * @param rules Any rules that differ from the level's own.
 */
export type NewGame = (level: LevelName, seed: number, rules?: Partial<Rules>) => Game;
/** Those of the seat to move. There are none only when the game is over. */
export type LegalMoves = (game: Game) => Move[];
/** The game after a move and the draws that follow it. An illegal move throws an error named `InputError`. */
export type MakeMove = (game: Game, move: Move) => Game;
/** What a seat may know: by default, the seat to move. */
export type ViewOf = (game: Game, seat?: number) => View;
/** The game after a seat has given up. Of the others, the first with the fewest pay-off cards wins. */
export type Forfeit = (game: Game, seat: number) => Game;
/** Null until the game is over. */
export type ResultOf = (game: Game) => Result | null;

export const levels: Levels;
export const plan: Plan;
export const nextSkill: NextSkill;
export const newGame: NewGame;
export const legalMoves: LegalMoves;
export const makeMove: MakeMove;
export const viewOf: ViewOf;
export const forfeit: Forfeit;
export const resultOf: ResultOf;
