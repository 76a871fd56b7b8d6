/** @file Stepping through a finished game, with each turn graded and the better one shown on the board. */

import { drawArrows } from "../../../board/arrows.js";
import { Board } from "../../../board/board.js";
import { html, onShortcut, pause } from "../../../board/dom.js";
import { FLIGHT_MS } from "../../../board/motion.js";
import { agentTitle, capital, endingText, planText, sentence, waiting } from "../../../board/words.js";
import { request } from "./api.js";
import { Report, costs, isMistake, mistakesOf } from "./report.js";

const BETTER_PACE_MS = 2 * FLIGHT_MS;

/** @type {import("./main.js").Screen} */
export async function reviewScreen(main, signal, shelf, id, at = "0", seat = "0") {
  const path = `review/${shelf}/${id}`;
  const game = await request(path, { signal });
  new Review(main, game, { path, at: Number(at), seat: Number(seat) % game.names.length }, signal);
  return { rules: game.rules, subtitle: `Review of game ${id}` };
}

class Review {
  /** @type {import("../../../board/types.js").Game} */
  #game;
  /** @type {import("./types.js").Turn[]} Those that have been judged so far. */
  #turns = [];
  #path;
  #seat;
  #at = 0;
  #signal;
  #names;
  #board;
  #report;
  /** @type {Record<number, string[]>} What a tournament's agents noted, by move. */
  #notes;
  #noted = html("section.notes", { "aria-label": "The agent's notes", tabIndex: 0 });
  #unjudged = "This turn is being judged…";
  /** @type {?AbortController} Set while the board shows the better moves in place of the game. */
  #aside = null;
  #status = html("div.status", { role: "status" });
  #buttons = {
    back: this.#button("‹", "Previous move", "ArrowLeft", () => this.#go(this.#at - 1)),
    on: this.#button("›", "Next move", "ArrowRight", () => this.#go(this.#at + 1)),
    earlier: this.#button("«", "Previous mistake", "p", () => this.#go(this.#mistakes().earlier)),
    later: this.#button("Mistake »", "Next mistake", "n", () => this.#go(this.#mistakes().later)),
    better: this.#button("Better", "Show the better turn", "b", () => this.#toggleBetter()),
  };

  constructor(main, game, { path, at, seat }, signal) {
    [this.#game, this.#path, this.#seat, this.#signal] = [game, path, seat, signal];
    this.#notes = game.notes;
    const isSelfPlay = new Set(game.names).size < game.names.length;
    this.#names = game.names.map((name, index) => agentTitle(name) + (isSelfPlay ? ` (seat ${index})` : ""));
    const actions = html("div.actions", {}, Object.values(this.#buttons));
    const panel = html("div.panel.reviewing", {}, this.#status, actions);
    this.#board = new Board({ rules: game.rules, names: this.#names, panel, isPlayable: false, signal });
    this.#report = new Report({
      names: this.#names,
      seat,
      moves: this.#last,
      onGo: (to) => this.#go(to),
      onPick: (to) => this.#pick(to),
      onSeat: (other) => location.replace(this.#address(other)),
    });
    if (Object.keys(game.notes).length) this.#report.element.prepend(this.#noted);
    main.replaceChildren(html("div.review", {}, this.#board.element, this.#report.element));
    this.#board.show(game.scenes[0]);
    this.#board.element.addEventListener("relayout", () => this.#aside || this.#drawArrows());
    onShortcut((event) => this.#key(event), signal);
    this.#go(at);
    this.#fetchGrades();
  }

  get #last() {
    return this.#game.scenes.length - 1;
  }

  /** The turn that the next move belongs to, once it is judged. */
  get #turn() {
    return this.#turns.find(({ at, played }) => at <= this.#at && this.#at < at + played.length);
  }

  /** That turn's decision in which the next move lies. There is none where it is the judge's own. */
  get #decision() {
    return this.#turn?.decisions.find(({ at, length }) => at <= this.#at && this.#at < at + length);
  }

  #button(text, label, key, act) {
    const onclick = () => button.ariaDisabled === "true" || act();
    const button = html(
      "button",
      { "aria-label": label, "aria-keyshortcuts": key, title: label, onclick },
      text,
    );
    return button;
  }

  #key(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const button = Object.values(this.#buttons).find(
      (each) => each.getAttribute("aria-keyshortcuts") === key,
    );
    const jumps = { Home: 0, End: this.#last, Escape: this.#at };
    if (button) button.click();
    else if (key in jumps) this.#go(jumps[key]);
    else return;
    event.preventDefault();
  }

  #address(seat) {
    return `#${this.#path}/${this.#at}${seat ? `/seat${seat}` : ""}`;
  }

  #mistakes() {
    const places = this.#turns
      .filter((turn) => turn.seat === this.#seat)
      .flatMap(mistakesOf)
      .map(({ at }) => at);
    return { earlier: places.findLast((at) => at < this.#at), later: places.find((at) => at > this.#at) };
  }

  async #fetchGrades() {
    const show = (text) => {
      this.#unjudged = text;
      if (!this.#aside) this.#describe();
    };
    try {
      for (let grades; !grades?.done;) {
        const query = `seat=${this.#seat}&start=${this.#turns.length}`;
        const onWait = (state) => show(waiting("The judge", state));
        grades = await request(`${this.#path}/grades?${query}`, { signal: this.#signal, onWait });
        this.#turns.push(...grades.turns);
        this.#report.show(grades, this.#turns);
        show(waiting("The judge", "thinking"));
      }
    } catch (error) {
      if (!this.#signal.aborted) show(sentence(error.message));
    }
  }

  /** On a phone the report lies below the board, which may have scrolled out of sight. */
  #pick(at) {
    this.#go(at);
    this.#board.element.scrollIntoView({ block: "nearest" });
  }

  /** Show the table after so many moves. */
  #go(at) {
    const wasAside = this.#aside;
    this.#aside?.abort();
    this.#aside = null;
    this.#at = Math.min(Math.max(at, 0), this.#last);
    const scene = this.#game.scenes[this.#at];
    this.#board.element.classList.remove("aside");
    if (wasAside) this.#board.show(scene);
    else this.#board.advance(scene);
    this.#board.mark("latest");
    this.#board.markMove("upcoming", this.#game.scenes[this.#at + 1]?.played);
    this.#report.moveTo(this.#at);
    this.#describe();
    try {
      history.replaceState(null, "", this.#address(this.#seat));
    } catch {
      // Safari refuses too many of these in a row, as from a held key. The next step mends the address.
    }
  }

  #describe() {
    const { earlier, later } = this.#mistakes();
    const isOn = {
      back: this.#at > 0,
      on: this.#at < this.#last,
      earlier: earlier !== undefined,
      later: later !== undefined,
      better: this.#decision,
    };
    for (const [name, button] of Object.entries(this.#buttons)) button.ariaDisabled = String(!isOn[name]);
    this.#buttons.better.ariaPressed = String(this.#aside !== null);
    this.#status.replaceChildren(...(this.#at === this.#last ? this.#ending() : this.#judgement()));
    const notes = this.#notes[this.#at] ?? ["The agent noted nothing for this move."];
    this.#noted.replaceChildren(html("h2", {}, "Notes"), ...notes.map((note) => html("p", {}, note)));
    this.#drawArrows();
  }

  #ending() {
    const scores = this.#names.map((name, seat) => `${name} ${this.#game.result.scores[seat]}`);
    return [
      html("p.message.played", {}, endingText(this.#game, this.#names)),
      html("p.message", {}, `Scores: ${scores.join(", ")}.`),
    ];
  }

  #judgement() {
    const [turn, decision] = [this.#turn, this.#decision];
    const next = this.#game.scenes[this.#at + 1].played;
    const line = (kind, text, tone) => html(`p.message.${kind}`, { "data-tone": tone }, text);
    const played = line("played", `Played: ${planText(decision ? this.#playedIn(decision) : [next])}.`);
    const heading = (...parts) => html("p.judgement", {}, html("bdi", {}, this.#names[next.seat]), ...parts);
    if (!turn) return [heading(), played, line("note", this.#unjudged)];
    const grade = decision?.grade ?? "best";
    const about = [
      html("small", {}, `turn ${this.#turns.indexOf(turn) + 1}`),
      html(`span.grade.${grade}`, {}, capital(grade)),
    ];
    if (!decision) return [heading(about), played];
    const better = planText(decision.better.map((scene) => scene.played));
    if (!isMistake(decision))
      return [heading(about), played, line("better", `The judge's choice: ${better}.`, "advice")];
    return [
      heading(about, html("small.cost", {}, `costs ${costs(decision).join(", ")}`)),
      played,
      line("better", `Better: ${better}.`, "advice"),
      line("reason", decision.reason),
    ];
  }

  #playedIn({ at, length }) {
    return this.#game.scenes.slice(at + 1, at + 1 + length).map((scene) => scene.played);
  }

  #drawArrows() {
    const decision = this.#decision;
    const isShown = !this.#aside && decision?.at === this.#at && isMistake(decision);
    const better = decision?.better.map((scene) => scene.played);
    drawArrows(this.#board, isShown ? { played: this.#playedIn(decision), better } : {});
  }

  /** Play the better moves out on the board, or go back to the game. */
  async #toggleBetter() {
    const { at, better } = this.#decision;
    const wasAside = this.#aside;
    this.#go(at);
    if (wasAside) return;
    this.#aside = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#aside.signal]);
    this.#board.element.classList.add("aside");
    this.#board.mark("upcoming");
    this.#describe();
    for (const scene of better) {
      if (signal.aborted) return;
      this.#board.advance(scene);
      await pause(BETTER_PACE_MS);
    }
  }
}
