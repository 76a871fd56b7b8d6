/** @file A card under the pointer, and the place that it would be dropped on. */

import { topOf } from "./board.js";
import { fly } from "./motion.js";

const THRESHOLD_PX = 7;
const HOME_SHARE = 0.25; // While this much of a card is over where it came from, letting go puts it back.
const SETTLE_MS = 200; // A finger that spends less time on a discard pile was scrolling, not discarding.

const rectangle = (element) => element.getBoundingClientRect();
const contains = (box, x, y) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

/** The share of the rectangle `first` that lies over `second`. */
function overlap(first, second) {
  const width = Math.min(first.right, second.right) - Math.max(first.left, second.left);
  const height = Math.min(first.bottom, second.bottom) - Math.max(first.top, second.top);
  return (Math.max(width, 0) * Math.max(height, 0)) / (first.width * first.height);
}

export class Drag {
  /** @type {?HTMLElement} */
  target = null;
  isSettled = false;
  #board;
  #card;
  #start;
  #home;
  #settling;

  /** @param {PointerEvent} press */
  constructor(board, place, press) {
    this.place = place;
    this.pointer = press.pointerId;
    this.#board = board;
    this.#card = topOf(place);
    this.#start = press;
    this.#home = rectangle(place.closest(".hand") ?? this.#card);
  }

  hasLeft(event) {
    return Math.hypot(...this.#offset(event)) >= THRESHOLD_PX;
  }

  follow(event) {
    const [x, y] = this.#offset(event);
    this.#card.classList.add("dragged");
    this.#card.style.translate = `${x}px ${y}px`;
    const target = this.#placeBeneath(event);
    if (target === this.target) return;
    this.#aimAt(target);
    if (event.pointerType !== "mouse" && target?.matches(".pile")) {
      this.#settling = setTimeout(() => this.#settle(), SETTLE_MS);
    } else this.#settle();
  }

  putBack() {
    const dropped = rectangle(this.#card);
    this.#aimAt(null);
    this.#card.style.translate = "";
    if (this.#card.isConnected) fly(this.#card, dropped);
    this.#card.classList.remove("dragged");
  }

  #offset(event) {
    return [event.clientX - this.#start.clientX, event.clientY - this.#start.clientY];
  }

  #aimAt(target) {
    clearTimeout(this.#settling);
    this.target = target;
    this.isSettled = false;
    this.#board.mark("beneath");
  }

  #settle() {
    this.isSettled = true;
    this.#board.mark("beneath", [this.target]);
  }

  /** The place under the pointer, or else under the middle of the card. */
  #placeBeneath(event) {
    const held = rectangle(this.#card);
    if (overlap(held, this.#home) > HOME_SHARE) return null;
    const places = [...this.#board.element.querySelectorAll(".place:not(.held)")];
    const under = (x, y) => places.find((place) => place !== this.place && contains(rectangle(place), x, y));
    return (
      under(event.clientX, event.clientY) ?? under(held.x + held.width / 2, held.y + held.height / 2) ?? null
    );
  }
}
