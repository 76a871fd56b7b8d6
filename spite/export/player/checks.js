/** @file Checking what the caller hands in, and naming what is wrong with it. */

/** @import { Rules } from "./public.js" */
/** @import { CheckedView, Seat } from "./types.js" */
import { ACE, copiesOf, KING, MAX_PILES, MAX_STACKS, QUEEN, sorted } from "./cards.js";
import { limitsDiscards } from "./legal.js";

const MAX_DECK = 255;
const MAX_SHOWN = 60;
export const RECYCLES = ["shuffle", "bottom", "when_empty"];
export const STOCK_OUTS = ["fewest", "draw", "play_on"];

export class InputError extends Error {
  name = "InputError";
}

/** @type {(value: unknown) => string} A value as an error message quotes it. */
export function shown(value) {
  if (typeof value === "number") return String(value);
  try {
    return (JSON.stringify(value) ?? typeof value).slice(0, MAX_SHOWN);
  } catch {
    return `a ${typeof value} that is not JSON`;
  }
}

/** @type {(name: string, expected: string, value: unknown) => InputError} */
function mustBe(name, expected, value) {
  return new InputError(
    value === undefined ? `${name} is missing` : `${name} must be ${expected}, not ${shown(value)}`,
  );
}

/** @type {(name: string, value: unknown, low: number, high: number) => number} */
export function wholeNumber(name, value, low, high) {
  if (typeof value === "number" && Number.isInteger(value) && low <= value && value <= high) return value;
  throw mustBe(name, `a whole number from ${low} to ${high}`, value);
}

/** @type {(name: string, value: unknown) => number} */
export function checkedShare(name, value) {
  if (typeof value === "number" && 0 <= value && value <= 1) return value;
  throw mustBe(name, "a number from 0 to 1", value);
}

/** @type {(name: string, value: unknown) => Record<string, unknown>} */
export function fieldsOf(name, value) {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw mustBe(name, "an object", value);
  return /** @type {Record<string, unknown>} */ (value);
}

/** @type {(name: string, value: unknown, choices: readonly unknown[]) => void} */
export function checkChoice(name, value, choices) {
  if (!choices.includes(value)) throw mustBe(name, choices.map(shown).join(" or "), value);
}

/** @type {(name: string, value: unknown, length: number) => unknown[]} */
function listOf(name, value, length) {
  if (Array.isArray(value) && value.length === length) return Array.from(value);
  throw mustBe(name, `a list of ${length} under these rules`, value);
}

/** @type {(name: string, value: unknown, most?: number) => number[]} */
function cardsOf(name, value, most = MAX_DECK) {
  if (!Array.isArray(value)) throw mustBe(name, "a list of cards", value);
  if (value.length > most) {
    throw new InputError(`${name} holds ${value.length} cards, and these rules allow at most ${most}`);
  }
  return Array.from(value, (card, at) => wholeNumber(`${name}[${at}]`, card, ACE, KING));
}

/** @type {(seed: unknown) => number} */
export const checkedSeed = (seed) => wholeNumber("seed", seed, 0, Number.MAX_SAFE_INTEGER);

/** @type {(rules: Rules) => number} */
export const deckSize = (rules) => QUEEN * rules.copies + rules.wilds;

/** @type {(base: Rules, changes: unknown) => Rules} Only the rules that bear on a plan are checked. */
export function checkedRules(base, changes) {
  const rules = { ...base };
  for (const [name, value] of Object.entries(fieldsOf("rules", changes))) {
    if (!Object.hasOwn(base, name)) {
      throw new InputError(`unknown rule ${shown(name)}; the rules are ${Object.keys(base).join(", ")}`);
    }
    if (value !== undefined) Object.assign(rules, { [name]: value });
  }
  wholeNumber("rules.players", rules.players, 2, 6);
  wholeNumber("rules.copies", rules.copies, 1, Math.floor(MAX_DECK / QUEEN));
  wholeNumber("rules.wilds", rules.wilds, 0, MAX_DECK - QUEEN * rules.copies);
  wholeNumber("rules.hand", rules.hand, 1, 15);
  wholeNumber("rules.discard_piles", rules.discard_piles, 1, MAX_PILES);
  wholeNumber("rules.centre_stacks", rules.centre_stacks, 1, MAX_STACKS);
  checkChoice("rules.wild_starts", rules.wild_starts, [true, false]);
  checkChoice("rules.recycle", rules.recycle, RECYCLES);
  checkChoice("rules.stock_out", rules.stock_out, STOCK_OUTS);
  checkChoice("rules.refill", rules.refill, ["turn_start", "turn_end", "when_empty"]);
  checkChoice("rules.discard_on", rules.discard_on, ["any", "descending"]);
  checkChoice("rules.wild_discards", rules.wild_discards, [true, false]);
  checkChoice("rules.must_play", rules.must_play, ["none", "aces"]);
  return rules;
}

