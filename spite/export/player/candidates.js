/** @file The ways to end a plan at a node, and what each is worth. */

/** @import { Settings } from "./public.js" */
/** @import { Candidate, Discard, Handicaps, Node, Table } from "./types.js" */
import { distinct, KING, NO_CARD, replaced, topOf, without } from "./cards.js";
import { DISCARD_COSTS } from "./data.js";
import { evaluationOf } from "./evaluation.js";
import { PER_MILLE } from "./handicaps.js";
import { Prover } from "./proofs.js";
import { CARD, endAt, leadAt, NEW_HAND, stockIsOut, TURN_OVER } from "./table.js";

// What is certain about a plan. A better certainty beats any value.
const LOST = 0;
const UNSAFE = 1;
export const OPEN = 2;
export const WON = 3;
const CERTAINTY_PRIORITY = 2 ** 40;

const WIN = 5 * CARD; // What winning is worth on top of the lead at the end.

/** @type {(table: Table, node: Node) => number | null} 1, 0 or -1 if stopping at this node ends the game. */
function resultAt(table, node) {
  const { rules, me, rival } = table;
  if (node.paid && me.payoff_size === 1) return 1;
  const drawIsDue = node.hand.length === 0 || (!node.paid && rival.hand_size < rules.hand);
  if (!drawIsDue || !stockIsOut(table, node)) return null;
  return rules.stock_out === "draw" ? 0 : Math.sign(leadAt(table, node));
}

/** @type {(lead: number, result: number) => number} */
const finalValue = (lead, result) => (result ? CARD * lead + WIN * result : 0);

/** @type {(table: Table, node: Node) => Discard[]} By card and then pile. One empty pile stands for all. */
function discardsAt({ rules }, { hand, piles }) {
  const firstEmpty = piles.findIndex((cards) => cards.length === 0);
  const discards = [];
  for (const card of distinct(hand)) {
    for (let pile = 0; pile < rules.discard_piles; pile++) {
      if (piles[pile].length > 0 || pile === firstEmpty) discards.push({ card, pile });
    }
  }
  return discards;
}

/** @type {(table: Table, node: Node) => Discard} */
function tidiestDiscard(table, node) {
  /** @type {(discard: Discard) => number} */
  const cost = ({ card, pile }) => DISCARD_COSTS[card][topOf(node.piles[pile])];
  return discardsAt(table, node).reduce((best, next) => (cost(next) < cost(best) ? next : best));
}

/** @type {(table: Table, node: Node, discard: Discard) => boolean} Whether anybody could see a better one. */
function isAbsurd({ rules }, { hand, piles }, { card, pile }) {
  const tops = piles.slice(0, rules.discard_piles).map(topOf);
  const covered = tops[pile];
  if (card === KING && hand[0] !== KING) return true;
  if (covered === KING) return tops.some((top) => top !== KING);
  const buries = NO_CARD < covered && covered < card && card < KING;
  return buries && tops.some((top) => top === NO_CARD || (card <= top && top < KING));
}

/** @type {(node: Node, discard: Discard) => Node} */
function afterDiscard(node, { card, pile }) {
  return {
    ...node,
    hand: without(node.hand, card),
    piles: replaced(node.piles, pile, [...node.piles[pile], card]),
  };
}

/** Weighs the candidates of one decision. Each draws on the random stream, so their order matters. */
export class Judge {
  /**
   * @param {Table} table
   * @param {Settings} settings
   * @param {Handicaps} handicaps
   */
  constructor(table, settings, handicaps) {
    this.table = table;
    this.settings = settings;
    this.handicaps = handicaps;
    this.prover = new Prover(table);
    this.evaluate = evaluationOf(table);
  }

  /** @type {(node: Node) => Candidate} Ending the plan at a node, with the tidiest discard if one is due. */
  weigh(node) {
    const { table } = this;
    const [end, lead, result] = [endAt(table, node), leadAt(table, node), resultAt(table, node)];
    const discard = end === TURN_OVER && node.hand.length > 0 ? tidiestDiscard(table, node) : null;
    if (result !== null) {
      return this.candidate(
        node,
        discard,
        result > 0 ? WON : result < 0 ? LOST : OPEN,
        finalValue(lead, result),
      );
    }
    if (end === NEW_HAND && this.winsWithAnyHand(node)) {
      // A little less than the same win without the detour.
      return this.candidate(node, discard, WON, finalValue(lead + 1, 1) - 1);
    }
    const value = this.evaluate(discard ? afterDiscard(node, discard) : node, end);
    return this.candidate(node, discard, this.isSafe(node, end) ? OPEN : UNSAFE, value);
  }

  /** @type {(candidate: Candidate) => Candidate[]} The same plays with every other discard. */
  weighOtherDiscards({ node, discard: first, certainty }) {
    if (!first || resultAt(this.table, node) !== null) return [];
    return discardsAt(this.table, node)
      .filter(({ card, pile }) => card !== first.card || pile !== first.pile)
      .filter((discard) => !(this.settings.tidy && isAbsurd(this.table, node, discard)))
      .map((discard) =>
        this.candidate(node, discard, certainty, this.evaluate(afterDiscard(node, discard), TURN_OVER)),
      );
  }

  /** @type {(node: Node, discard: Discard | null, certainty: number, value: number) => Candidate} */
  candidate(node, discard, certainty, value) {
    const { haste, misjudge = 0 } = this.settings;
    const lost = Math.floor(((value - CARD * leadAt(this.table, node)) * misjudge) / PER_MILLE);
    const bias = certainty === WON ? 0 : haste * node.plays + this.handicaps.noise() - lost;
    return { node, discard, certainty, priority: certainty * CERTAINTY_PRIORITY + value + bias };
  }

  /** @type {(node: Node) => boolean} */
  winsWithAnyHand(node) {
    return this.handicaps.proves && this.table.me.payoff_size === 1 && this.prover.findPayoff(node) !== null;
  }

  /** @type {(node: Node, end: number) => boolean} */
  isSafe(node, end) {
    if (!this.handicaps.proves || this.table.rival.payoff_size > 1) return true;
    return end === TURN_OVER
      ? !this.prover.rivalCanFinish(node.wanted)
      : this.prover.findSafety(node) !== null;
  }
}
