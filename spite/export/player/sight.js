/** @file Quick estimates of how far a player is from their pay-off card, for the network's inputs. */

/** @import { Rules } from "./public.js" */
import { ACE, cardAt, has, KING, NO_CARD, only, QUEEN, rankAfter, sizeOf, stepsUp, topOf } from "./cards.js";

const RUN_CARDS = 3;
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

/** @type {(pile: number[]) => number} The set of upper cards that come off in rising order. A king may lead. */
export function runOf(pile) {
  let ranks = 0;
  let last = NO_CARD;
  for (let level = 0; level < RUN_CARDS; level++) {
    const card = cardAt(pile, level);
    if (card <= last || (card === KING && level > 0)) break;
    ranks |= only(card);
    last = card === KING ? NO_CARD : card;
  }
  return ranks;
}

/** @type {(pile: number[]) => number} How many cards lie directly on a lower one. */
export function burialsIn(pile) {
  return pile.reduce((count, card, at) => count + Number(at > 0 && card > pile[at - 1]), 0);
}

/** @type {(wanted: number, payoff: number) => number} The set of ranks to play before the pay-off card fits. */
function wayTo(wanted, payoff) {
  if (payoff === NO_CARD) return 0;
  if (payoff === KING) return wanted === ACE ? only(ACE) : 0;
  let way = 0;
  for (let rank = wanted; rank !== payoff; rank = rankAfter(rank)) way |= only(rank);
  return way;
}

/**
 * The set of ranks on the way to a pay-off card that neither the hand nor a pile supplies, kings aside.
 * @type {(wanted: number, payoff: number, inHand: number, piles: number[][]) => number}
 */
export function missingOn(wanted, payoff, inHand, piles) {
  const way = wayTo(wanted, payoff);
  let supplied = inHand;
  for (const pile of piles) {
    if (has(way | only(KING), topOf(pile))) supplied |= runOf(pile);
  }
  return way & ~supplied;
}

/** @type {(rules: Rules, missing: number, kings: number) => number} When kings fill in where they may. */
export function stillNeeded(rules, missing, kings) {
  return Math.max(sizeOf(missing) - kings, Number(has(missing, ACE) && !rules.wild_starts));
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
