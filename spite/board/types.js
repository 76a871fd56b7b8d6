/**
 * @file The shapes of what the board is shown. Cards and moves are written as in the package's JSON formats.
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
 * @property {"payoff"|"stock"|"blocked"|"limit"|"forfeit"} ending
 * @property {?number} [forfeiter] The seat that gave up, if the ending is a forfeit.
 * @property {number[]} scores
 * @property {number[]} left
 *
 * @typedef {object} Game
 * @property {number} [id]
 * @property {string[]} names By seat.
 * @property {Rules} rules
 * @property {?Result} result
 * @property {Scene[]} [scenes] All of them. A game under review has this in place of the fields below.
 * @property {Scene} [scene]
 * @property {string[]} [legal] The person's moves.
 * @property {string} [version] It differs after every change to the game, even one that is taken back.
 * @property {Scene[]} [last_turn] The table before the computer's latest turn and after each of its moves, or none.
 * @property {boolean} [can_take_back] Whether the last move was the person's, and showed them no new card.
 * @property {boolean} [can_drop] Whether the person has yet to move.
 * @property {?string} [opponent] The key that deals another game against the same opponent, if it is on offer.
 * @property {?string} [daily] The date of a daily deal.
 * @property {?string} [changed] How the opponent has changed since the game began.
 * @property {boolean} [counts] Whether it is a try at a daily deal that counts for the leaderboard.
 *
 * @typedef {(state: "preparing"|"thinking"|"away") => void} OnWait
 *
 * @typedef {object} Host What keeps a game. If it is handed a game that has changed since, it throws OutOfDate.
 * @property {() => Promise<Game>} current
 * @property {(game: Game, move: string, onWait: OnWait) => Promise<Game>} move One of the legal ones.
 * @property {(game: Game, onWait: OnWait) => Promise<Game>} reply Have the computer make one move.
 * @property {(game: Game) => Promise<Game>} takeBack
 * @property {() => Promise<Game>} resign
 * @property {() => Promise<void>} drop Forget the game, and leave it.
 * @property {(game: Game) => void} showResult
 * @property {(game: Game, onWait: OnWait, signal: AbortSignal) => Promise<Advice>} [hint]
 * @property {() => Promise<Game>} [acceptChange] Only for a host whose games can have `changed`.
 *
 * @typedef {object} Advice
 * @property {Played[]} plan
 * @property {string} reason What it reaches, blocks or keeps.
 */
export {};
