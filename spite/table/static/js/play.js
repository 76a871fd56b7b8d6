/** @file A game in progress: the person's moves, the computer's replies, hints, and getting over failures. */

import { OFFLINE, OUT_OF_DATE, REFUSED, request } from "./api.js";
import { Board } from "./board.js";
import { html, onShortcut, pause, showDialog } from "./dom.js";
import { Input } from "./input.js";
import { FLIGHT_MS, shake } from "./motion.js";
import { headline, showResult } from "./result.js";
import { agentTitle, moveText, planText, sentence, waiting } from "./words.js";

const HUMAN = 0;
const COMPUTER_PACE_MS = 2 * FLIGHT_MS;
const RECONNECT_MS = 1000;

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
  #signal;
  #board;
  #input;
  #rival;
  #isBusy = false;
  #hintWanted = new AbortController();
  #heading = html("strong");
  #message = html("p.message");
  #buttons = {
    hint: html("button", { onclick: () => this.#askForHint(), "aria-keyshortcuts": "h" }, "Hint"),
    pass: html("button.primary", { onclick: () => this.#move("pass") }, "Pass"),
    retry: html("button.primary", { onclick: () => this.#run(() => this.#catchUp()) }, "Try again"),
    resign: html("button.quiet", { onclick: () => this.#askToResign() }, "Resign"),
    result: html("button.primary", { onclick: () => showResult(this.#game) }, "Result"),
  };

  constructor(main, game, signal) {
    this.#game = game;
    this.#signal = signal;
    this.#rival = agentTitle(game.names[1]);
    const panel = html(
      "div.panel",
      {},
      html("div.status", { role: "status" }, this.#heading, this.#message),
      html("div.actions", {}, Object.values(this.#buttons)),
    );
    const names = [game.names[HUMAN], this.#rival];
    this.#board = new Board({ rules: game.rules, names, panel, isPlayable: true, signal });
    const listener = {
      onMove: (...move) => this.#move(...move),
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

  #request(action, body, options) {
    const path = `games/${this.#game.id}${action && `/${action}`}`;
    return request(path, {
      body: body && { at: this.#board.scene.at, ...body },
      signal: this.#signal,
      ...options,
    });
  }

  #say(text, tone = "") {
    this.#message.textContent = this.#message.title = text;
    this.#message.dataset.tone = tone;
  }

  #sayWhatHappened() {
    const { played } = this.#board.scene;
    if (this.#game.result) this.#say("");
    else if (played && played.seat !== HUMAN) this.#say(`${this.#rival}: ${moveText(played)}.`);
    else if (!this.#isOwnTurn) this.#say("");
    else if (this.#game.legal.includes("pass")) this.#say("There is nothing to draw. Play on, or pass.");
    else this.#say("Play to the centre, then discard to end your turn.");
  }

  #showControls() {
    const { result, legal } = this.#game;
    const isStalled = !result && !this.#isOwnTurn && !this.#isBusy;
    const shown = {
      hint: !result && !isStalled,
      pass: legal.includes("pass"),
      retry: isStalled,
      resign: !result,
      result,
    };
    for (const [name, button] of Object.entries(this.#buttons)) button.hidden = !shown[name];
    this.#buttons.hint.ariaDisabled = String(!this.#isOwnTurn);
    const heading = result ? headline(this.#game) : this.#isOwnTurn ? "Your turn" : `${this.#rival}'s turn`;
    if (this.#heading.textContent !== heading) this.#heading.textContent = heading;
    this.#board.element.dataset.at = this.#board.scene.at;
    this.#input.offer(this.#isOwnTurn && !this.#isBusy ? legal : null);
  }

  /** Take the server's word for where the game stands. */
  #accept(game, lifted) {
    if (this.#game.result) return; // A reply that was on its way when the person resigned.
    this.#game = game;
    this.#hintWanted.abort();
    this.#board.mark("advised");
    this.#board.advance(game.scene, lifted);
    this.#sayWhatHappened();
    this.#showControls();
  }

  /** Do one thing at a time, and then let the computer move for as long as it is its turn. */
  async #run(action) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.#showControls();
    try {
      await this.#persist(action);
      while (!this.#game.result && !this.#isOwnTurn) await this.#persist(() => this.#letComputerMove());
    } catch (error) {
      this.#say(
        error.status === REFUSED && this.#isOwnTurn ? sentence(error.message) : error.message,
        "warning",
      );
    }
    this.#isBusy = false;
    this.#showControls();
    if (this.#game.result) {
      await pause(FLIGHT_MS);
      if (!this.#signal.aborted && !document.querySelector("dialog")) showResult(this.#game);
    }
  }

  /** If the game has moved on or the server is away, catch up instead. A move is never sent again. */
  async #persist(action) {
    for (let attempt = action; ; attempt = () => this.#catchUp()) {
      try {
        return await attempt();
      } catch (error) {
        if (error.status !== OFFLINE && error.status !== OUT_OF_DATE) throw error;
        if (error.status === OFFLINE) {
          this.#say("The server is away. Your game is saved: start spite play again to go on.", "warning");
          await pause(RECONNECT_MS);
        }
      }
    }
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
    const [game] = await Promise.all([this.#request("reply", {}, { onWait }), pause(COMPUTER_PACE_MS)]);
    this.#accept(game);
  }

  /** Resolves as soon as the move is shown or refused, so that a dragged card knows when to let go. */
  #move(move, source, target) {
    return new Promise((settled) => {
      this.#run(async () => {
        try {
          this.#accept(await this.#request("moves", { move }), source);
          if (document.activeElement === document.body) target?.focus({ preventScroll: true });
        } catch (error) {
          if (error.status === REFUSED && target) shake(target);
          throw error;
        } finally {
          settled(undefined);
        }
      });
    });
  }

  #askForHint() {
    if (!this.#isOwnTurn || this.#isBusy) return;
    if (!this.#game.daily || this.#game.hints) return void this.#hint();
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
      const advice = await this.#request("hint", {}, { signal, onWait });
      this.#game.hints += 1;
      this.#board.markMove("advised", advice.plan[0]);
      this.#say(`Hint: ${planText(advice)}.`, "advice");
    } catch (error) {
      if (error.status === OUT_OF_DATE) this.#run(() => this.#catchUp());
      else if (!signal.aborted) this.#say(sentence(error.message), "warning");
    }
  }

  #askToResign() {
    confirm(
      "Resign this game?",
      "It counts as a loss. To go on later, just leave: it is saved.",
      "Resign",
      () =>
        this.#request("resign", {}).then(
          (game) => (this.#isBusy ? this.#accept(game) : this.#run(async () => this.#accept(game))),
          (error) => this.#say(sentence(error.message), "warning"),
        ),
    );
  }
}

function confirm(question, consequence, label, action) {
  const agree = () => {
    dialog.close();
    action();
  };
  const dialog = showDialog(
    question,
    html("p", {}, consequence),
    html(
      "div.actions",
      {},
      html("button.primary", { onclick: agree }, label),
      html("button", { onclick: () => dialog.close(), autofocus: true }, "Keep playing"),
    ),
  );
}
