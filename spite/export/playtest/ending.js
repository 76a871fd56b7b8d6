/** @file What the page asks and offers when a game is over. */

import { html } from "../../board/dom.js";
import { agentTitle } from "../../board/words.js";
import { openGame } from "./menu.js";
import { ANSWERS } from "./results.js";
import { load, save, startChosen, startHidden } from "./saved.js";
import { saveResults } from "./sharing.js";

export function whatNext(id) {
  const { chosenBy, level } = load(id);
  const again = { player: () => openGame(startChosen(level)), page: () => openGame(startHidden()) }[chosenBy];
  return [
    question(id),
    html(
      "div.actions",
      {},
      again && html("button.primary", { onclick: again }, "Play again"),
      html("button", { onclick: () => saveResults() }, "Save my results"),
      html(again ? "a.button" : "a.button.primary", { href: "#menu" }, "Menu"),
    ),
  ];
}

/** A hidden level is named once the question is answered or skipped, and the answer then stands. */
function question(id) {
  const { chosenBy, level } = load(id);
  const isHidden = chosenBy === "page";
  const text = html("p", { role: "status" });
  const buttons = Object.entries(isHidden ? { ...ANSWERS, "": "Skip" } : ANSWERS).map(([value, label]) =>
    html("button", { value, onclick: () => keep(value) }, label),
  );
  const row = html("div.actions", {}, buttons);

  function keep(answer) {
    save({ ...load(id), answer });
    show(answer);
    if (row.hidden) row.closest("dialog").querySelector(".primary").focus();
  }

  function show(answer) {
    for (const button of buttons) button.ariaPressed = String(button.value === answer);
    row.hidden = isHidden && answer !== null;
    const thanks = answer ? "Thank you. " : "";
    if (row.hidden) text.replaceChildren(thanks, "You played ", html("b", {}, agentTitle(level)), ".");
    else text.textContent = thanks || "How was this opponent? (optional)";
  }

  show(load(id).answer);
  return html("div.question", {}, text, row);
}
