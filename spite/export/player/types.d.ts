// The types that the player's modules share. Those of its exports are in public.d.ts.

import type { Card, Rules, SeatView, View } from "./public.js";

/** A player in a game that is not over. */
export interface Seat extends SeatView {
  payoff_top: Card;
}

export interface CheckedView extends View {
  passes: number;
  players: Seat[];
}

export interface Table {
  view: CheckedView;
  rules: Rules;
  me: Seat;
  /** The next player. */
  rival: Seat;
  /** Pay-off cards ahead of the best of the others. */
  lead: number;
}

/** What a turn can change. Nodes share their arrays, so none is ever modified. */
export interface Node {
  /** Sorted. */
  hand: Card[];
  /** The rank that each centre stack wants next, sorted. */
  wanted: number[];
  /** Always four. */
  piles: Card[][];
  /** Whether the pay-off card has been played. */
  paid: boolean;
  plays: number;
  /** Stacks completed on the way. */
  finished: number;
  parent: Node | null;
  /** The play that led here was from this source, such as `H13`, and stood for `rank`. */
  source: string;
  rank: number;
}

export interface Discard {
  card: Card;
  pile: number;
}

/** A way to end a plan. */
export interface Candidate {
  node: Node;
  discard: Discard | null;
  certainty: number;
  /** Against natural play. */
  flaws: number;
  /** What it is chosen by: the certainty, few flaws, the value with handicaps. */
  priority: number;
}

export interface Handicaps {
  /** The plays that this decision sees ahead. */
  horizon: number;
  /** Whether it makes the exact checks. */
  proves: boolean;
  /** By discard pile. */
  overlooked: boolean[];
  /** What each card played adds to a plan. */
  haste: number;
  /** The next candidate's error of judgement. */
  noise: () => number;
}

/** The end of a plan, with what several of the network's inputs need. */
export interface Afterstate {
  node: Node;
  end: number;
  /** No card once it has been played. */
  payoff: Card;
  /** Sets of ranks. */
  inHand: number;
  onTop: number;
}
