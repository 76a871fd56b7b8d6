/** @file The bot's side of the protocol: a level, played one move at a time. */

/** @import { Level, Move, Rules } from "./public.js" */
/** @import { CheckedView } from "./types.js" */
import { QUEEN, topOf, without } from "./cards.js";
import { checkedRules, checkedSeed, checkedView, fieldsOf, InputError, wholeNumber } from "./checks.js";
import { search } from "./search.js";

const PROTOCOL = 1;

/** @type {(view: CheckedView, rules: Rules, move: Move) => void} A card from the hand or a pile goes to the centre. */
function playInView(view, rules, move) {
  const [source, target] = move.split("-");
  const [me, number] = [view.players[view.seat], Number(source.slice(1))];
  const stack = view.centre[Number(target.slice(1)) - 1];
  view.passes = 0;
  if (source.startsWith("H")) {
    stack.push(number);
    view.hand = without(view.hand, number);
    me.hand_size--;
  } else {
    stack.push(topOf(me.discards[number - 1]));
    me.discards[number - 1].pop();
  }
  if (stack.length < QUEEN) return;
  if (rules.recycle === "when_empty") view.set_aside.push(...stack);
  else view.stock_size += QUEEN;
  stack.length = 0;
}

/** @type {(line: string) => Record<string, unknown>} */
function messageIn(line) {
  try {
    return fieldsOf("a message", JSON.parse(line));
  } catch (error) {
    throw error instanceof SyntaxError ? new InputError(`not valid JSON: ${error.message}`) : error;
  }
}

export class Bot {
  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    this.rules = level.rules;
    this.seed = 0;
    /** @type {Move[]} What is left of the plan. */
    this.moves = [];
    /** The view, as JSON, in which the plan goes on. */
    this.predicted = "";
  }

  /** @type {(line: string) => string | null} The line that answers a message, if any does. */
  answer(line) {
    const message = messageIn(line);
    if (message.type === "start") this.start(message);
    return message.type === "move" ? JSON.stringify({ move: this.move(message.view) }) : null;
  }

  /** @type {(message: Record<string, unknown>) => void} */
  start({ protocol = PROTOCOL, rules = {}, seed = 0 }) {
    if (wholeNumber("protocol", protocol, 1, Number.MAX_SAFE_INTEGER) > PROTOCOL) {
      throw new InputError(`protocol ${protocol} is newer than this module speaks (${PROTOCOL})`);
    }
    const known = Object.entries(fieldsOf("rules", rules)).filter(([name]) =>
      Object.hasOwn(this.level.rules, name),
    );
    this.rules = checkedRules(this.level.rules, Object.fromEntries(known));
    this.seed = checkedSeed(seed);
    this.predicted = "";
  }

  /** @type {(given: unknown) => Move} A plan is followed for as long as each view is the predicted one. */
  move(given) {
    const view = checkedView(given, this.rules);
    const goesOn = JSON.stringify(view) === this.predicted;
    const [move, ...rest] = goesOn ? this.moves : search(view, this.rules, this.level.settings, this.seed);
    this.moves = rest;
    this.predicted = "";
    // Only the last move of a plan can reveal a card.
    if (rest.length > 0) {
      playInView(view, this.rules, move);
      this.predicted = JSON.stringify(view);
    }
    return move;
  }
}
