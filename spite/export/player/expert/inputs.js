/** @file What the second network is told, beyond what the first is. Its rows follow those of the first. */

/** @import { Node, Table } from "../types.js" */
import { ACE, cardAt, clamp, copiesOf, distinct, KING, NO_CARD, QUEEN, sizeOf, topOf } from "../cards.js";
import { unseenCounts } from "../checks.js";
import { ENDS, GAPS } from "../learned/inputs.js";
import { rowsFor } from "../rows.js";
import { gapTo, waitOf } from "../sight.js";
import { allPiles, leadAt, PAYOFF_PLAYED, stockAt, TURN_OVER } from "../table.js";
import { asBits, asRanks, CERTAIN, chanceToFill, playOut } from "./climbs.js";
import { COSTS, DEPTHS, Side } from "./side.js";

const FIRST_ADDED_ROW = 3438;
const CHANCES = 16;
const SIXTEENTHS = 17;

/** In the order of their rows. */
const addedShapes = () => ({
  deck: [6, 8],
  sizes: [9, 4],
  rivalsPlace: [5, 8],
  othersPlace: [2, 13],

  lacks: [7, 4, ENDS],
  wayHand: [5, 5, 6],
  wayPiles: [5, 8, 3],
  rivalLacks: [7, 3, ENDS],
  rivalsWay: [6, QUEEN, ENDS],
  ways: [6, 6, 3],
  chance: [CHANCES + 1, ENDS],
  rivalsChance: [CHANCES, ENDS],
  block: [CHANCES / 2, CHANCES / 2, 2],
  hidden: [5, CHANCES / 2, 2],
  othersWay: [2, QUEEN, GAPS],

  reach: [SIXTEENTHS, ENDS],
  reachKings: [SIXTEENTHS, ENDS, 3],
  reachNext: [SIXTEENTHS, ENDS],
  rivalsReach: [SIXTEENTHS, ENDS],
  rivalsReachNext: [SIXTEENTHS, ENDS],

  stuck: [6, 6, ENDS],
  dug: [8, ENDS, 3],
  outs: [12, 4, ENDS],
  finished: [3, 12, 3],
  rivalDug: [8, ENDS, 8],

  heldCost: [COSTS + 1, 2, 3 * ENDS],
  handCost: [COSTS + 1, 6, 3],
  topCost: [COSTS, 6, GAPS],
  rank: [GAPS, DEPTHS + 3, 5],
  wanted: [7, DEPTHS + 3, DEPTHS + 1],

  rivalsWait: [GAPS, GAPS],
  rivalsTop: [GAPS, 6],

  stockLead: [20, 9],
  stockLeft: [12, 10],
  stockDraws: [12, 8, 3],
});
const ADDED = /* @__PURE__ */ rowsFor(/* @__PURE__ */ addedShapes(), FIRST_ADDED_ROW);

/** @typedef {{ node: Node, end: number, payoff: number, lead: number, own: Side, rival: Side }} Survey */

/** @type {(dividend: number, divisor: number) => number} */
const quotientOf = (dividend, divisor) => Math.floor(dividend / divisor);

export class AddedInputs {
  /** @param {Table} table */
  constructor(table) {
    const { view, rules } = table;
    this.table = table;
    this.unseen = unseenCounts(view, rules);
    const total = this.unseen.reduce((sum, count) => sum + count);
    /** Each card's share of the unseen ones. */
    this.shares = this.unseen.map((count) => quotientOf(count * CERTAIN, Math.max(total, 1)));
    this.neverWild = Number(!rules.wild_starts);
    this.rivalsPiles = allPiles(table.rival);
    /** The players after the rival. */
    this.others = [...view.players, ...view.players].slice(view.seat + 2, view.seat + rules.players);
  }

  /** @type {() => number[]} The rows that no plan can change. */
  ofView() {
    const { rules, me, rival, lead } = this.table;
    return [
      ADDED.deck(Math.ceil((3 * rules.wilds) / rules.copies), quotientOf(rules.copies, 3)),
      ADDED.sizes(rules.hand - 1, rules.discard_piles - 1),
      ADDED.rivalsPlace(rules.players - 2, rival.payoff_size - me.payoff_size - lead),
      ...this.others.map((other, at) =>
        ADDED.othersPlace(Number(at === 0), clamp(other.payoff_size - me.payoff_size, -6, 6) + 6),
      ),
    ];
  }

