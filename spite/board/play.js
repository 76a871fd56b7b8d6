/**
 * @file A game in progress: the person's moves, the computer's replies, hints, and getting over failures.
 *
 * It knows neither the rules nor the hidden cards. Those are with the game's host, which may be a server.
 */

import { drawArrows } from "./arrows.js";
import { Board } from "./board.js";
import { confirm, html, onShortcut, pause } from "./dom.js";
import { OutOfDate } from "./errors.js";
import { Input } from "./input.js";
import { FLIGHT_MS } from "./motion.js";
import { MUST_PLAY_ACE, whyRefused } from "./refusal.js";
import { headline } from "./result.js";
import { HUMAN, YOU, agentTitle, planText, sentence, turnText, waiting } from "./words.js";

const COMPUTER_PACE_MS = 2 * FLIGHT_MS;
const TAKE_BACK_MS = 1500; // For so long after a discard, the computer waits.
const NOT_SAVED = "Your move is not saved yet. Keep this page open, and it is made when the server is back.";

export class Play {
  /** @type {import("./types.js").Game} */
  #game;
  /** @type {?import("./types.js").Advice} What is left of a hint that the person is following. */
  #advice = null;
  /** @type {?AbortController} Set while the board shows the computer's last turn again. */
  #replay = null;
  #host;
  #signal;
  #board;
  #input;
  #rival;
  #isBusy = false;
  #hasFailed = false;
  #hintWanted = new AbortController();
  #heading = html("strong");
  #practice = html("span.tag", {}, "This try does not count");
  #message = html("p.message");
  #buttons = {
    pass: this.#button(".primary", "Pass", () => this.#move("pass")),
    retry: this.#button(".primary", "Try again", () => this.#run(() => this.#catchUp())),
    accept: this.#button(".primary", "Go on", () => this.#askToAcceptChange()),
    result: this.#button(".primary", "Result", () => this.#host.showResult(this.#game)),
    hint: this.#button("", "Hint", () => this.#askForHint(), "h"),
    takeBack: this.#button("", "Take back", () => this.#takeBack(), "z"),
    lastTurn: this.#button("", "Last turn", () => this.#toggleReplay(), "l"),
    resign: this.#button(".quiet", "Resign", () => this.#askToResign()),
    drop: this.#button(".quiet", "Drop", () => this.#askToDrop()),
  };

  /**
   * @param {HTMLElement} main The board takes its place in here.
   * @param {import("./types.js").Game} game
   * @param {import("./types.js").Host} host
   * @param {AbortSignal} signal Ends all that it does.
   */
  constructor(main, game, host, signal) {
    [this.#game, this.#host, this.#signal] = [game, host, signal];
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
      onSay: (text, tone) => this.#say(text, tone),
      onChoice: () => ["warning", "question"].includes(this.#message.dataset.tone) && this.#sayWhatHappened(),
      whyRefused: (move) => whyRefused(move, this.#game),
    };
    this.#input = new Input(this.#board, listener, signal);
    main.replaceChildren(this.#board.element);
    this.#board.show(game.scene);
    this.#board.element.addEventListener("relayout", () => this.#showAdvice());
    onShortcut(
      ({ key }) =>
        panel.querySelector(`[aria-keyshortcuts="${CSS.escape(key.toLowerCase())}"]:not([hidden])`)?.click(),
      signal,
    );
    addEventListener("focus", () => this.#checkForNews(), { signal });
    this.#run(async () => this.#sayWhatHappened());
  }

  get #isOwnTurn() {
    return this.#game.legal.length > 0;
  }

  get #isFree() {
    return !this.#isBusy && !this.#replay && !this.#game.changed;
  }

  get #computerIsToMove() {
    return !this.#game.result && !this.#isOwnTurn && !this.#game.changed;
  }

  #button(kind, label, act, key) {
    const onclick = () => button.ariaDisabled === "true" || act();
    const button = html(`button${kind}`, { onclick, "aria-keyshortcuts": key }, label);
    return button;
  }

  #say(text, tone = "") {
    this.#message.replaceChildren(...[text].flat());
    this.#message.dataset.tone = tone;
  }

  #sayWhatHappened() {
    const { result, changed, scene, legal, last_turn: lastTurn } = this.#game;
    const theirs = `${this.#rival} ${turnText(lastTurn.slice(1).map((each) => each.played))}.`;
    if (result) this.#say("");
    else if (changed) this.#say(`${changed}.`, "warning");
    else if (this.#replay) this.#say(theirs);
    else if (this.#advice) {
      const plan = html("span.plan", {}, `Hint: ${planText(this.#advice.plan)}. `);
      this.#say([plan, this.#advice.reason], "advice");
    } else if (scene.played && scene.played.seat !== HUMAN) this.#say(theirs);
    else if (!this.#isOwnTurn) this.#say("");
    else if (legal.includes("pass")) {
      const cause = scene.players[HUMAN].hand_size ? "No card may be discarded" : "There is nothing to draw";
      this.#say(`${cause}. Play on, or pass.`);
    } else if (legal.some((move) => move.includes("-D")))
      this.#say("Play to the centre, then discard to end your turn.");
    else this.#say(MUST_PLAY_ACE);
  }

  #showControls() {
    const { result, legal, changed, daily, counts, can_drop: canDrop } = this.#game;
    const isStalled = this.#computerIsToMove && this.#hasFailed;
    const isPlaying = !result && !isStalled && !changed;
    const shown = {
      pass: legal.includes("pass") && !changed,
      retry: isStalled,
      accept: changed,
      result,
      hint: isPlaying && this.#host.hint,
      takeBack: isPlaying,
      lastTurn: isPlaying || result,
      resign: !result && !canDrop,
      drop: canDrop,
    };
    const isOn = {
      pass: !this.#replay,
      hint: this.#isOwnTurn && !this.#replay,
      takeBack: this.#game.can_take_back && this.#isFree,
      lastTurn: this.#game.last_turn.length > 0 && !this.#computerIsToMove,
    };
    for (const [name, button] of Object.entries(this.#buttons)) {
      button.hidden = !shown[name];
      button.ariaDisabled = String(name in isOn && !isOn[name]);
    }
    this.#buttons.lastTurn.ariaPressed = String(this.#replay !== null);
    this.#practice.hidden = !daily || counts || Boolean(result);
    const mover = this.#isOwnTurn ? this.#game.names[HUMAN] : this.#rival;
    const now = result ? headline(this.#game) : `${mover === YOU ? "Your" : `${mover}'s`} turn`;
    const heading = this.#replay ? "The last turn again" : now;
    if (this.#heading.textContent !== heading) this.#heading.textContent = heading;
    this.#board.element.dataset.at = this.#game.scene.at;
    this.#board.element.classList.toggle("aside", this.#replay !== null);
    this.#input.offer(this.#isOwnTurn && this.#isFree ? legal : null);
    this.#showAdvice();
  }

  #showAdvice() {
    const plan = this.#replay ? undefined : this.#advice?.plan;
    this.#board.markMove("advised", plan?.[0]);
    drawArrows(this.#board, plan ? { better: plan } : {});
  }

  /** Take the host's word for where the game stands. */
  #accept(game, lifted) {
    if (this.#game.result || this.#signal.aborted) return; // The person resigned or left while it was on its way.
    this.#stopReplay();
    const [next, ...rest] = this.#advice?.plan ?? [];
    const isFollowed = game.scene.at === this.#game.scene.at + 1 && game.scene.played.move === next?.move;
    this.#advice = isFollowed && rest.length ? { ...this.#advice, plan: rest } : null;
    this.#game = game;
    this.#hintWanted.abort();
    this.#sayWhatHappened();
    this.#board.advance(game.scene, lifted);
    this.#showControls();
  }

  /**
   * Do one thing at a time, and then let the computer move for as long as it is its turn.
   * @returns {Promise<boolean>} Whether `action` went through. It resolves before the computer moves.
   */
  async #run(action) {
    if (this.#isBusy || this.#signal.aborted) return false;
    [this.#isBusy, this.#hasFailed] = [true, false];
    this.#showControls();
    const outcome = await this.#attempt(action);
    [this.#isBusy, this.#hasFailed] = [false, outcome === "failed"];
    this.#showControls();
    if (!this.#hasFailed && this.#computerIsToMove) this.#letComputerMove();
    if (this.#game.result) this.#announceResult();
    return outcome === "done";
  }

  /** @returns {Promise<"done"|"overtaken"|"failed">} */
  async #attempt(action) {
    try {
      await action();
      return "done";
    } catch (error) {
      if (error instanceof OutOfDate) {
        return (await this.#attempt(() => this.#catchUp())) === "failed" ? "failed" : "overtaken";
      }
      this.#say(error.message, "warning");
      return "failed";
    }
  }

  async #announceResult() {
    await pause(FLIGHT_MS);
    if (!this.#signal.aborted && !document.querySelector("dialog")) this.#host.showResult(this.#game);
  }

  async #catchUp() {
    const game = await this.#host.current();
    const hasMovedOn = game.version !== this.#game.version;
    this.#accept(game);
    if (hasMovedOn && this.#isOwnTurn) this.#say("The game had moved on. This is where it stands now.");
  }

  async #checkForNews() {
    const known = this.#game;
    const game = await this.#host.current().catch(() => known);
    if (this.#game === known && game.version !== known.version) this.#run(() => this.#catchUp());
  }

  async #letComputerMove() {
    const game = this.#game;
    if (game.can_take_back) await pause(TAKE_BACK_MS);
    if (this.#game !== game) return;
    this.#run(async () => {
      const reply = this.#host.reply(game, (state) => this.#say(waiting(this.#rival, state)));
      const [next] = await Promise.all([reply, pause(game.can_take_back ? 0 : COMPUTER_PACE_MS)]);
      this.#accept(next);
    });
  }

  #move(move, source, target) {
    return this.#run(async () => {
      this.#accept(await this.#host.move(this.#game, move, () => this.#say(NOT_SAVED, "warning")), source);
      if (document.activeElement === document.body) target?.focus({ preventScroll: true });
    });
  }

  #takeBack() {
    this.#run(async () => this.#accept(await this.#host.takeBack(this.#game)));
  }

  /** Play the computer's last turn out on the board once more, or go back to the game. */
  async #toggleReplay() {
    if (this.#replay || this.#isBusy) return this.#stopReplay();
    const { signal } = (this.#replay = new AbortController());
    const [start, ...scenes] = this.#game.last_turn;
    this.#board.show({ ...start, played: null });
    this.#sayWhatHappened();
    this.#showControls();
    for (const scene of scenes) {
      await pause(COMPUTER_PACE_MS);
      if (signal.aborted) return;
      this.#board.advance(scene);
    }
    await pause(2 * COMPUTER_PACE_MS);
    if (!signal.aborted) this.#stopReplay();
  }

  #stopReplay() {
    if (!this.#replay) return;
    this.#replay.abort();
    this.#replay = null;
    this.#board.show(this.#game.scene);
    this.#sayWhatHappened();
    this.#showControls();
  }

  #askForHint() {
    if (!this.#isFree) return;
    this.#input.cancel(); // Or the click that picks up the advised card could be taken for a discard.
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
      this.#advice = await this.#host.hint(this.#game, onWait, signal);
      this.#game.counts = false;
      this.#game.can_drop &&= !this.#game.daily;
      this.#sayWhatHappened();
      this.#showControls();
    } catch (error) {
      if (error instanceof OutOfDate) this.#run(() => this.#catchUp());
      else if (!signal.aborted) this.#say(sentence(error.message), "warning");
    }
  }

  #askToAcceptChange() {
    const consequence = "Two different agents will have played it, so it counts in the record of neither.";
    confirm("Go on against the changed agent?", consequence, "Go on", () =>
      this.#run(async () => this.#accept(await this.#host.acceptChange())),
    );
  }

  #askToResign() {
    const consequence = "It counts as a loss. To go on later, just leave: it is saved.";
    this.#askToLeave("Resign", consequence, async () => {
      this.#accept(await this.#host.resign());
      this.#announceResult();
    });
  }

  #askToDrop() {
    this.#askToLeave("Drop", "You have made no move, so it leaves no mark on your record.", this.#host.drop);
  }

  /** Leaving does not wait for the computer, which may be thinking for long. */
  #askToLeave(verb, consequence, leave) {
    confirm(`${verb} this game?`, consequence, verb, () =>
      leave().catch((error) => this.#say(sentence(error.message), "warning")),
    );
  }
}
