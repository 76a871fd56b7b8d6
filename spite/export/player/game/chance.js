/** @file A game's random stream: SplitMix64, as in the Python engine, so that a seed gives the same cards. */

const GOLDEN_STEP = 0x9e3779b97f4a7c15n;

/** @type {(bits: bigint) => bigint} */
const low64 = (bits) => BigInt.asUintN(64, bits);

/** @type {(bits: bigint) => bigint} */
function mix(bits) {
  bits = low64((bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = low64((bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  return bits ^ (bits >> 31n);
}

/** @type {(seed: number) => string} The stream of a seed's first deal. It is text, since JSON has no BigInt. */
export const streamOf = (seed) => String(mix(mix(BigInt(seed) + GOLDEN_STEP)));

/**
 * Shuffle the cards from place `shuffled` on in among those before them, which are in random order already.
 * @type {(game: { chance: string }, cards: number[], shuffled: number) => void}
 */
export function shuffleIn(game, cards, shuffled) {
  let chance = BigInt(game.chance);
  for (let place = shuffled; place < cards.length; place++) {
    chance = low64(chance + GOLDEN_STEP);
    const other = Number(((mix(chance) >> 32n) * BigInt(place + 1)) >> 32n);
    [cards[place], cards[other]] = [cards[other], cards[place]];
  }
  game.chance = String(chance);
}
