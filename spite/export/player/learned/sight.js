/** @file Distances between cards, for the inputs of the network. */

import { has, KING, NO_CARD, only, QUEEN, rankAfter, stepsUp } from "../cards.js";

const WINDOW_RANKS = 4;
const KINGS_IN_REACH = 2;

// Beside the distances from 0 to 11.
const WILD_DISTANCE = 12;
const NO_DISTANCE = 13;

/** @type {(payoff: number, card: number) => number} How far a card is below a pay-off card. */
export function gapTo(payoff, card) {
  if (payoff === NO_CARD || card === NO_CARD) return NO_DISTANCE;
  return payoff === KING || card === KING ? WILD_DISTANCE : stepsUp(card, payoff);
}

/** @type {(wanted: number[], card: number) => number} The plays before a card fits on some stack. */
export function waitOf(wanted, card) {
  return wanted.reduce((least, rank) => Math.min(least, gapTo(card, rank)), NO_DISTANCE);
}

/** @type {(pile: number[]) => number} How many cards lie directly on a lower one. */
export function burialsIn(pile) {
  return pile.reduce((count, card, at) => count + Number(at > 0 && card > pile[at - 1]), 0);
}

/** @type {(ranks: number, first: number) => number} Which of four ranks in a row are in a set, a bit each. */
export function windowOn(ranks, first) {
  let bits = 0;
  for (let step = 0, rank = first; step < WINDOW_RANKS; step++, rank = rankAfter(rank)) {
    bits |= Number(has(ranks, rank)) << step;
  }
  return bits;
}

/** @type {(offered: number, wanted: number, kings: number) => number} The ranks a stack could come to want. */
export function reachOf(offered, wanted, kings) {
  let reach = 0;
  let spare = Math.min(kings, KINGS_IN_REACH);
  for (let step = 0, rank = wanted; step < QUEEN && spare >= 0; step++, rank = rankAfter(rank)) {
    reach |= only(rank);
    if (!has(offered, rank)) spare--;
  }
  return reach;
}