  /** @type {(node: Node, end: number) => number[]} The rows of the position at the end of a plan. */
  ofPlan(node, end) {
    const { table, neverWild } = this;
    const payoff = node.paid ? NO_CARD : table.me.payoff_top;
    const own = new Side(node, payoff, neverWild);
    const theirs = { hand: [], piles: this.rivalsPiles, wanted: node.wanted };
    const rival = new Side(theirs, table.rival.payoff_top, neverWild);
    const survey = { node, end, payoff, lead: leadAt(table, node), own, rival };
    return this.ofWays(survey).concat(
      this.ofChances(survey),
      this.ofOpponents(survey),
      this.ofReach(survey),
      this.ofPlayOuts(survey),
      this.ofCosts(survey),
      this.ofRanks(survey),
      this.ofStock(survey),
    );
  }

  /** @type {(survey: Survey) => number[]} */
  ofWays({ node, end, own, rival }) {
    const [{ wanted, way, lacks }, theirs] = [own.nearest, rival.nearest];
    const short = end === PAYOFF_PLAYED ? QUEEN : Math.max(lacks - own.kings, 0);
    const shared = wanted === theirs.wanted ? 1 + Number(way < theirs.way) : 0;
    const rows = [
      ADDED.rivalLacks(theirs.lacks, rival.kings, end),
      ADDED.rivalsWay(theirs.lacks, sizeOf(theirs.way), end),
      ADDED.ways(short, Math.max(theirs.lacks - rival.kings, 0), shared),
    ];
    if (end === PAYOFF_PLAYED) return rows;
    const fromPiles = sizeOf(own.climbs[wanted] & way);
    return rows.concat(
      ADDED.lacks(lacks, own.kings, end),
      ADDED.wayHand(lacks, sizeOf(way) - lacks - fromPiles, node.hand.length),
      ADDED.wayPiles(lacks, fromPiles, own.kings),
    );
  }

  /** @type {(side: Side, way: { wanted: number, way: number }, draws: number) => number} Finer when small. */
  chance(side, { wanted, way }, draws) {
    const chance = chanceToFill(asRanks(side.missing(wanted) & way, wanted), side.kings, draws, this);
    return Math.floor(Math.sqrt(quotientOf(chance * (CHANCES - 1) ** 2, CERTAIN)));
  }

  /** @type {(survey: Survey) => number[]} */
  ofChances({ node, end, payoff, own, rival }) {
    const [fullHand, { wanted, way }] = [this.table.rules.hand, own.nearest];
    const chance =
      end === PAYOFF_PLAYED ? CHANCES : this.chance(own, own.nearest, fullHand - node.hand.length);
    const rows = [
      ADDED.chance(chance, end),
      ADDED.rivalsChance(this.chance(rival, rival.nearest, fullHand), end),
    ];
    if (end === PAYOFF_PLAYED || payoff === KING) return rows;
    // The rival blocks by taking that stack one step further.
    const block = this.chance(rival, { wanted, way: (way << 1) | 1 }, fullHand);
    return rows.concat(
      ADDED.block(block >> 1, chance >> 1, end !== TURN_OVER),
      ADDED.hidden(sizeOf(way & ~own.climbs[wanted]), chance >> 1, end !== TURN_OVER),
    );
  }

  /** @type {(survey: Survey) => number[]} */
  ofOpponents({ node: { wanted }, payoff }) {
    const rows = this.others.map(({ payoff_top: top }, at) =>
      ADDED.othersWay(Number(at === 0), top === KING ? 0 : waitOf(wanted, top), gapTo(payoff, top)),
    );
    for (const pile of this.rivalsPiles) {
      rows.push(
        ADDED.rivalsWait(waitOf(wanted, topOf(pile)), gapTo(cardAt(pile, 1), topOf(pile))),
        ADDED.rivalsTop(gapTo(payoff, topOf(pile)), pile.length),
      );
    }
    return rows;
  }

