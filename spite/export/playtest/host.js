/** @file One saved game, kept for the board as the table's server keeps its games. */

import { OutOfDate } from "../../board/errors.js";
import { HUMAN, YOU } from "../../board/words.js";
import { load, save } from "./saved.js";

const { forfeit, legalMoves, makeMove, newGame, resultOf, viewOf } = SpiteLevels;

export const HIDDEN_NAME = "The computer";

/** @param {import("./saved.js").Saved} saved */
export const opponentOf = (saved) => (saved.chosenBy === "page" ? HIDDEN_NAME : saved.level);

const versionOf = ({ revision, moves }) => `${revision} ${moves}`;

export class SavedGameHost {
  #id;
  #think;
  /** The moves that were last replayed, and the game before each and after the last. */
  #moves = [];
  #states = [];

  /** @param {(...query: Parameters<typeof SpiteLevels.plan>) => string[] | Promise<string[]>} think */
  constructor(id, think) {
    [this.#id, this.#think] = [id, think];
  }

  /** @returns {Promise<import("../../board/types.js").Game>} */
  async current() {
    const saved = this.#load();
    const [game, at] = [this.#replay(saved), saved.moves.length];
    const movers = this.#states.slice(0, at).map((state) => state.to_move);
    const lastOfTheirs = movers.findLastIndex((seat) => seat !== HUMAN);
    const turnStart = movers.slice(0, lastOfTheirs + 1).lastIndexOf(HUMAN) + 1;
    const lastTurn = Array.from({ length: lastOfTheirs - turnStart + 2 }, (_, step) => turnStart + step);
    return {
      version: versionOf(saved),
      names: [YOU, opponentOf(saved)],
      rules: game.rules,
      scene: { ...this.#scene(at), to_move: game.to_move },
      last_turn: lastOfTheirs < 0 ? [] : lastTurn.map((step) => this.#scene(step)),
      legal: game.to_move === HUMAN ? legalMoves(game) : [],
      can_take_back: !game.end && movers.at(-1) === HUMAN && !this.#lastMoveShowedACard(),
      can_drop: !game.end && !saved.hasMoved,
      result: resultOf(game),
    };
  }

  async move(shown, move) {
    const saved = this.#load(shown);
    return this.#save({ ...saved, moves: [...saved.moves, move] });
  }

  /** A plan is followed to its end, even after a reload. Planning again would not be the level that was tuned. */
  async reply(shown) {
    const saved = this.#load(shown);
    const game = this.#replay(saved);
    const [move, ...plan] = saved.plan.length
      ? saved.plan
      : await this.#think(saved.level, viewOf(game), saved.seed, game.rules);
    return this.#save({ ...this.#load(shown), moves: [...saved.moves, move], plan });
  }

  async takeBack(shown) {
    const saved = this.#load(shown);
    return this.#save({ ...saved, moves: saved.moves.slice(0, -1) });
  }

  async resign() {
    const saved = this.#load();
    return saved.result ? this.current() : this.#save({ ...saved, resigned: true });
  }

  /** Storage is read before every change, since another tab may have moved. */
  #load(shown) {
    const saved = load(this.#id);
    if (!saved) throw new Error("This game is not saved in this browser.");
    if (shown && shown.version !== versionOf(saved)) throw new OutOfDate();
    return saved;
  }

  #save(saved) {
    const result = resultOf(this.#replay(saved));
    save({ ...saved, result, hasMoved: this.#states.slice(0, -1).some((state) => state.to_move === HUMAN) });
    return this.current();
  }

  /** The game as it stands. Only the moves that differ from the last replay's are made again. */
  #replay({ rulesOf, seed, moves, resigned }) {
    const differs = this.#moves.findIndex((move, at) => move !== moves[at]);
    const same = differs < 0 ? this.#moves.length : differs;
    const states = same ? this.#states.slice(0, same + 1) : [newGame(rulesOf, seed)];
    for (const move of moves.slice(same)) states.push(makeMove(states.at(-1), move));
    [this.#moves, this.#states] = [moves, states];
    return resigned ? forfeit(states.at(-1), HUMAN) : states.at(-1);
  }

  #lastMoveShowedACard() {
    const [before, after] = this.#states.slice(-2).map((state) => state.players[HUMAN].hand.length);
    const source = this.#moves.at(-1)[0];
    return source === "P" || after > before - Number(source === "H");
  }

  /** @returns {import("../../board/types.js").Scene} */
  #scene(at) {
    const { hand, centre, stock_size, set_aside, players } = viewOf(this.#states[at], HUMAN);
    return {
      at,
      played: at ? playedIn(this.#states[at - 1], this.#moves[at - 1]) : null,
      to_move: this.#states[at].to_move,
      centre,
      stock_size,
      set_aside_size: set_aside.length,
      players: players.map((player, seat) => ({ ...player, hand: seat === HUMAN ? hand : null })),
    };
  }
}

/** @returns {import("../../board/types.js").Played} */
function playedIn({ to_move: seat, players }, move) {
  const [{ payoff, discards }, number] = [players[seat], parseInt(move.slice(1))];
  const card = { P: payoff.at(-1), H: number, D: discards[number - 1]?.at(-1) }[move[0]] ?? null;
  return { seat, move, card };
}
