/** @file Cards, piles and sets of ranks. A pile is an array, bottom card first. */

export const NO_CARD = 0;
export const ACE = 1;
export const QUEEN = 12;
export const KING = 13;
export const MAX_PILES = 4;
export const MAX_STACKS = 4;

/** @type {(pile: readonly number[], level: number) => number} The card that many places below the top. */
export const cardAt = (pile, level) => (level < pile.length ? pile[pile.length - 1 - level] : NO_CARD);

/** @type {(pile: readonly number[]) => number} */
export const topOf = (pile) => cardAt(pile, 0);

/** @type {(rank: number) => number} Round the corner, from the queen to the ace. */
export const rankAfter = (rank) => (rank === QUEEN ? ACE : rank + 1);

/** @type {(rank: number) => number} */
export const rankBefore = (rank) => (rank === ACE ? QUEEN : rank - 1);

/** @type {(from: number, to: number) => number} */
export const stepsUp = (from, to) => (to - from + QUEEN) % QUEEN;

/** @type {(cards: readonly number[]) => number[]} */
export const sorted = (cards) => [...cards].sort((a, b) => a - b);

/** @type {(sortedCards: readonly number[]) => number[]} */
export const distinct = (sortedCards) =>
  sortedCards.filter((card, at) => at === 0 || card !== sortedCards[at - 1]);

/** @type {(cards: readonly number[], card: number) => number} */
export const copiesOf = (cards, card) => cards.reduce((count, each) => count + Number(each === card), 0);

/** @type {(cards: readonly number[], card: number) => number[]} With one copy fewer. */
export function without(cards, card) {
  const place = cards.indexOf(card);
  return cards.filter((_, at) => at !== place);
}

/** @type {<T>(items: readonly T[], place: number, item: T) => T[]} */
export const replaced = (items, place, item) => items.map((old, at) => (at === place ? item : old));

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// A set of ranks is a number with a bit for each card.

/** @type {(card: number) => number} */
export const only = (card) => 1 << card;

/** @type {(cards: readonly number[]) => number} */
export const setOf = (cards) => cards.reduce((ranks, card) => ranks | only(card), 0);

/** @type {(ranks: number, card: number) => boolean} */
export const has = (ranks, card) => (ranks & only(card)) !== 0;

/** @type {(ranks: number) => number} */
export function sizeOf(ranks) {
  let size = 0;
  for (let rest = ranks; rest; rest >>= 1) size += rest & 1;
  return size;
}
