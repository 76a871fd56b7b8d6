/** @file The failure that a game's host tells apart from others. */

/** A request was about a position that the game has left, as after a move in another tab. */
export class OutOfDate extends Error {}
