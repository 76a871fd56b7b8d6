/**
 * @file The player's games. Each is one stored text, written whole, so two tabs cannot leave half of one.
 *
 * @typedef {object} Saved
 * @property {number} format
 * @property {string} id
 * @property {string} player
 * @property {string} started
 * @property {"player"|"page"|"daily"} chosenBy Who chose the level.
 * @property {string} level
 * @property {string} rulesOf The level under whose rules it is played.
 * @property {number} seed Of the cards, and of the computer's mistakes.
 * @property {string[]} moves
 * @property {string[]} plan The moves that the computer has chosen and not yet made.
 * @property {boolean} hasMoved Whether the person has.
 * @property {boolean} resigned
 * @property {?import("../player/public.js").Result} result
 * @property {?string} answer Null until the question is answered, and empty if it was skipped.
 * @property {number} revision It rises with every change.
 */

import { keys, read, write } from "./storage.js";

const FORMAT = 1;
const PLAYER_KEY = "spite-playtest/player"; // One for all pages, so that a person counts as one in a fit.
const GAME_KEYS = `spite-playtest/${PAGE.id}/`;
const DAY_MS = 86_400_000;

export const LEVEL_NAMES = PAGE.levels.map(({ name }) => name);
export const MIDDLE_LEVEL = LEVEL_NAMES[Math.floor((LEVEL_NAMES.length - 1) / 2)];

/** It has at most ten digits, which a spreadsheet keeps. */
const randomNumber = () => Math.floor(Math.random() * 2 ** 32);
const randomId = (letter) => letter + randomNumber().toString(16) + randomNumber().toString(16);

export function playerId() {
  write(PLAYER_KEY, read(PLAYER_KEY) ?? randomId("p")); // Even if it is there, to learn whether saving works.
  return read(PLAYER_KEY);
}

/** @returns {?Saved} Null if there is none that can be read. */
export function load(id) {
  try {
    const saved = JSON.parse(read(GAME_KEYS + id));
    return saved.format === FORMAT && LEVEL_NAMES.includes(saved.level) && saved.moves.length >= 0
      ? saved
      : null;
  } catch {
    return null;
  }
}

/** @param {Saved} saved */
export function save(saved) {
  write(GAME_KEYS + saved.id, JSON.stringify({ ...saved, revision: saved.revision + 1 }));
}

export const forget = (id) => write(GAME_KEYS + id, null);

/** @returns {Saved[]} Oldest first. */
export const savedGames = () =>
  keys()
    .flatMap((key) => (key.startsWith(GAME_KEYS) && load(key.slice(GAME_KEYS.length))) || [])
    .sort((first, second) => first.started.localeCompare(second.started));

/** @returns {string} The id of a new game. */
function start({ chosenBy, level, rulesOf = level, id = randomId("g"), seed = randomNumber() }) {
  const who = { id, player: playerId(), started: new Date().toISOString(), chosenBy, level, rulesOf };
  const course = { moves: [], plan: [], hasMoved: false, resigned: false, result: null, answer: null };
  save({ format: FORMAT, ...who, seed, ...course, revision: 0 });
  return id;
}

export const startChosen = (level) => start({ chosenBy: "player", level });

/** Every level then has the same rules, since the size of its own piles would give it away. */
export const startHidden = () =>
  start({ chosenBy: "page", level: LEVEL_NAMES[randomNumber() % LEVEL_NAMES.length], rulesOf: MIDDLE_LEVEL });

/** Days are those of UTC. There is one try, since a second would know the cards. */
export function dailyDeal() {
  const day = Math.floor(Date.now() / DAY_MS);
  const [id, seed] = [`d${PAGE.id}-${day}`, (PAGE.id + day) % 2 ** 32];
  return {
    date: new Date(day * DAY_MS).toISOString().split("T")[0],
    saved: load(id),
    start: () => (load(id) ? id : start({ chosenBy: "daily", level: MIDDLE_LEVEL, id, seed })),
  };
}
