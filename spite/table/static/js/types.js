/**
 * @file The shapes of what the server sends. Cards and moves are written as in the package's JSON formats.
 *
 * @typedef {Record<string, any>} Rules Every field of the rules.
 *
 * @typedef {object} Played
 * @property {number} seat
 * @property {string} move Such as "H5-C1".
 * @property {?number} card Null for a pass.
 *
 * @typedef {object} Player
 * @property {?number[]} hand Null if it is hidden.
 * @property {number} hand_size
 * @property {number} payoff_size
 * @property {?number} payoff_top
 * @property {number[][]} discards
 *
 * @typedef {object} Scene The table after `at` moves.
 * @property {number} at
 * @property {?Played} played The move that led here.
 * @property {?number} to_move
 * @property {number[][]} centre
 * @property {number} stock_size
 * @property {number} set_aside_size
 * @property {Player[]} players
 *
 * @typedef {object} Result
 * @property {number} winner A seat, or -1 for a draw.
 * @property {"payoff"|"stock"|"limit"|"forfeit"} ending
 * @property {?number} [forfeiter] The seat that gave up, if the ending is a forfeit.
 * @property {number[]} scores
 * @property {number[]} left
 * @property {{label: string, each: number, counts: number[]}[]} sums The lines that add up to the scores.
 *
 * @typedef {object} Game
 * @property {number} id
 * @property {string[]} names By seat.
 * @property {Rules} rules
 * @property {?Result} result
 * @property {Scene[]} [scenes] All of them. A game under review has this in place of the fields below.
 * @property {Scene} [scene]
 * @property {string[]} [legal] The person's moves.
 * @property {string} [opponent] The key that deals another game against the same opponent.
 * @property {?string} [daily] The date of a daily deal.
 * @property {boolean} [offered] Whether that opponent can be played again.
 * @property {?string} [changed] How the opponent has changed since the game began.
 * @property {boolean} [counts] Whether it is a try at a daily deal that counts for the leaderboard.
 *
 * @typedef {object} Advice
 * @property {Played[]} plan
 * @property {string} reason What it reaches, blocks or keeps.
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
