/**
 * @file The shapes of what the server says of a game under review.
 *
 * @typedef {import("../../../board/types.js").Played} Played
 * @typedef {import("../../../board/types.js").Scene} Scene
 *
 * @typedef {object} Decision Moves, up to a discard or a newly revealed card, that differ from the judge's.
 * @property {number} at
 * @property {number} length
 * @property {string} kind
 * @property {"good"|"inaccuracy"|"mistake"|"blunder"} grade
 * @property {number} loss In pay-off cards.
 * @property {number} chance_lost
 * @property {string} reason
 * @property {Scene[]} better The table after each of the judge's moves.
 *
 * @typedef {object} Turn
 * @property {number} seat
 * @property {number} at
 * @property {Played[]} played
 * @property {Decision[]} decisions
 *
 * @typedef {{chance: number, mistake: number, others: number, luck: number}} Swing
 *   A seat's winning chance at the start of a turn, and what changes it by the next.
 *
 * @typedef {object} Grades
 * @property {boolean} done
 * @property {Turn[]} turns Those that the page did not have yet.
 * @property {Swing[]} course
 * @property {number} loss
 * @property {Record<string, number>} grades How many of the seat's mistakes got each.
 * @property {?{words: string, loss: number}} habit
 */
export {};
