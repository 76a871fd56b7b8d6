/** @file What the network is told. Each input is up to three small numbers, which select a row of weights. */

/** @import { Node, Afterstate, Table } from "../types.js" */
import { ACE, cardAt, clamp, copiesOf, distinct, has, KING, NO_CARD, only, QUEEN } from "../cards.js";
import { rankBefore, setOf, sizeOf, topOf } from "../cards.js";
import { RECYCLES, STOCK_OUTS, unseenCounts } from "../checks.js";
import { missingOn, runOf, stillNeeded } from "../reach.js";
import { allPiles, leadAt, stockAt, TURN_OVER } from "../table.js";
import { burialsIn, gapTo, reachOf, waitOf, windowOn } from "./sight.js";

const CARDS = 14;
const GAPS = 14;
const WINDOWS = 16;
const ENDS = 3;
const MOST_LEAD = 12;
const MOST_LACKING = 5;

/** In the order of their rows. */
const SHAPES = {
  rules: [2, 3, 3],
  tableSize: [4, 4],
  rivalsSizes: [16, 6],
  rivalsPayoff: [CARDS, 3],
  rivalsPile: [CARDS, CARDS],
  rivalsPileGap: [GAPS, 4],
  rivalsDiscards: [16],
  unseen: [4, 8],

  lead: [2 * MOST_LEAD + 1],
  lastCards: [8, 8, ENDS],
  stock: [16, 5],
  payoffs: [CARDS, CARDS],
  rivalCovers: [WINDOWS],
  lacking: [MOST_LACKING + 1, MOST_LACKING + 1, ENDS],
  inReach: [QUEEN + 1, ENDS],

  stack: [CARDS, ENDS, 2],
  stackGaps: [GAPS, GAPS],
  stackThreat: [MOST_LACKING + 1, GAPS, 2],
  stackWay: [MOST_LACKING + 1, GAPS, 2],
  stackNext: [WINDOWS, WINDOWS],

  hand: [6, 4, ENDS],
  held: [CARDS, 3, 2],
  heldGaps: [GAPS, GAPS],
  heldWait: [GAPS, WINDOWS],

  pileTop: [CARDS, CARDS],
  pileUnder: [CARDS, CARDS],
  pileGap: [GAPS, 4, 2],
  pileDepth: [10, 5],
  pileWaits: [GAPS, GAPS],
  pileSecond: [GAPS, 4, 2],
};

/** @typedef {(a: number, b?: number | boolean, c?: number | boolean) => number} RowOf */

/**
 * For each input, the row that its numbers select. A number beyond its size counts as the largest.
 * @type {() => Record<keyof typeof SHAPES, RowOf>}
 */
function rowsByInput() {
  let next = 0;
  const entries = Object.entries(SHAPES).map(([name, [sizeA, sizeB = 1, sizeC = 1]]) => {
    const first = next;
    next += sizeA * sizeB * sizeC;
    /** @type {RowOf} */
    const rowOf = (a, b = 0, c = 0) =>
      first + (Math.min(a, sizeA - 1) * sizeB + Math.min(+b, sizeB - 1)) * sizeC + Math.min(+c, sizeC - 1);
    return [name, rowOf];
  });
  return Object.fromEntries(entries);
}
const ROW = /* @__PURE__ */ rowsByInput();

/** @type {(count: number) => number} A count in 16 steps, which are finer at the low end. */
function coarse(count) {
  if (count < 6) return count;
  return count < 14 ? 3 + Math.floor(count / 2) : Math.min(8 + Math.floor(count / 6), 15);
}

export class Inputs {
  /** @param {Table} table */
  constructor(table) {
    const { rules, rival } = table;
    const piles = allPiles(rival);
    this.table = table;
    this.rivalsKings = copiesOf(piles.map(topOf), KING);
    this.rivalsRanks = piles.reduce((ranks, pile) => ranks | runOf(pile), 0);
    /** By the rank that a stack wants. */
    this.rivalLacks = Array.from({ length: QUEEN + 1 }, (_, rank) =>
      rank < ACE ? 0 : stillNeeded(rules, missingOn(rank, rival.payoff_top, 0, piles), this.rivalsKings),
    );
  }

  /** @type {() => number[]} The rows that no plan can change. */
  ofView() {
    const { view, rules, me, rival } = this.table;
    const unseen = unseenCounts(view, rules);
    const keyCards = [KING, ACE, rankBefore(me.payoff_top), rankBefore(rival.payoff_top)];
    return [
      ROW.rules(
        Number(rules.wild_starts),
        RECYCLES.indexOf(rules.recycle),
        STOCK_OUTS.indexOf(rules.stock_out),
      ),
      ROW.tableSize(rules.players - 2, rules.centre_stacks - 1),
      ROW.rivalsSizes(coarse(rival.payoff_size), rival.hand_size),
      ROW.rivalsPayoff(rival.payoff_top, this.rivalsKings),
      ...allPiles(rival).map((pile) => ROW.rivalsPile(topOf(pile), cardAt(pile, 1))),
      ...allPiles(rival).map((pile) =>
        ROW.rivalsPileGap(gapTo(rival.payoff_top, topOf(pile)), sizeOf(runOf(pile))),
      ),
      ROW.rivalsDiscards(coarse(rival.discards.flat().length)),
      ...keyCards.map((card, place) => ROW.unseen(place, Math.max(unseen[card] - 1, 0))),
    ];
  }

