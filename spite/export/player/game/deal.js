/** @file Shuffling, dealing and deciding who starts. */

/** @import { Game, Rules } from "../public.js" */
import { ACE, KING, QUEEN, sorted, topOf } from "../cards.js";
import { shuffleIn, streamOf } from "./chance.js";

const PACK_COPIES = 4;

/** @type {(rules: Rules) => number} The copies of each rank, kings too, in the pay-off piles' own packs. */
export const packCopies = (rules) => (rules.payoff_pack ? PACK_COPIES * Math.ceil(rules.players / 2) : 0);

/** @type {(game: Game, count: number) => number[]} Up to so many cards, in the order in which they come. */
export const takeFromStock = ({ stock }, count) => stock.splice(Math.max(stock.length - count, 0)).reverse();

/** @type {(count: number) => number[][]} */
const emptyPiles = (count) => Array.from({ length: count }, () => []);

/** @type {(rules: Rules, seed: number) => Game} */
export function deal(rules, seed) {
  /** @type {Game} */
  const game = {
    rules,
    to_move: 0,
    centre: emptyPiles(rules.centre_stacks),
    stock: [],
    set_aside: [],
    players: Array.from({ length: rules.players }, () => ({
      hand: [],
      payoff: [],
      discards: emptyPiles(rules.discard_piles),
    })),
    turn: 0,
    passes: 0,
    played: 0,
    chance: streamOf(seed),
    end: null,
  };
  const inPacks = packCopies(rules);
  if (inPacks) {
    addToStock(game, inPacks, inPacks);
    for (const player of game.players) player.payoff = takeFromStock(game, rules.payoff);
  }
  addToStock(game, rules.copies - inPacks, rules.wilds - inPacks);
  for (const player of game.players) {
    if (!inPacks) player.payoff = takeFromStock(game, rules.payoff);
    player.hand = sorted(takeFromStock(game, rules.hand));
  }
  if (rules.first === "high_card") game.to_move = highestCard(game);
  return game;
}

/** @type {(game: Game, copies: number, wilds: number) => void} */
function addToStock(game, copies, wilds) {
  const [before, plain] = [game.stock.length, QUEEN * copies];
  for (let at = 0; at < plain + wilds; at++) game.stock.push(at < plain ? ACE + (at % QUEEN) : KING);
  shuffleIn(game, game.stock, Math.max(before, 1));
}

/** @type {(game: Game) => number} The seat with the highest pay-off card. Those who tie shuffle their piles. */
function highestCard(game) {
  const piles = game.players.map((player) => player.payoff);
  for (;;) {
    const highest = Math.max(...piles.map(topOf));
    const tied = piles.filter((pile) => topOf(pile) === highest);
    if (tied.length === 1 || tied.flat().every((card) => card === highest)) return piles.indexOf(tied[0]);
    for (const pile of tied) shuffleIn(game, pile, 1);
  }
}
