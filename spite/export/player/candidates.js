/** @file The ways to end a plan at a node, and what each is worth. */

/** @import { Settings } from "./public.js" */
/** @import { Candidate, Discard, Handicaps, Node, Table } from "./types.js" */
import { KING, NO_CARD, replaced, topOf, without } from "./cards.js";
import { DISCARD_COSTS } from "./data.js";
import { evaluationOf } from "./evaluation.js";
import { PER_MILLE } from "./handicaps.js";
import { discardsAt, drawIsDue, resultOfBlock } from "./legal.js";
import { naturalDiscards, overdueRank, wastesKing } from "./natural.js";
import { Prover } from "./proofs.js";
import { roomValue } from "./room.js";
import { canGoOn, CARD, endAt, leadAt, NEW_HAND, stockIsOut, TURN_OVER } from "./table.js";

// What is certain about a plan. A better certainty beats any value.
const LOST = 0;
const UNSAFE = 1;
export const OPEN = 2;
export const WON = 3;
const CERTAINTY_PRIORITY = 2 ** 40;

// Flaws against natural play. Among equal certainties, fewer beat any value.
const WASTED_KING = 1;
const ODD_TURN = 2;
const FLAW_PRIORITY = 2 ** 36;

const WIN = 5 * CARD; // What winning is worth on top of the lead at the end.

/** @type {(table: Table, node: Node) => number | null} 1, 0 or -1 if stopping at this node ends the game. */
function resultAt(table, node) {
  const { rules, me } = table;
  if (node.paid && me.payoff_size === 1) return 1;
  const byBlock = resultOfBlock(table, node);
  if (byBlock !== null || !stockIsOut(table, node) || !drawIsDue(table, node)) return byBlock;
  return rules.stock_out === "draw" ? 0 : Math.sign(leadAt(table, node));
}

/** @type {(lead: number, result: number) => number} */
const finalValue = (lead, result) => (result ? CARD * lead + WIN * result : 0);

/** @type {(node: Node, discards: Discard[]) => Discard | null} There is none if the mover can only pass. */
function tidiestDiscard(node, discards) {
  /** @type {(discard: Discard) => number} */
  const cost = ({ card, pile }) => DISCARD_COSTS[card][topOf(node.piles[pile])];
  return discards.length > 0 ? discards.reduce((best, next) => (cost(next) < cost(best) ? next : best)) : null;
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
    const evaluation = evaluationOf(table);
    /** @type {(node: Node, end: number) => number} */
    this.evaluate = (node, end) => evaluation(node, end) + roomValue(table.rules, node);
  }

  /** @type {(node: Node) => Discard[]} Those that it would make. */
  discardsAt(node) {
    return (this.settings.natural ? naturalDiscards : discardsAt)(this.table, node);
  }

  /** @type {(node: Node) => number} */
  overdueRank(node) {
    return this.settings.natural && canGoOn(this.table, node) ? overdueRank(this.table, node) : NO_CARD;
  }

  /** @type {(start: Node, node: Node) => Candidate} Ending the plan at a node, with the tidiest discard. */
  weigh(start, node) {
    const { table, settings } = this;
    const [end, lead, result] = [endAt(table, node), leadAt(table, node), resultAt(table, node)];
    const discard = end === TURN_OVER ? tidiestDiscard(node, this.discardsAt(node)) : null;
    const flaws =
      (this.overdueRank(node) ? ODD_TURN : 0) +
      (settings.natural && wastesKing(table, start, node) ? WASTED_KING : 0);
    const plan = { node, discard, flaws };
    if (result !== null) {
      const certainty = result > 0 ? WON : result < 0 ? LOST : OPEN;
      return this.candidate({ ...plan, certainty }, finalValue(lead, result));
    }
    if (end === NEW_HAND && this.winsWithAnyHand(node)) {
      // A little less than the same win without the detour.
      return this.candidate({ ...plan, certainty: WON }, finalValue(lead + 1, 1) - 1);
    }
    const value = this.evaluate(discard ? afterDiscard(node, discard) : node, end);
    return this.candidate({ ...plan, certainty: this.isSafe(node, end) ? OPEN : UNSAFE }, value);
  }

  /** @type {(candidate: Candidate) => Candidate[]} The same plays with every other discard. */
  weighOtherDiscards(candidate) {
    const { node, discard: first } = candidate;
    if (!first || resultAt(this.table, node) !== null) return [];
    return this.discardsAt(node)
      .filter(({ card, pile }) => card !== first.card || pile !== first.pile)
      .filter((discard) => !(this.settings.tidy && isAbsurd(this.table, node, discard)))
      .map((discard) =>
        this.candidate({ ...candidate, discard }, this.evaluate(afterDiscard(node, discard), TURN_OVER)),
      );
  }

  /** @type {(plan: Omit<Candidate, "priority">, value: number) => Candidate} */
  candidate({ node, discard, certainty, flaws }, value) {
    const { misjudge = 0 } = this.settings;
    const lost = Math.floor(((value - CARD * leadAt(this.table, node)) * misjudge) / PER_MILLE);
    const bias = certainty === WON ? 0 : this.handicaps.haste * node.plays + this.handicaps.noise() - lost;
    const priority = certainty * CERTAINTY_PRIORITY - flaws * FLAW_PRIORITY + value + bias;
    return { node, discard, certainty, flaws, priority };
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
