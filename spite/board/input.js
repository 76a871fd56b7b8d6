/**
 * @file Choosing a move by click, tap, drag or keyboard. It lights the legal moves, and judges none.
 *
 * A discard ends the turn, so input is always in exactly one state, and `cancel` leaves any of them. With a hand
 * card chosen, a click on a pile that holds cards may mean a discard, or picking up its top card. It is then
 * "asking": another click on the pile discards, and a click on a stack plays the top card.
 *
 * @typedef {object} State
 * @property {"idle"|"chosen"|"asking"|"dragging"} name
 * @property {HTMLElement} [place] Where the chosen or dragged card lies.
 * @property {HTMLElement} [pile] The pile that is asked about.
 * @property {Drag} [drag]
 */

import { topOf } from "./board.js";
import { onShortcut } from "./dom.js";
import { Drag } from "./drag.js";
import { shake } from "./motion.js";
import { cardName } from "./words.js";

const TYPE_AHEAD_MS = 2000; // What was typed longer ago was meant for a table that did not answer.
const DOUBLE_CLICK_MS = 250; // A second click on a pile that comes later is an answer.
const NO_SOURCE = "First choose a card from your hand, your pay-off pile or a discard pile.";
const NOT_A_TARGET = "A card goes on a centre stack, or from your hand to one of your own discard piles.";
const TOO_QUICK = "To discard, hold the card still over the pile until it lights up.";
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
/** @type {State} */
const IDLE = { name: "idle" };

const nameOf = (place) => place.dataset.place;
const moveOf = (source, target) => `${nameOf(source)}-${nameOf(target)}`;
const isSource = (place) => place.matches("button:not(.stack)") && topOf(place) !== place;
const isTarget = (place) => place.matches("button.stack, button.pile");

export class Input {
  #board;
  #listener;
  #state = IDLE;
  /** @type {?string[]} */
  #legal = null;
  /** @type {?Drag} A press on a card. It becomes the state once it has moved, and is a click otherwise. */
  #press = null;
  #swallowsClick = false;
  /** @type {?{place: HTMLElement, at: number}} */
  #clicked = null;
  /** @type {?{at: number, act: () => void}[]} What is done while a move is being saved. */
  #ahead = null;

