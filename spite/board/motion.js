/** @file Moving cards. A card is put where it belongs at once, and only appears to travel there. */

export const FLIGHT_MS = 340;
const EASING = "cubic-bezier(0.3, 0, 0.2, 1)";
const ABOVE_ALL = 20;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export const isStill = () => stillness.matches;

function animate(element, keyframes, options) {
  const timing = { duration: FLIGHT_MS, easing: EASING, fill: "backwards", ...options };
  return element.animate(keyframes, isStill() ? 0 : timing);
}

/** The transform that shows `element` on the rectangle `there`. */
function shifted(element, there) {
  const here = element.getBoundingClientRect();
  const x = there.x + there.width / 2 - here.x - here.width / 2;
  const y = there.y + there.height / 2 - here.y - here.height / 2;
  return `translate(${x}px, ${y}px) scale(${there.width / here.width})`;
}

/** @param {DOMRect} from */
export function fly(card, from, delay = 0) {
  const transform = [shifted(card, from), "none"];
  animate(card, { transform, zIndex: [ABOVE_ALL, ABOVE_ALL] }, { delay });
}

/** Close up a hand. */
export function slide(card, from) {
  animate(card, { transform: [shifted(card, from), "none"] });
}

export function turnUp(card) {
  animate(card, { transform: ["rotateY(90deg)", "none"] }, { delay: FLIGHT_MS / 2 });
}

/** Let a card rest until `delay`, then send it to `to` and remove it. */
export function sweep(card, to, delay) {
  const keyframes = { transform: ["none", shifted(card, to)], opacity: [1, 1, 0] };
  animate(card, keyframes, { delay, fill: "forwards" }).onfinish = () => card.remove();
}

export function shake(element) {
  animate(element, { translate: ["0", "-5px", "5px", "-3px", "0"] }, { easing: "linear" });
}
