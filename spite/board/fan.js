/** @file Fanning a discard pile so that the corner of every card shows, however deep the pile is. */

// In card widths: the corner that holds the rank, and the step that is used while there is room.
const CORNER_WIDTH = 0.35;
const CORNER_HEIGHT = 0.27;
const EASY_STEP = 0.34;

/** @param {HTMLElement[]} places Each lies in a space of its own, which the page has sized. */
export function fanAll(places) {
  places.forEach(
    (place) => (place.parentElement.style.minHeight = place.style.height = place.style.width = ""),
  );
  places.forEach(fan);
  // Only now may a deep pile take the room that the others leave.
  places.forEach((place) => (place.parentElement.style.minHeight = place.style.height));
}

/**
 * Lay the cards downwards. When the space is full, the oldest go into columns that peep out on the left.
 * When those are full too, the space grows.
 * @param {HTMLElement} place
 */
function fan(place) {
  const cards = /** @type {HTMLElement[]} */ ([...place.querySelectorAll(".card")]);
  const space = place.parentElement;
  if (!cards.length) return;
  const { offsetWidth: width, offsetHeight: height } = cards[0];
  const room = Math.max(space.clientHeight - height - 1, 0); // The height may have been rounded up.
  const mostColumns = 1 + Math.max(Math.floor((space.clientWidth - width) / (CORNER_WIDTH * width)), 0);
  const rowsThatFit = 1 + Math.floor(room / (CORNER_HEIGHT * width));
  const rows = Math.max(Math.min(rowsThatFit, cards.length), Math.ceil(cards.length / mostColumns));
  const columns = Math.ceil(cards.length / rows);
  const step = Math.max(Math.min(EASY_STEP * width, room / (rows - 1 || 1)), CORNER_HEIGHT * width);
  const vacant = rows * columns - cards.length;
  cards.forEach((card, index) => {
    const column = Math.floor((index + vacant) / rows);
    const row = column === 0 ? index : (index + vacant) % rows;
    card.style.left = `${column * CORNER_WIDTH * width}px`;
    card.style.top = `${row * step}px`;
  });
  place.style.width = `${width + (columns - 1) * CORNER_WIDTH * width}px`;
  place.style.height = `${height + (rows - 1) * step}px`;
}