  /** @type {(node: Node, end: number) => number[]} The rows of the position at the end of a plan. */
  ofPlan(node, end) {
    const payoff = node.paid ? NO_CARD : this.table.me.payoff_top;
    const afterstate = { node, end, payoff, inHand: setOf(node.hand), onTop: setOf(node.piles.map(topOf)) };
    return this.ofRace(afterstate).concat(this.ofStacks(afterstate), this.ofHand(afterstate), this.ofPiles(afterstate));
  }

  /** @type {(afterstate: Afterstate) => number[]} */
  ofRace({ node, end, payoff }) {
    const { table } = this;
    const lead = leadAt(table, node);
    const left = table.me.payoff_size - Number(node.paid);
    const isPlain = ACE <= payoff && payoff <= QUEEN;
    return [
      ROW.lead(clamp(lead, -MOST_LEAD, MOST_LEAD) + MOST_LEAD),
      ROW.lastCards(left - 1, left + lead - 1, end),
      ROW.stock(coarse(stockAt(table, node)), clamp(lead, -2, 2) + 2),
      ROW.payoffs(payoff, table.rival.payoff_top),
      ROW.rivalCovers(isPlain ? windowOn(this.rivalsRanks, rankBefore(rankBefore(payoff))) : 0),
    ];
  }

  /** @type {(afterstate: Afterstate) => number[]} */
  ofStacks({ node: { hand, wanted, piles }, end, payoff, inHand, onTop }) {
    const { rules, rival } = this.table;
    const kings = copiesOf(hand, KING) + copiesOf(piles.map(topOf), KING);
    const rows = [];
    let [lacks, rivalLacks, inReach] = [Infinity, Infinity, 0];
    for (const [at, rank] of wanted.entries()) {
      const [gap, rivalsGap] = [gapTo(payoff, rank), gapTo(rival.payoff_top, rank)];
      const missing = missingOn(rank, payoff, inHand, piles);
      rows.push(
        ROW.stack(rank, end, wanted.includes(rank, at + 1)),
        ROW.stackGaps(gap, rivalsGap),
        ROW.stackThreat(this.rivalLacks[rank], rivalsGap, end === TURN_OVER),
        ROW.stackWay(sizeOf(missing), gap, has(missing, ACE)),
        ROW.stackNext(windowOn(inHand | onTop, rank), windowOn(this.rivalsRanks, rank)),
      );
      lacks = Math.min(lacks, stillNeeded(rules, missing, kings));
      rivalLacks = Math.min(rivalLacks, this.rivalLacks[rank]);
      inReach |= reachOf(inHand | onTop, rank, kings);
    }
    rows.push(ROW.lacking(lacks, rivalLacks, end), ROW.inReach(sizeOf(inReach), end));
    return rows;
  }

  /** @type {(afterstate: Afterstate) => number[]} */
  ofHand({ node: { hand, wanted }, end, payoff, onTop }) {
    const rows = [ROW.hand(hand.length, copiesOf(hand, KING), end)];
    for (const rank of distinct(hand)) {
      if (rank === KING) continue;
      rows.push(
        ROW.held(rank, copiesOf(hand, rank) - 1, has(onTop, rank)),
        ROW.heldGaps(gapTo(payoff, rank), gapTo(this.table.rival.payoff_top, rank)),
        ROW.heldWait(waitOf(wanted, rank), windowOn(onTop, rankBefore(rank))),
      );
    }
    return rows;
  }

  /** @type {(afterstate: Afterstate) => number[]} */
  ofPiles({ node: { wanted, piles }, payoff, inHand }) {
    const rows = [];
    let earlierTops = 0;
    for (const pile of piles) {
      const [top, second] = [topOf(pile), cardAt(pile, 1)];
      rows.push(
        ROW.pileTop(top, second),
        ROW.pileUnder(second, cardAt(pile, 2)),
        ROW.pileGap(gapTo(payoff, top), sizeOf(runOf(pile)), has(earlierTops, top)),
        ROW.pileDepth(pile.length, burialsIn(pile)),
        ROW.pileWaits(waitOf(wanted, top), waitOf(wanted, second)),
        ROW.pileSecond(gapTo(payoff, second), waitOf(wanted, top), has(inHand, second)),
      );
      earlierTops |= only(top);
    }
    return rows;
  }
}
