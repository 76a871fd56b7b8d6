/** @file A quick estimate, for evaluations, of the cards that a player lacks to reach their pay-off card. */

/** @import { Rules } from "./public.js" */
import { ACE, cardAt, has, KING, NO_CARD, only, rankAfter, sizeOf, topOf } from "./cards.js";

const RUN_CARDS = 3;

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
