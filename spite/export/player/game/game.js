/** @file The rules as a game calls them. No function changes its arguments. */

/** @import { Forfeit, Game, LegalMoves, MakeMove, NewGame, ResultOf, Rules, ViewOf } from "../public.js" */
/** @import { CheckedView } from "../types.js" */
import { distinct, KING, topOf } from "../cards.js";
import {
  checkChoice,
  checkedRules,
  checkedSeed,
  deckSize,
  InputError,
  shown,
  wholeNumber,
} from "../checks.js";
import { limitsDiscards, mayLieOn, owesAce, ranksFor } from "../legal.js";
import { levelNamed } from "../levels.js";
import { rootOf, tableOf } from "../table.js";
import { deal, packCopies } from "./deal.js";
import { finish, play } from "./play.js";

const MAX_TURNS = 1_000_000;
const MAX_POINTS = 1000;
const SCORINGS = { classic: [5, 100, 10], skipbo: [0, 25, 5] };

/** @type {(piles: number[][]) => number[][]} */
const copiedPiles = (piles) => piles.map((cards) => [...cards]);

/** @type {(game: Game) => Game} */
const copyOf = (game) => ({
  ...game,
  centre: copiedPiles(game.centre),
  stock: [...game.stock],
  set_aside: [...game.set_aside],
  players: game.players.map(({ hand, payoff, discards }) => ({
    hand: [...hand],
    payoff: [...payoff],
    discards: copiedPiles(discards),
  })),
});

/** @type {NewGame} */
export const newGame = (level, seed, changes = {}) => {
  const rules = checkedRules(levelNamed(level).rules, changes);
  checkWholeGame(rules);
  return deal(rules, checkedSeed(seed));
};

/** @type {(rules: Rules) => void} The rules that bear on no plan. */
function checkWholeGame(rules) {
  checkChoice("rules.first", rules.first, ["high_card", "seat_0"]);
  checkChoice("rules.payoff_pack", rules.payoff_pack, [true, false]);
  wholeNumber("rules.max_turns", rules.max_turns, 1, MAX_TURNS);
  if (Array.isArray(rules.scoring) && rules.scoring.length === 3) {
    for (const points of rules.scoring) wholeNumber("each of rules.scoring", points, 0, MAX_POINTS);
  } else checkChoice("rules.scoring, unless it is three numbers,", rules.scoring, Object.keys(SCORINGS));
  const inPacks = packCopies(rules);
  if (Math.min(rules.copies, rules.wilds) < inPacks) {
    throw new InputError(`with rules.payoff_pack, rules.copies and rules.wilds must be at least ${inPacks}`);
  }
  const forPiles = Math.min(deckSize(rules) - rules.players * rules.hand, KING * inPacks || Infinity);
  if (forPiles < rules.players) throw new InputError("the deck is too small for so many hands");
  wholeNumber("rules.payoff, to fit the deck,", rules.payoff, 1, Math.floor(forPiles / rules.players));
}

/** @type {(game: Game) => number} */
function moverOf(game) {
  if (game.to_move === null) throw new InputError("the game is over");
  return game.to_move;
}

/** @type {ViewOf} */
export const viewOf = (game, seat = moverOf(game)) => ({
  seat: wholeNumber("seat", seat, 0, game.rules.players - 1),
  hand: [...game.players[seat].hand],
  centre: copiedPiles(game.centre),
  stock_size: game.stock.length,
  set_aside: [...game.set_aside],
  players: game.players.map(({ hand, payoff, discards }) => ({
    hand_size: hand.length,
    payoff_size: payoff.length,
    payoff_top: topOf(payoff) || null,
    discards: copiedPiles(discards),
  })),
  ...(limitsDiscards(game.rules) && { passes: game.played ? 0 : game.passes }),
});

/** @type {LegalMoves} */
export const legalMoves = (game) => {
  if (game.end) return [];
  const table = tableOf(/** @type {CheckedView} */ (viewOf(game)), game.rules);
  const { view, rules, me } = table;
  const root = rootOf(table);
  const mayEnd = !owesAce(table, root);
  /** @type {(source: string, card: number) => string[]} */
  const plays = (source, card) =>
    view.centre.flatMap((stack, at) =>
      ranksFor(rules, root, card).includes(stack.length + 1) ? `${source}-C${at + 1}` : [],
    );
  /** @type {(card: number) => string[]} */
  const discards = (card) =>
    me.discards.flatMap((pile, at) =>
      mayEnd && mayLieOn(rules, card, topOf(pile)) ? `H${card}-D${at + 1}` : [],
    );
  return [
    ...plays("P", me.payoff_top),
    ...distinct(view.hand).flatMap((card) => [...plays(`H${card}`, card), ...discards(card)]),
    ...me.discards.flatMap((pile, at) => plays(`D${at + 1}`, topOf(pile))),
    ...(mayEnd && view.hand.flatMap(discards).length === 0 ? ["pass"] : []),
  ];
};

/** @type {MakeMove} */
export const makeMove = (game, move) => {
  const [seat, legal] = [moverOf(game), legalMoves(game)];
  if (!legal.includes(move)) {
    throw new InputError(`${shown(move)} is illegal; the legal moves are ${legal.join(", ")}`);
  }
  const next = copyOf(game);
  play(next, seat, move);
  return next;
};

/** @type {Forfeit} */
export const forfeit = (game, seat) => {
  moverOf(game); // A game that is over cannot be given up.
  const next = copyOf(game);
  finish(next, "forfeit", wholeNumber("seat", seat, 0, game.rules.players - 1));
  return next;
};

/** @type {ResultOf} */
export const resultOf = ({ rules, players, end, turn, played }) => {
  if (!end) return null;
  const [perCard, perWin, perCardLeft] =
    typeof rules.scoring === "string" ? SCORINGS[rules.scoring] : rules.scoring;
  const left = players.map(({ payoff }) => payoff.length);
  const allLeft = left.reduce((sum, cards) => sum + cards);
  const scores = left.map(
    (own, seat) =>
      perCard * (rules.payoff - own) + (seat === end.winner ? perWin + perCardLeft * (allLeft - own) : 0),
  );
  return { ...end, scores, left, turns: turn + Number(played > 0 || end.ending === "forfeit") };
};
