/** @file What a level fails to see in one decision. It depends on the seed and the view alone. */

/** @import { Settings } from "./public.js" */
/** @import { Handicaps, Table } from "./types.js" */
import { topOf } from "./cards.js";
import { allPiles, cardsToDraw } from "./table.js";

export const PER_MILLE = 1000;
const LOW_STOCK = 20;
const WORD = 2 ** 32;
const STEP = 0x9e3779b9;

/** @type {(word: number) => number} MurmurHash3's 32-bit finalizer. */
function scramble(word) {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}

/** @type {(number: number) => number[]} The low and the high word. */
const wordsOf = (number) => [number % WORD, Math.floor(number / WORD)];

/** @type {(bytes: number[]) => number} The first byte is the highest. */
const wordOf = (bytes) => bytes.reduce((word, byte) => word * 256 + byte, 0);

/** @type {(hand: number[]) => number[]} Two words with a count of four bits for each card. */
function handWords(hand) {
  const words = [0, 0];
  for (const card of hand) words[Math.floor(card / 8)] += 16 ** (card % 8);
  return words;
}

/** @type {(table: Table, seed: number) => (limit: number) => number} Each call gives a number below `limit`. */
function randomStream({ view, me, rival }, seed) {
  const words = [
    ...wordsOf(seed),
    ...handWords(view.hand),
    wordOf(view.centre.map((stack) => stack.length)),
    wordOf(allPiles(me).map((cards) => (cards.length % 16) * 16 + topOf(cards))),
    wordOf([view.stock_size, me.payoff_size, rival.payoff_size]),
  ];
  let state = words.reduce((sum, word) => scramble((sum + STEP + word) % WORD), 0);
  return (limit) => {
    state = (state + STEP) % WORD;
    return Math.floor((scramble(state) * limit) / WORD);
  };
}

/** @type {(table: Table, settings: Settings, seed: number) => Handicaps} */
export function drawHandicaps(table, settings, seed) {
  const randomBelow = randomStream(table, seed);
  const sight = Math.floor((settings.sight + randomBelow(PER_MILLE)) / PER_MILLE);
  return {
    horizon: settings.sight ? Math.max(sight, 1) : Infinity,
    proves: randomBelow(PER_MILLE) >= settings.lapse,
    overlooked: allPiles(table.me).map(() => randomBelow(PER_MILLE) < settings.overlook),
    haste: settings.haste + (settings.urgency ?? 0) * Math.max(LOW_STOCK - cardsToDraw(table), 0),
    noise: () => (settings.noise ? randomBelow(settings.noise) : 0),
  };
}