  /**
   * @param {import("./board.js").Board} board
   * @param {object} listener
   * @param {(move: string, source: HTMLElement, target: HTMLElement) => Promise<boolean>} listener.onMove
   *   Resolves to whether the move was made, once the next moves are on offer.
   * @param {() => void} listener.onChoice What was last said about a choice no longer holds.
   * @param {(text: string, tone: "warning"|"question") => void} listener.onSay
   * @param {(move: string) => string} listener.whyRefused
   * @param {AbortSignal} signal
   */
  constructor(board, listener, signal) {
    this.#board = board;
    this.#listener = listener;
    board.element.addEventListener("click", (event) => this.#click(event));
    board.element.addEventListener("pointerdown", (event) => this.#pointerDown(event));
    addEventListener("pointermove", (event) => this.#pointerMove(event), { signal });
    addEventListener("pointerup", (event) => this.#pointerUp(event), { signal });
    for (const type of ["pointercancel", "contextmenu", "blur", "resize", "dialogopen"]) {
      addEventListener(type, () => this.cancel(), { signal });
    }
    onShortcut((event) => this.#key(event), signal);
    this.cancel();
  }

  /** @param {?string[]} legal The moves on offer, or null while no move can be made. */
  offer(legal) {
    this.#legal = legal;
    this.#board.element.classList.toggle("awaits-move", legal !== null);
    this.cancel();
  }

  /** Put back whatever is chosen or dragged. A button that is still down does nothing when it comes up. */
  cancel() {
    if (this.#press) this.#swallowsClick = true;
    this.#press = null;
    this.#state.drag?.putBack();
    this.#enter(IDLE);
  }

  /** @param {State} state */
  #enter(state) {
    const wasAsking = this.#state.pile;
    this.#state = state;
    const { name, place, pile } = state;
    const isLegal = (target) => place && this.#legal.includes(moveOf(this.#sourceFor(target), target));
    this.#board.element.dataset.input = name;
    this.#board.mark("selected", [place]);
    this.#board.mark("asked", [pile]);
    this.#board.mark("legal", this.#buttons().filter(isLegal));
    for (const button of this.#buttons()) {
      button.ariaPressed = isSource(button) ? String(button === place) : null;
      button.ariaDescription = isLegal(button) ? "The chosen card can go here" : null;
    }
    if (place || wasAsking) this.#listener.onChoice();
  }

  /** The place from which a card would go to `target`. */
  #sourceFor(target) {
    const { place, pile } = this.#state;
    return pile && target.matches(".stack") ? pile : place;
  }

  #buttons() {
    return [...this.#board.element.querySelectorAll("button.place")];
  }

  #choose(place) {
    const { name, place: chosen, pile } = this.#state;
    if (!this.#legal || name === "dragging" || !place.isConnected) return;
    if (place === chosen) this.cancel();
    else if (chosen && place !== pile && place.matches("button.pile") && (pile || isSource(place)))
      this.#ask(place);
    else if (chosen && isTarget(place)) this.#move(this.#sourceFor(place), place);
    else if (isSource(place)) this.#enter({ name: "chosen", place });
    else this.#refuse(chosen ? NOT_A_TARGET : NO_SOURCE);
  }

  /** Where the chosen card cannot be discarded, the pile's own card is chosen instead. */
  #ask(pile) {
    const { place } = this.#state;
    if (this.#legal.includes(moveOf(place, pile))) {
      this.#enter({ name: "asking", place, pile });
      const card = cardName(Number(topOf(place).dataset.rank));
      this.#listener.onSay(`Choose this pile again to discard the ${card} and end your turn.`, "question");
    } else {
      this.#enter(isSource(pile) ? { name: "chosen", place: pile } : IDLE);
      if (place.matches(".held"))
        this.#listener.onSay(this.#listener.whyRefused(moveOf(place, pile)), "warning");
    }
  }

  #refuse(text) {
    this.cancel();
    this.#listener.onSay(text, "warning");
  }

  async #move(source, target) {
    const move = moveOf(source, target);
    if (!this.#legal.includes(move)) {
      shake(target);
      return this.#refuse(this.#listener.whyRefused(move));
    }
    this.#enter(IDLE);
    const ahead = (this.#ahead = []);
    const isMade = await this.#listener.onMove(move, source, target);
    this.#ahead = null;
    if (!isMade || !this.#legal) return;
    for (const { at, act } of ahead) this.#whenReady(act, at);
  }

  /** Act now, or once the move that is being saved has been made and has left the turn with the person. */
  #whenReady(act, at = performance.now()) {
    if (this.#ahead) this.#ahead.push({ at, act });
    else if (performance.now() - at < TYPE_AHEAD_MS) act();
  }

  #click(event) {
    const place = event.target.closest(".place");
    // The click that ends a drag, and the second half of a double click, are not new choices.
    const isAnswer = place === this.#state.pile && event.timeStamp - this.#clicked?.at > DOUBLE_CLICK_MS;
    const isDouble = event.detail > 1 && place === this.#clicked?.place && !isAnswer;
    this.#clicked = { place, at: event.timeStamp };
    if ((this.#swallowsClick && event.detail > 0) || isDouble) return;
    this.#whenReady(() => (place ? this.#choose(place) : this.cancel()));
  }

  #key(event) {
    this.#board.element.classList.add("shows-keys");
    this.#clicked = null;
    if (event.key === "Escape") {
      this.#ahead?.splice(0);
      this.cancel();
    } else if (event.key in ARROWS) {
      event.preventDefault();
      this.#whenReady(() => this.#moveFocus(ARROWS[event.key]));
    } else if (event.repeat) {
      if (event.key === "Enter") event.preventDefault();
    } else this.#whenReady(() => this.#chooseByKey(event.key.toLowerCase()));
  }

  #chooseByKey(key) {
    const named = this.#buttons().find((button) => button.getAttribute("aria-keyshortcuts") === key);
    named?.focus();
    if (named) this.#choose(named);
  }

  #moveFocus(by) {
    const stops = this.#buttons().filter((button) =>
      this.#state.place ? button.matches(".legal") : isSource(button),
    );
    const from = stops.indexOf(document.activeElement);
    stops.at(from < 0 ? 0 : (from + by) % stops.length)?.focus();
  }

  #pointerDown(event) {
    if (!event.isPrimary || this.#state.drag) return this.cancel(); // A second finger.
    const place = event.target.closest(".place");
    const isOnCard = this.#legal && event.button === 0 && place && isSource(place);
    this.#swallowsClick = false;
    this.#press = isOnCard ? new Drag(this.#board, place, event) : null;
  }

  #pointerMove(event) {
    const drag = this.#press;
    if (drag?.pointer !== event.pointerId) return;
    if (!this.#state.drag && drag.hasLeft(event)) this.#enter({ name: "dragging", place: drag.place, drag });
    this.#state.drag?.follow(event);
  }

  async #pointerUp(event) {
    if (this.#press?.pointer !== event.pointerId) return;
    this.#press = null;
    const { drag, place } = this.#state;
    if (!drag) return;
    this.#swallowsClick = true;
    if (!drag.target) this.cancel();
    else if (!isTarget(drag.target)) this.#refuse(NOT_A_TARGET);
    else if (!drag.isSettled) this.#refuse(TOO_QUICK);
    else await this.#move(place, drag.target).finally(() => drag.putBack());
  }
}
