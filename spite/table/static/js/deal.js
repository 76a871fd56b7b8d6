/** @file Asking for a new game, and going to it. */

import { sentence } from "../../../board/words.js";
import { request } from "./api.js";

/**
 * A function that deals a game. It ignores calls while one is on its way, so a double click deals only one.
 * @param {HTMLElement} problem Where to say what went wrong.
 * @param {AbortSignal} signal
 * @returns {(path: "games"|"daily", body: object) => Promise<void>}
 */
export function dealer(problem, signal) {
  let isDealing = false;
  return async (path, body) => {
    if (isDealing) return;
    isDealing = true;
    try {
      location.hash = `game/${(await request(path, { body, signal })).id}`;
    } catch (error) {
      isDealing = false;
      problem.textContent = sentence(error.message);
    }
  };
}