  /** @type {(ranks: number) => number} Of the unseen cards. */
  shareOf(ranks) {
    let share = 0;
    for (let rank = ACE, rest = ranks; rest; rank++, rest >>= 1) share += (rest & 1) * this.shares[rank];
    return share;
  }

  /** @type {(survey: Survey) => number[]} */
  ofReach({ end, own, rival }) {
    /** @type {(ranks: number) => number} */
    const sixteenths = (ranks) => quotientOf((this.shareOf(ranks) + this.shares[KING]) * 16, CERTAIN);
    return [
      ADDED.reach(sixteenths(own.reach[0]), end),
      ADDED.reachKings(sixteenths(own.reach[own.kings]), end, own.kings),
      ADDED.reachNext(sixteenths(own.reach[own.kings + 1]), end),
      ADDED.rivalsReach(sixteenths(rival.reach[rival.kings]), end),
      ADDED.rivalsReachNext(sixteenths(rival.reach[rival.kings + 1]), end),
    ];
  }

  /** @type {(survey: Survey) => number[]} */
  ofPlayOuts({ node, end, lead }) {
    const own = playOut(node.hand, node.piles, node.wanted);
    const rivals = playOut([], this.rivalsPiles, node.wanted);
    const stuck = own.hand.length - copiesOf(own.hand, KING);
    return [
      ADDED.stuck(stuck, node.hand.length, end),
      ADDED.dug(own.fromPiles, end, stuck),
      ADDED.outs(quotientOf(this.shareOf(asBits(own.wanted)) * 24, CERTAIN), stuck, end),
      ADDED.finished(own.finished, quotientOf(stockAt(this.table, node), 3), Math.sign(lead) + 1),
      ADDED.rivalDug(rivals.fromPiles, end, quotientOf(this.shareOf(asBits(rivals.wanted)) * 20, CERTAIN)),
    ];
  }

  /** @type {(survey: Survey) => number[]} */
  ofCosts({ node: { hand, piles }, end, own }) {
    const ranks = distinct(hand).filter((card) => card !== KING);
    const [costs, kings] = [ranks.map((rank) => own.costOf(rank)), Math.min(own.kings, 2)];
    const rows = ranks.map((rank, at) =>
      ADDED.heldCost(costs[at], copiesOf(hand, rank) - 1, 3 * end + kings),
    );
    rows.push(ADDED.handCost(Math.max(0, ...costs), hand.length, kings));
    for (const pile of piles) {
      const top = topOf(pile);
      if (top !== NO_CARD)
        rows.push(ADDED.topCost(own.costOf(top), pile.length - 1, gapTo(cardAt(pile, 1), top)));
    }
    return rows;
  }

  /** @type {(survey: Survey) => number[]} Where the player has each rank, and how many more there are. */
  ofRanks({ node: { hand, wanted }, payoff, own, rival }) {
    const rows = [];
    for (let rank = ACE; rank <= QUEEN; rank++) {
      const depth = own.depthOf(rank);
      const place = hand.includes(rank) ? DEPTHS + 1 + Number(depth === 0) : depth;
      rows.push(ADDED.rank(gapTo(payoff, rank), place, quotientOf(this.shares[rank] * 26, CERTAIN)));
      if (wanted.includes(rank)) rows.push(ADDED.wanted(this.unseen[rank], place, rival.depthOf(rank)));
    }
    return rows;
  }

  /** @type {(survey: Survey) => number[]} */
  ofStock({ node, lead }) {
    const { rules, me, rival } = this.table;
    const [stock, left] = [stockAt(this.table, node), me.payoff_size - Number(node.paid)];
    return [
      ADDED.stockLead(stock >> 1, clamp(lead, -4, 4) + 4),
      ADDED.stockLeft(stock >> 2, Math.min(left, left + lead) >> 1),
      ADDED.stockDraws(stock, 2 * rules.hand - node.hand.length - rival.hand_size, Math.sign(lead) + 1),
    ];
  }
}
