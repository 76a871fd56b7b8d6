/** @file Cards, moves and results in words. */

export const KING = 13;
export const FACES = ["", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const HUMAN = 0;
export const YOU = "You"; // The person's name, where none is asked for.
export const DRAW = -1;
export const ADAPTIVE = "adaptive";
const LEVELS = ["beginner", "easy", "medium", "hard", "expert", "master", ADAPTIVE];
const SPOKEN = { 1: "ace", 11: "jack", 12: "queen", 13: "king" };

export const cardName = (card) => SPOKEN[card] ?? String(card);
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const listed = (parts) => new Intl.ListFormat("en-GB").format(parts);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const signed = (share) => `${Math.round(100 * share) < 0 ? "−" : "+"}${percent(Math.abs(share))}`;
export const cardsLost = (loss) => `${loss.toFixed(1)} cards`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => capital(text) + (/[.?!]$/.test(text) ? "" : ".");

/** A level's name as a title. Any other agent's name stays as it was typed. */
export const agentTitle = (name) => (LEVELS.includes(name) ? capital(name) : name);

/** The agents that were named on the command line, and then the levels from the weakest. */
export const byStrength = (opponents) =>
  opponents.toSorted((first, second) => LEVELS.indexOf(first.name) - LEVELS.indexOf(second.name));

/** What to say while an agent keeps the page waiting. */
export function waiting(who, state) {
  if (state === "thinking") return `${who} is thinking…`;
  if (state === "away") return "Waiting for the server…";
  return `${who} is getting ready. The first time, it is compiled, which can take a minute…`;
}

/**
 * Each card with where it came from and where it went. A run of cards names its stack once.
 * @param {import("./types.js").Played[]} moves
 */
export function planText(moves) {
  const parts = moves.map(({ move, card }, index) => {
    if (move === "pass") return "pass";
    const [[source, target], name] = [move.split("-"), cardName(card)];
    if (target[0] === "D") return `discard ${name} on pile ${target[1]}`;
    const from = { P: `pay-off ${name}`, H: `${name} from hand`, D: `${name} from pile ${source[1]}` }[
      source[0]
    ];
    const next = moves[index + 1]?.move;
    return next?.endsWith(target) ? `${from},` : `${from} to stack ${target[1]}${next ? ";" : ""}`;
  });
  return parts.join(" ");
}

/** A turn in brief, to follow its player's name. @param {import("./types.js").Played[]} moves */
export function turnText(moves) {
  const plays = moves.filter(({ move }) => move.includes("-C"));
  const cards = plays.map(({ move, card }) => cardName(card) + (move[0] === "P" ? " (pay-off)" : ""));
  const ending = moves
    .slice(plays.length)
    .map(({ card }) => (card ? `discarded ${cardName(card)}` : "passed"));
  return [...(cards.length ? [`played ${cards.join(", ")}`] : []), ...ending].join(", then ");
}

/**
 * Who won a game, and why.
 * @param {import("./types.js").Game} game
 * @param {string[]} names
 */
export function endingText({ result: { winner, ending, left, forfeiter }, rules }, names) {
  if (ending === "payoff") return `${names[winner]} played the last pay-off card, and won.`;
  if (ending === "forfeit") return `${names[forfeiter]} forfeited, so ${names[winner]} won.`;
  const cause = {
    stock: "The stock ran out",
    blocked: "Nobody could discard, and everyone passed without playing",
    limit: `The limit of ${count(rules.max_turns, "turn")} was reached`,
  }[ending];
  const cards = left.join(" to ");
  if (winner !== DRAW) return `${cause}. ${names[winner]} won with the fewest pay-off cards left: ${cards}.`;
  if (ending === "stock" && rules.stock_out === "draw") return `${cause}, which is a draw under these rules.`;
  return `${cause}. It is a draw, with a tie for the fewest pay-off cards: ${cards}.`;
}
