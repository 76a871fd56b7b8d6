/** @file Stepping through a finished game, with what the strongest agent would have played. */

import { request } from "./api.js";
import { Board } from "./board.js";
import { html, onShortcut, pause } from "./dom.js";
import { agentTitle, endingText, moveText, planText, sentence, waiting } from "./words.js";

const SETTLE_MS = 150; // Nobody wants advice on the moves that they skip past.

/** @type {import("./main.js").Screen} */
export async function reviewScreen(main, signal, shelf, id) {
  const path = `review/${shelf}/${id}`;
  const game = await request(path, { signal });
  new Review(main, game, path, signal);
  return { rules: game.rules, subtitle: `Review of ${shelf === "run" ? "tournament " : ""}game ${id}` };
}

class Review {
  /** @type {import("./types.js").Game} */
  #game;
  #path;
  #signal;
  #names;
  #board;
  #adviceWanted = new AbortController();
  #played = html("p.message.played");
  #advice = html("p.message", { "data-tone": "advice" });
  #counter = html("span.counter");
  #slider;

  constructor(main, game, path, signal) {
    [this.#game, this.#path, this.#signal] = [game, path, signal];
    const isSelfPlay = new Set(game.names).size < game.names.length;
    this.#names = game.names.map((name, seat) => agentTitle(name) + (isSelfPlay ? ` (seat ${seat})` : ""));
    const last = game.scenes.length - 1;
    const oninput = () => this.#go(this.#slider.valueAsNumber);
    this.#slider = html("input", {
      type: "range",
      min: 0,
      max: last,
      value: 0,
      "aria-label": "Move",
      oninput,
    });
    const button = (label, symbol, by) =>
      html("button", { "aria-label": label, onclick: () => this.#step(by) }, symbol);
    const panel = html(
      "div.panel.reviewing",
      {},
      html("div.status", { role: "status" }, this.#played, this.#advice),
      html(
        "div.actions",
        {},
        button("Previous move", "‹", -1),
        button("Next move", "›", 1),
        this.#slider,
        this.#counter,
      ),
    );
    this.#board = new Board({ rules: game.rules, names: this.#names, panel, isPlayable: false, signal });
    main.replaceChildren(this.#board.element);
    this.#board.show(game.scenes[0]);
    const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -last, End: last };
    onShortcut((event) => event.key in steps && this.#step(steps[event.key]), signal);
    this.#go(0);
  }

  #step(by) {
    this.#go(Math.min(Math.max(this.#board.scene.at + by, 0), this.#game.scenes.length - 1));
  }

  /** Show the table after `at` moves, with the move that came next. */
  #go(at) {
    const { scenes } = this.#game;
    const next = scenes[at + 1]?.played;
    this.#board.advance(scenes[at]);
    this.#board.mark("latest");
    this.#board.mark("advised");
    this.#board.markMove("upcoming", next);
    this.#slider.value = at;
    this.#counter.textContent = `${at} / ${scenes.length - 1}`;
    this.#adviceWanted.abort();
    if (next) {
      this.#played.textContent = `${this.#names[next.seat]} plays: ${moveText(next)}.`;
      this.#advise(at);
    } else {
      this.#played.textContent = endingText(this.#game, this.#names);
      this.#advice.textContent = `Scores: ${this.#game.result.scores.join(" to ")}.`;
    }
  }

  async #advise(at) {
    this.#adviceWanted = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#adviceWanted.signal]);
    const say = (text) => (this.#advice.textContent = this.#advice.title = text);
    say("");
    await pause(SETTLE_MS);
    try {
      const onWait = (state) => say(waiting("The adviser", state));
      const advice = await request(`${this.#path}/advice/${at}`, { signal, onWait });
      if (advice.agrees) return say(`${advice.adviser} would play the same.`);
      this.#board.markMove("advised", advice.plan[0]);
      say(`${advice.adviser} would play: ${planText(advice)}.`);
    } catch (error) {
      if (!signal.aborted) say(sentence(error.message));
    }
  }
}
