/** @file Choosing a move by click, tap, drag or keyboard. It lights the server's legal moves, and judges none. */

import { topOf } from "./board.js";
import { onShortcut } from "./dom.js";
import { fly } from "./motion.js";

const DRAG_THRESHOLD_PX = 7;
const NOT_A_TARGET = "A card goes on a centre stack, or from your hand to one of your own discard piles.";
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

const nameOf = (place) => place.dataset.place;
const isSource = (place) => place.matches("button:not(.stack)") && topOf(place) !== place;
const isTarget = (place) => place.matches("button.stack, button.pile");

function overlap(first, second) {
  const width = Math.min(first.right, second.right) - Math.max(first.left, second.left);
  const height = Math.min(first.bottom, second.bottom) - Math.max(first.top, second.top);
  return Math.max(width, 0) * Math.max(height, 0);
}

export class Input {
  #board;
  #listener;
  /** @type {?string[]} */
  #legal = null;
  #selected = null;
  #drag = null;
  #hasDragged = false;

  /**
   * @param {import("./board.js").Board} board
   * @param {object} listener
   * @param {(move: string, source: HTMLElement, target: HTMLElement) => Promise<void>} listener.onMove
   * @param {(text: string) => void} listener.onMistake
   * @param {AbortSignal} signal
   */
  constructor(board, listener, signal) {
    this.#board = board;
    this.#listener = listener;
    board.element.addEventListener("click", (event) => this.#click(event));
    board.element.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#pull(event), { signal });
    addEventListener("pointerup", (event) => this.#release(event), { signal });
    addEventListener("pointercancel", (event) => this.#release(event), { signal });
    onShortcut((event) => this.#key(event), signal);
  }

  /** @param {?string[]} legal The moves on offer, or null while no move can be made. */
  offer(legal) {
    this.#legal = legal;
    this.#board.element.classList.toggle("awaits-move", legal !== null);
    this.#select(null);
  }

  #buttons() {
    return [...this.#board.element.querySelectorAll("button.place")];
  }

  #select(place) {
    this.#selected = place;
    const isLegal = (target) => place && this.#legal.includes(`${nameOf(place)}-${nameOf(target)}`);
    this.#board.mark("selected", [place]);
    this.#board.mark("legal", this.#buttons().filter(isLegal));
    for (const button of this.#buttons()) {
      button.ariaPressed = isSource(button) ? String(button === place) : null;
      button.ariaDescription = isLegal(button) ? "The chosen card can go here" : null;
    }
  }

  #choose(place) {
    if (!this.#legal) return;
    if (place === this.#selected) this.#select(null);
    else if (this.#selected && isTarget(place)) this.#move(this.#selected, place);
    else if (isSource(place)) this.#select(place);
    else if (this.#selected) this.#listener.onMistake(NOT_A_TARGET);
    else this.#listener.onMistake("First choose a card from your hand, your pay-off pile or a discard pile.");
  }

  #move(source, target) {
    return this.#listener.onMove(`${nameOf(source)}-${nameOf(target)}`, source, target);
  }

  #click(event) {
    const place = event.target.closest(".place");
    // The click that ends a drag, and the second half of a double click, are not new choices.
    if ((this.#hasDragged && event.detail > 0) || event.detail > 1) return;
    if (place) this.#choose(place);
    else if (this.#legal) this.#select(null);
  }

  #key(event) {
    const buttons = this.#buttons();
    const named = buttons.find((button) => button.ariaKeyShortcuts === event.key.toLowerCase());
    if (named) {
      named.focus();
      if (!event.repeat) this.#choose(named);
    } else if (event.key in ARROWS) {
      const stops = buttons.filter((button) =>
        this.#selected ? button.matches(".legal") : isSource(button),
      );
      const from = stops.indexOf(document.activeElement);
      stops.at(from < 0 ? 0 : (from + ARROWS[event.key]) % stops.length)?.focus();
      event.preventDefault();
    } else if (event.key === "Escape") this.#select(null);
    this.#board.element.classList.add("shows-keys");
  }

  #press(event) {
    const place = event.target.closest(".place");
    this.#hasDragged = false;
    if (this.#legal && !this.#drag && event.button === 0 && place && isSource(place)) {
      this.#drag = { place, card: topOf(place), pointer: event.pointerId, x: event.pageX, y: event.pageY };
    }
  }

  #pull(event) {
    if (this.#drag?.pointer !== event.pointerId || !this.#legal) return;
    const { place, card } = this.#drag;
    const [x, y] = [event.pageX - this.#drag.x, event.pageY - this.#drag.y];
    if (!this.#hasDragged && Math.hypot(x, y) < DRAG_THRESHOLD_PX) return;
    if (!this.#hasDragged) this.#select(place);
    this.#hasDragged = true;
    card.classList.add("dragged");
    card.style.translate = `${x}px ${y}px`;
    this.#board.mark("beneath", [this.#placeBeneath(card)]);
  }

  async #release(event) {
    if (this.#drag?.pointer !== event.pointerId) return;
    const { place, card } = this.#drag;
    this.#drag = null;
    if (!this.#hasDragged) return;
    const target = event.type === "pointerup" && this.#legal ? this.#placeBeneath(card) : null;
    this.#board.mark("beneath");
    if (target && target !== place && isTarget(target)) await this.#move(place, target);
    else if (target && target !== place) this.#listener.onMistake(NOT_A_TARGET);
    const dropped = card.getBoundingClientRect();
    card.style.translate = "";
    if (card.isConnected) fly(card, dropped);
    card.classList.remove("dragged");
  }

  /** The place that a dragged card covers most. */
  #placeBeneath(card) {
    const held = card.getBoundingClientRect();
    const covered = [...this.#board.element.querySelectorAll(".place:not(.held)")]
      .map((place) => ({ place, area: overlap(held, place.getBoundingClientRect()) }))
      .sort((first, second) => second.area - first.area)[0];
    return covered.area > 0 ? covered.place : null;
  }
}
