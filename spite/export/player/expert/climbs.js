/**
 * @file How far a player can take the centre stacks with the cards in sight, and how likely with new ones.
 *
 * A climb follows one stack once round the twelve ranks, and takes each rank from a discard pile if it lies on
 * top by then. Sets here have twelve bits: steps from the rank that the stack wants, or ranks from the ace.
 */

import { ACE, cardAt, KING, NO_CARD, QUEEN, rankAfter, setOf, stepsUp, topOf, without } from "../cards.js";

export const ROUND = 0xfff; // All twelve steps, or ranks.
export const CERTAIN = 1024; // Chances are in parts of this.
export const MOST_KINGS = 3;
const MOST_DRAWS = 7;
const CARDS_SEEN = 7; // Of a pile.
const NEVER = QUEEN; // The step of a card that a climb cannot take.

/** @type {(wanted: number, card: number) => number} */
const stepOf = (wanted, card) => (card === NO_CARD || card === KING ? NEVER : stepsUp(wanted, card));

/** @type {(cards: number[]) => number} Their plain ranks. */
export const asBits = (cards) => (setOf(cards) >> ACE) & ROUND;

/** @type {(ranks: number, wanted: number) => number} */
export const asSteps = (ranks, wanted) => ((ranks | (ranks << QUEEN)) >> (wanted - ACE)) & ROUND;

/** @type {(steps: number, wanted: number) => number} */
export function asRanks(steps, wanted) {
  const bits = steps << (wanted - ACE);
  return (bits | (bits >> QUEEN)) & ROUND;
}

/** @type {(missing: number) => number} The steps that a stack can be brought to want. */
export const upToFirst = (missing) => (missing ^ (missing - 1)) & ROUND;

/** @type {(piles: number[][], wanted: number) => number} The steps supplied. Kings on top are put aside. */
export function climb(piles, wanted) {
  const left = piles.map((pile) => pile.slice(-CARDS_SEEN, topOf(pile) === KING ? -1 : undefined));
  let supplied = 0;
  for (let step = 0; step < QUEEN; step++) {
    const fitting = left.filter((pile) => stepOf(wanted, topOf(pile)) === step);
    if (fitting.length === 0) continue;
    fitting.reduce((best, pile) => (waitUnder(pile) < waitUnder(best) ? pile : best)).pop();
    supplied |= 1 << step;
  }
  return supplied;
}

/** @type {(pile: number[]) => number} How long until the card under the top is needed. An equal one comes last. */
const waitUnder = (pile) => stepOf(topOf(pile), cardAt(pile, 1)) || NEVER + 1;

/** @type {(share: number, draws: number) => number} */
function chanceToMiss(share, draws) {
  let chance = CERTAIN;
  for (let draw = 0; draw < Math.min(draws, MOST_DRAWS); draw++) chance = scaled(chance * (CERTAIN - share));
  return chance;
}

/** @type {(product: number) => number} A product of two chances, as a chance. */
const scaled = (product) => Math.floor(product / CERTAIN);

/**
 * Roughly, the chance that the `missing` ranks are drawn, or made up for by kings.
 * @type {(missing: number, kings: number, draws: number, deck: { shares: number[], neverWild: number }) => number}
 */
export function chanceToFill(missing, kings, draws, { shares, neverWild }) {
  let undrawn = [CERTAIN, ...Array(MOST_KINGS + 1).fill(0)]; // That exactly 0, 1, 2 ... ranks are not drawn.
  for (let rank = ACE, bit = 1; rank <= QUEEN; rank++, bit <<= 1) {
    if (!(missing & bit)) continue;
    const miss = chanceToMiss(shares[rank], draws);
    const madeUp = bit & neverWild ? 0 : miss;
    undrawn = undrawn.map((chance, count, all) =>
      scaled(chance * (CERTAIN - miss) + (count ? all[count - 1] * madeUp : 0)),
    );
  }
  const byDrawnKing = scaled(undrawn[kings + 1] * (CERTAIN - chanceToMiss(shares[KING], draws)));
  return undrawn.slice(0, kings + 1).reduce((sum, chance) => sum + chance, byDrawnKing);
}

/**
 * The end of playing every plain card that fits, the lowest first and the hand's before a pile's.
 * @param {number[]} hand
 * @param {number[][]} piles
 * @param {number[]} stacks The ranks that they want.
 */
export function playOut(hand, piles, stacks) {
  const left = piles.map((pile) => pile.slice(-CARDS_SEEN));
  const end = { hand, wanted: [...stacks], fromPiles: 0, finished: 0 };
  for (;;) {
    const offered = [...end.hand, ...left.map(topOf)];
    const rank = Math.min(...end.wanted.filter((each) => offered.includes(each)));
    if (rank === Infinity) return end;
    if (end.hand.includes(rank)) {
      end.hand = without(end.hand, rank);
    } else {
      left.find((pile) => topOf(pile) === rank)?.pop();
      end.fromPiles++;
    }
    end.wanted[end.wanted.indexOf(rank)] = rankAfter(rank);
    end.finished += Number(rank === QUEEN);
  }
}