/** @type {(value: unknown, rules: Rules) => CheckedView} A copy, with a sorted hand and no unknown fields. */
export function checkedView(value, rules) {
  const fields = fieldsOf("view", value);
  const view = {
    seat: wholeNumber("view.seat", fields.seat, 0, rules.players - 1),
    hand: sorted(cardsOf("view.hand", fields.hand, rules.hand)),
    centre: listOf("view.centre", fields.centre, rules.centre_stacks).map((stack, at) =>
      checkedStack(`view.centre[${at}]`, stack, rules),
    ),
    stock_size: wholeNumber("view.stock_size", fields.stock_size, 0, deckSize(rules)),
    set_aside: cardsOf(
      "view.set_aside",
      fields.set_aside ?? [],
      rules.recycle === "when_empty" ? MAX_DECK : 0,
    ),
    passes: limitsDiscards(rules) ? wholeNumber("view.passes", fields.passes ?? 0, 0, rules.players - 1) : 0,
    players: listOf("view.players", fields.players, rules.players).map((player, at) =>
      checkedPlayer(`view.players[${at}]`, player, rules),
    ),
  };
  checkHand(view, rules);
  checkDeck(view, rules);
  return view;
}

/** @type {(name: string, value: unknown, rules: Rules) => number[]} */
function checkedStack(name, value, rules) {
  const cards = cardsOf(name, value, QUEEN - 1);
  const wrong = cards.findIndex((card, below) => card !== below + 1 && card !== KING);
  if (wrong >= 0)
    throw new InputError(`${name} has a ${cards[wrong]} where a ${wrong + 1} or a king belongs`);
  if (cards[0] === KING && !rules.wild_starts) {
    throw new InputError(`${name} starts with a king, but wild_starts is false`);
  }
  return cards;
}

/** @type {(name: string, value: unknown, rules: Rules) => Seat} */
function checkedPlayer(name, value, rules) {
  const fields = fieldsOf(name, value);
  if (fields.payoff_size === 0) throw new InputError(`${name}.payoff_size is 0, so the game is over`);
  return {
    hand_size: wholeNumber(`${name}.hand_size`, fields.hand_size, 0, rules.hand),
    // Not limited by `rules.payoff`: a level can play on piles of any size.
    payoff_size: wholeNumber(`${name}.payoff_size`, fields.payoff_size, 1, deckSize(rules)),
    payoff_top: wholeNumber(`${name}.payoff_top`, fields.payoff_top, ACE, KING),
    discards: listOf(`${name}.discards`, fields.discards, rules.discard_piles).map((pile, at) =>
      cardsOf(`${name}.discards[${at}]`, pile),
    ),
  };
}

/** @type {(view: CheckedView, rules: Rules) => void} */
function checkHand({ seat, hand, players, stock_size, set_aside }, rules) {
  if (hand.length !== players[seat].hand_size) {
    throw new InputError(
      `view.hand holds ${hand.length} cards, but that seat's hand_size is ${players[seat].hand_size}`,
    );
  }
  if (hand.length === 0 && (stock_size + set_aside.length > 0 || rules.stock_out !== "play_on")) {
    throw new InputError("view.hand is empty, but the player to move must already have drawn");
  }
}

/** @type {(view: CheckedView) => number[]} */
function cardsInSight(view) {
  const piles = view.players.flatMap((player) => [[player.payoff_top], ...player.discards]);
  return view.hand.concat(view.set_aside, ...view.centre, ...piles);
}

/** @type {(view: CheckedView, rules: Rules) => number[]} By card, the copies that the view does not show. */
export function unseenCounts(view, rules) {
  const seen = cardsInSight(view);
  return Array.from({ length: KING + 1 }, (_, card) =>
    card < ACE ? 0 : (card === KING ? rules.wilds : rules.copies) - copiesOf(seen, card),
  );
}

/** @type {(view: CheckedView, rules: Rules) => void} */
function checkDeck(view, rules) {
  let total = view.stock_size + view.set_aside.length + view.centre.flat().length;
  for (const player of view.players)
    total += player.hand_size + player.payoff_size + player.discards.flat().length;
  if (total !== deckSize(rules)) {
    throw new InputError(
      `the view accounts for ${total} cards, but the deck of these rules has ${deckSize(rules)}`,
    );
  }
  unseenCounts(view, rules).forEach((unseen, card) => {
    if (unseen < 0) throw new InputError(`the view shows ${-unseen} more of rank ${card} than the deck has`);
  });
}
