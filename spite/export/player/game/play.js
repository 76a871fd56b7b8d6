/** @file What a legal move does. These functions change the game that they are given. */

/** @import { Ending, Game, Move, Player } from "../public.js" */
import { QUEEN, sorted, without } from "../cards.js";
import { shuffleIn } from "./chance.js";
import { takeFromStock } from "./deal.js";

export const NOBODY = -1;

/** @type {(game: Game, seat: number, move: Move) => void} */
export function play(game, seat, move) {
  const mover = game.players[seat];
  if (move === "pass") {
    game.passes = game.played === 0 ? game.passes + 1 : 0;
    return endTurn(game, seat);
  }
  const [source, target] = move.split("-");
  const [card, place] = [takeCard(mover, source), Number(target[1]) - 1];
  if (target[0] === "D") {
    mover.discards[place].push(card);
    game.passes = 0;
    return endTurn(game, seat);
  }
  game.played++;
  if (game.centre[place].push(card) === QUEEN) recycle(game, game.centre[place].splice(0));
  if (mover.payoff.length === 0) finish(game, "payoff");
  else if (mover.hand.length === 0) draw(game, mover);
}

/** @type {(mover: Player, source: string) => number} */
function takeCard(mover, source) {
  const number = Number(source.slice(1));
  if (source[0] !== "H") return (source === "P" ? mover.payoff : mover.discards[number - 1]).splice(-1)[0];
  mover.hand = without(mover.hand, number);
  return number;
}

/** @type {(game: Game, cards: number[]) => void} */
function recycle(game, cards) {
  if (game.rules.recycle === "shuffle") {
    game.stock.push(...cards);
    shuffleIn(game, game.stock, game.stock.length - QUEEN);
  } else if (game.rules.recycle === "bottom") {
    shuffleIn(game, cards, 0);
    game.stock.unshift(...cards);
  } else game.set_aside.push(...cards);
}

/** @type {(game: Game, player: Player) => void} As far as the cards go. With none, the game may end. */
function draw(game, player) {
  const due = game.rules.hand - player.hand.length;
  const cards = takeFromStock(game, due);
  if (cards.length < due) {
    game.stock = game.set_aside.splice(0);
    shuffleIn(game, game.stock, 0);
    cards.push(...takeFromStock(game, due - cards.length));
  }
  if (due > 0 && cards.length === 0 && game.rules.stock_out !== "play_on") finish(game, "stock");
  player.hand = sorted([...player.hand, ...cards]);
}

/** @type {(game: Game, seat: number) => void} */
function endTurn(game, seat) {
  const { rules, players } = game;
  game.turn++;
  game.played = 0;
  if (game.passes >= rules.players)
    finish(game, players.some(({ hand }) => hand.length) ? "blocked" : "stock");
  else if (game.turn >= rules.max_turns) finish(game, "limit");
  else if (rules.refill === "turn_end") draw(game, players[seat]);
  if (game.end) return;
  game.to_move = (seat + 1) % rules.players;
  const next = players[game.to_move];
  if (rules.refill === "turn_start" || next.hand.length === 0) draw(game, next);
}

/** @type {(game: Game, ending: Ending, forfeiter?: number) => void} The fewest pay-off cards win. */
export function finish(game, ending, forfeiter = NOBODY) {
  const left = game.players.map(({ payoff }, seat) => (seat === forfeiter ? Infinity : payoff.length));
  const leader = left.indexOf(Math.min(...left));
  const isTied = left.lastIndexOf(left[leader]) !== leader && ending !== "forfeit";
  const isDrawn = isTied || (ending === "stock" && game.rules.stock_out === "draw");
  game.end = { winner: isDrawn ? NOBODY : leader, ending };
  game.to_move = null;
}
