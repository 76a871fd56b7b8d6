/**
 * @file Showing the screen that the address names: #menu, #game/ID, #review/saved/ID or #review/run/NUMBER.
 *
 * @callback Screen Fills `main`, and stops all that it does once `signal` is aborted.
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 * @param {string} [first] The rest of the address.
 * @param {string} [second]
 * @returns {Promise<{rules: import("./types.js").Rules, subtitle: string}>}
 */

import { request } from "./api.js";
import { html, onShortcut } from "./dom.js";
import { lobbyScreen } from "./lobby.js";
import { playScreen } from "./play.js";
import { reviewScreen } from "./review.js";
import { showRules } from "./rules.js";
import { sentence, waiting } from "./words.js";

/** @type {[RegExp, Screen][]} */
const ROUTES = [
  [/^#game\/(\d+)$/, playScreen],
  [/^#review\/(saved|run)\/(\d+)$/, reviewScreen],
  [/^/, lobbyScreen],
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
    if (!location.hash) {
      const { current } = await request("lobby", { signal });
      history.replaceState(null, "", current ? `#game/${current}` : "#menu");
    }
    const [pattern, screen] = ROUTES.find(([each]) => each.test(location.hash));
    document.getElementById("to-menu").hidden = screen === lobbyScreen;
    const shown = await screen(main, signal, ...location.hash.match(pattern).slice(1));
    rules = shown.rules;
    document.querySelector("#subtitle").textContent = shown.subtitle;
  } catch (error) {
    if (signal.aborted) return;
    const retry = html("button", { onclick: route }, "Try again");
    main.replaceChildren(
      html("div.notice", { role: "alert" }, html("p", {}, sentence(error.message)), retry),
    );
  }
}

document.querySelector("#show-rules").addEventListener("click", () => rules && showRules(rules));
onShortcut((event) => event.key === "?" && rules && showRules(rules));
addEventListener("hashchange", route);
route();
