/** @file Showing the game that the address names, or else the menu. */

import { html, onShortcut } from "../../board/dom.js";
import { Play } from "../../board/play.js";
import { showResult } from "../../board/result.js";
import { showRules } from "../../board/rules.js";
import { whatNext } from "./ending.js";
import { SavedGameHost } from "./host.js";
import { menu, titleOf } from "./menu.js";
import { MIDDLE_LEVEL, forget, load, playerId } from "./saved.js";
import { onWrite } from "./storage.js";
import { think } from "./thinker.js";

const main = document.querySelector("main");
let visit = new AbortController();
let rules = SpiteLevels.levels[MIDDLE_LEVEL].rules;

async function showGame(id, signal) {
  const host = Object.assign(new SavedGameHost(id, think), {
    showResult: (game) => showResult(game, whatNext(id)),
    drop: async () => {
      if (!load(id)?.hasMoved) forget(id); // It may have been played in another tab.
      location.replace("#menu");
    },
  });
  const game = await host.current();
  new Play(main, game, host, signal);
  rules = SpiteLevels.levels[load(id).rulesOf].rules;
  return `${titleOf(load(id))} · piles of ${rules.payoff}`;
}

function showMenu(signal) {
  const draw = () => main.replaceChildren(menu());
  addEventListener("storage", draw, { signal }); // Another tab has played.
  draw();
  return "";
}

async function route() {
  visit.abort();
  visit = new AbortController();
  document.querySelector("dialog")?.remove();
  const id = location.hash.match(/^#game\/([\w-]+)$/)?.[1];
  // The address of a game may be passed on to a friend, who does not have that game.
  const isGame = Boolean(id && load(id));
  document.getElementById("to-menu").hidden = !isGame;
  try {
    const subtitle = isGame ? await showGame(id, visit.signal) : showMenu(visit.signal);
    document.getElementById("subtitle").textContent = subtitle;
  } catch (error) {
    main.replaceChildren(html("p.notice", { role: "alert" }, `This game cannot go on: ${error.message}`));
  }
  scrollTo(0, 0);
}

onWrite((isSaved) => (document.getElementById("unsaved").hidden = isSaved));
playerId();
document.getElementById("show-rules").addEventListener("click", () => showRules(rules));
onShortcut((event) => event.key === "?" && showRules(rules));
addEventListener("hashchange", route);
route();
