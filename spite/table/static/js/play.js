/** @file A game in progress: the person's moves, the computer's replies, hints, and getting over failures. */

import { OUT_OF_DATE, REFUSED, request } from "./api.js";
import { Board } from "./board.js";
import { confirm, html, onShortcut, pause } from "./dom.js";
import { Input } from "./input.js";
import { FLIGHT_MS, shake } from "./motion.js";
import { headline, showResult } from "./result.js";
import { HUMAN, agentTitle, planText, sentence, waiting } from "./words.js";

const COMPUTER_PACE_MS = 2 * FLIGHT_MS;
const NOT_SAVED = "Your move is not saved yet. Keep this page open, and it is made when the server is back.";

/** @type {import("./main.js").Screen} */
export async function playScreen(main, signal, id) {
  const game = await request(`games/${id}`, { signal });
  new Play(main, game, signal);
  const against = `${agentTitle(game.names[1])} · piles of ${game.rules.payoff}`;
  return { rules: game.rules, subtitle: game.daily ? `Daily deal ${game.daily} · ${against}` : against };
}

class Play {
  /** @type {import("./types.js").Game} */
  #game;
  /** @type {?import("./types.js").Advice} What is left of a hint that the person is following. */
  #advice = null;
  #signal;
  #board;
  #input;
  #rival;
  #isBusy = false;
  #hintWanted = new AbortController();
  #heading = html("strong");
  #practice = html("span.tag", {}, "This try does not count");
  #message = html("p.message");
  #buttons = {
    hint: html("button", { onclick: () => this.#askForHint(), "aria-keyshortcuts": "h" }, "Hint"),
    pass: html("button.primary", { onclick: () => this.#move("pass") }, "Pass"),
    retry: html("button.primary", { onclick: () => this.#run(() => this.#catchUp()) }, "Try again"),
    accept: html("button.primary", { onclick: () => this.#askToAcceptChange() }, "Go on"),
    resign: html("button.quiet", { onclick: () => this.#askToResign() }, "Resign"),
    result: html("button.primary", { onclick: () => showResult(this.#game, this.#signal) }, "Result"),
  };

  constructor(main, game, signal) {
    this.#game = game;
    this.#signal = signal;
    this.#rival = agentTitle(game.names[1]);
    const panel = html(
      "div.panel",
      {},
      html("div.status", { role: "status" }, this.#heading, this.#practice, this.#message),
      html("div.actions", {}, Object.values(this.#buttons)),
    );
    const names = [game.names[HUMAN], this.#rival];
    this.#board = new Board({ rules: game.rules, names, panel, isPlayable: true, signal });
    const listener = {
      onMove: (...move) => this.#move(...move),
      onChoice: () => this.#message.dataset.tone === "warning" && this.#sayWhatHappened(),
      onMistake: (text) => this.#say(text, "warning"),
    };
    this.#input = new Input(this.#board, listener, signal);
    main.replaceChildren(this.#board.element);
    this.#board.show(game.scene);
    onShortcut((event) => event.key.toLowerCase() === "h" && this.#askForHint(), signal);
    addEventListener("focus", () => this.#checkForNews(), { signal });
    this.#run(async () => this.#sayWhatHappened());
  }

  get #isOwnTurn() {
    return this.#game.legal.length > 0;
  }

  get #canMove() {
    return this.#isOwnTurn && !this.#isBusy && !this.#game.changed;
  }

  get #computerIsToMove() {
    return !this.#game.result && !this.#isOwnTurn && !this.#game.changed;
  }

  #request(action, body, options) {
    const path = `games/${this.#game.id}${action && `/${action}`}`;
    return request(path, { body, signal: this.#signal, ...options });
  }

  #requestHere(action, body, options) {
    return this.#request(action, { at: this.#board.scene.at, ...body }, options);
  }

  #say(text, tone = "") {
    this.#message.textContent = text;
    this.#message.dataset.tone = tone;
  }

  #sayWhatHappened() {
    const { played } = this.#game.scene;
    const advice = this.#advice;
    if (this.#game.result) this.#say("");
    else if (this.#game.changed) this.#say(`${this.#game.changed}.`, "warning");
    else if (advice) this.#say(`Hint: ${planText(advice.plan)}. ${advice.reason}`, "advice");
    else if (played && played.seat !== HUMAN) this.#say(`${this.#rival}: ${planText([played])}.`);
    else if (!this.#isOwnTurn) this.#say("");
    else if (this.#game.legal.includes("pass")) this.#say("There is nothing to draw. Play on, or pass.");
    else this.#say("Play to the centre, then discard to end your turn.");
  }

  #showControls() {
    const { result, legal, changed, daily, counts } = this.#game;
    const isStalled = this.#computerIsToMove && !this.#isBusy;
    const shown = {
      hint: !result && !isStalled && !changed,
      pass: legal.includes("pass") && !changed,
      retry: isStalled,
      accept: changed,
      resign: !result,
      result,
    };
    for (const [name, button] of Object.entries(this.#buttons)) button.hidden = !shown[name];
    this.#buttons.hint.ariaDisabled = String(!this.#isOwnTurn);
    this.#practice.hidden = !daily || counts || Boolean(result);
    const mover = this.#isOwnTurn ? this.#game.names[HUMAN] : this.#rival;
    const heading = result ? headline(this.#game) : `${mover}'s turn`;
    if (this.#heading.textContent !== heading) this.#heading.textContent = heading;
    this.#board.element.dataset.at = this.#board.scene.at;
    this.#input.offer(this.#canMove ? legal : null);
  }

  /** Take the server's word for where the game stands. */
  #accept(game, lifted) {
    if (this.#game.result) return; // A reply that was on its way when the person resigned.
    const [next, ...rest] = this.#advice?.plan ?? [];
    const isFollowed = game.scene.at === this.#board.scene.at + 1 && game.scene.played.move === next?.move;
    this.#advice = isFollowed && rest.length ? { plan: rest, reason: "" } : null;
    this.#game = game;
    this.#hintWanted.abort();
    this.#sayWhatHappened();
    this.#board.advance(game.scene, lifted);
    this.#board.markMove("advised", this.#advice?.plan[0]);
    this.#showControls();
  }

  /**
   * Do one thing at a time, and then let the computer move for as long as it is its turn.
   * @returns {Promise<boolean>} Whether `action` went through. It resolves before the computer moves.
   */
  async #run(action) {
    if (this.#isBusy) return false;
    this.#isBusy = true;
    this.#showControls();
    const outcome = await this.#attempt(action);
    this.#isBusy = false;
    if (outcome !== "failed" && this.#computerIsToMove) this.#run(() => this.#letComputerMove());
    else this.#showControls();
    if (this.#game.result) this.#announceResult();
    return outcome === "done";
  }

  /** @returns {Promise<"done"|"overtaken"|"failed">} */
  async #attempt(action) {
    try {
      await action();
      return "done";
    } catch (error) {
      if (error.status === OUT_OF_DATE) {
        return (await this.#attempt(() => this.#catchUp())) === "failed" ? "failed" : "overtaken";
      }
      const isRefusal = error.status === REFUSED && this.#isOwnTurn;
      this.#say(isRefusal ? sentence(error.message) : error.message, "warning");
      return "failed";
    }
  }

  async #announceResult() {
    await pause(FLIGHT_MS);
    if (!this.#signal.aborted && !document.querySelector("dialog")) showResult(this.#game, this.#signal);
  }

  async #catchUp() {
    const game = await this.#request("");
    const hasMovedOn = game.scene.at !== this.#board.scene.at;
    this.#accept(game);
    if (hasMovedOn && this.#isOwnTurn) this.#say("The game had moved on. This is where it stands now.");
  }

  async #checkForNews() {
    const game = await this.#request("").catch(() => null);
    const isNews = game && (game.scene.at > this.#board.scene.at || (game.result && !this.#game.result));
    if (isNews) this.#run(() => this.#catchUp());
  }

  async #letComputerMove() {
    const onWait = (state) => this.#say(waiting(this.#rival, state));
    const [game] = await Promise.all([this.#requestHere("reply", {}, { onWait }), pause(COMPUTER_PACE_MS)]);
    this.#accept(game);
  }

  #move(move, source, target) {
    const onWait = () => this.#say(NOT_SAVED, "warning");
    return this.#run(async () => {
      try {
        this.#accept(await this.#requestHere("moves", { move }, { onWait }), source);
        if (document.activeElement === document.body) target?.focus({ preventScroll: true });
      } catch (error) {
        if (error.status === REFUSED && target) shake(target);
        throw error;
      }
    });
  }

  #askForHint() {
    if (!this.#canMove) return;
    this.#input.cancel(); // Or the click that picks up the advised card could discard the chosen one.
    if (!this.#game.counts) return void this.#hint();
    confirm("Take a hint?", "A try with a hint does not count for the leaderboard.", "Show the hint", () =>
      this.#hint(),
    );
  }

  async #hint() {
    this.#hintWanted.abort();
    this.#hintWanted = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#hintWanted.signal]);
    const onWait = (state) => this.#say(waiting("The adviser", state));
    try {
      this.#advice = await this.#requestHere("hint", {}, { signal, onWait });
      this.#game.counts = false;
      this.#board.markMove("advised", this.#advice.plan[0]);
      this.#sayWhatHappened();
      this.#showControls();
    } catch (error) {
      if (error.status === OUT_OF_DATE) this.#run(() => this.#catchUp());
      else if (!signal.aborted) this.#say(sentence(error.message), "warning");
    }
  }

  #askToAcceptChange() {
    const consequence = "Two different agents will have played it, so it counts in the record of neither.";
    confirm("Go on against the changed agent?", consequence, "Go on", () =>
      this.#run(async () => this.#accept(await this.#request("accept-change", {}))),
    );
  }

  #askToResign() {
    const consequence = "It counts as a loss. To go on later, just leave: it is saved.";
    confirm("Resign this game?", consequence, "Resign", async () => {
      try {
        this.#accept(await this.#request("resign", {}));
        this.#announceResult();
      } catch (error) {
        this.#say(sentence(error.message), "warning");
      }
    });
  }
}
