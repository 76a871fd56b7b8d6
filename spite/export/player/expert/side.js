/** @file What one player can reach with the cards in sight. The sets are those of climbs.js. */

import { ACE, cardAt, copiesOf, distinct, KING, NO_CARD, sizeOf, stepsUp, topOf } from "../cards.js";
import { asBits, asRanks, asSteps, climb, MOST_KINGS, ROUND, upToFirst } from "./climbs.js";

export const COSTS = 5; // The reach is known for 0, 1, 2 ... more cards.
export const DEPTHS = 5; // Cards of a pile that are looked through for a rank.

export class Side {
  /**
   * @param {{ hand: number[], piles: number[][], wanted: number[] }} position
   * @param {number} payoff
   * @param {number} neverWild The ranks that a king cannot stand for.
   */
  constructor({ hand, piles, wanted: stacks }, payoff, neverWild) {
    this.piles = piles;
    this.held = asBits(hand);
    this.kings = Math.min(copiesOf(hand, KING) + copiesOf(piles.map(topOf), KING), MOST_KINGS);
    /** @type {number[]} By wanted rank. */
    this.climbs = [];
    /** @type {number[]} The ranks that a stack can be brought to want, with so many more cards. */
    this.reach = Array(COSTS).fill(0);
    const ways = distinct(stacks).map((wanted) => {
      this.climbs[wanted] = climb(piles, wanted);
      this.extendReach(wanted, neverWild);
      const way = (1 << stepsToPayoff(payoff, wanted, neverWild)) - 1;
      return { wanted, way, lacks: sizeOf(this.missing(wanted) & way) };
    });
    /** The way to the pay-off card that lacks least, and then the shortest. */
    this.nearest = ways.sort((a, b) => a.lacks - b.lacks || a.way - b.way)[0];
  }

  /** @type {(wanted: number) => number} The steps that neither the hand nor the piles supply. */
  missing(wanted) {
    return ROUND & ~(this.climbs[wanted] | asSteps(this.held, wanted));
  }

  /** @type {(wanted: number, neverWild: number) => void} */
  extendReach(wanted, neverWild) {
    let missing = this.missing(wanted);
    const noKingHelps = missing & asSteps(neverWild, wanted);
    for (let cost = 0; cost < COSTS; cost++, missing &= missing - 1) {
      this.reach[cost] |= asRanks(upToFirst(cost <= this.kings ? missing | noKingHelps : missing), wanted);
    }
  }

  /** @type {(card: number) => number} The cards that it lacks before it can play this one. */
  costOf(card) {
    return card === KING ? 0 : this.reach.filter((ranks) => !((ranks >> (card - ACE)) & 1)).length;
  }

  /** @type {(rank: number) => number} The cards that lie on its highest copy. */
  depthOf(rank) {
    let depth = 0;
    while (depth < DEPTHS && !this.piles.some((pile) => cardAt(pile, depth) === rank)) depth++;
    return depth;
  }
}

/** @type {(payoff: number, wanted: number, neverWild: number) => number} */
function stepsToPayoff(payoff, wanted, neverWild) {
  if (payoff === KING) return wanted === ACE ? neverWild : 0;
  return payoff === NO_CARD ? 0 : stepsUp(wanted, payoff);
}
