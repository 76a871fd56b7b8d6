/**
 * @file Showing the screen that the address names: a game, a review, a player's page, or else the menu.
 *
 * @callback Screen Fills `main`, and stops all that it does once `signal` is aborted.
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 * @param {string} [first] The parts of the address.
 * @param {string} [second]
 * @param {string} [third]
 * @param {string} [fourth]
 * @returns {Promise<{rules?: import("../../../board/types.js").Rules, subtitle: string}>}
 */

import { html, onShortcut } from "../../../board/dom.js";
import { showRules } from "../../../board/rules.js";
import { sentence, waiting } from "../../../board/words.js";
import { lobbyScreen } from "./lobby.js";
import { playScreen } from "./play.js";
import { progressScreen } from "./progress.js";
import { reviewScreen } from "./review.js";

/** @type {[RegExp, Screen][]} */
const ROUTES = [
  [/^#game\/(\d+)$/, playScreen],
  [/^#review\/(saved|run)\/(\d+)(?:\/(\d+))?(?:\/seat(\d))?$/, reviewScreen],
  [/^#player\/(.+)$/, progressScreen],
  [/^/, lobbyScreen],
];

/** @type {[string, string][]} */
const KEYS = [
  ["Hint", "h"],
  ["In a review: next and previous mistake, the better turn", "npb"],
];

const main = document.querySelector("main");
let visit = new AbortController();
let rules = null;

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  document.querySelector("dialog")?.remove();
  main.replaceChildren(html("p.notice.slow", {}, waiting("The table", "preparing")));
  try {
    const [pattern, screen] = ROUTES.find(([each]) => each.test(location.hash));
    document.getElementById("to-menu").hidden = screen === lobbyScreen;
    const shown = await screen(main, signal, ...location.hash.match(pattern).slice(1));
    rules = shown.rules ?? rules;
    document.getElementById("show-rules").hidden = !rules;
    scrollTo(0, 0);
    document.querySelector("#subtitle").textContent = shown.subtitle;
  } catch (error) {
    if (signal.aborted) return;
    const retry = html("button", { onclick: route }, "Try again");
    main.replaceChildren(
      html("div.notice", { role: "alert" }, html("p", {}, sentence(error.message)), retry),
    );
  }
}

document.querySelector("#show-rules").addEventListener("click", () => rules && showRules(rules, KEYS));
onShortcut((event) => event.key === "?" && rules && showRules(rules, KEYS));
addEventListener("hashchange", route);
route();
