/** @file Cards, moves and results in words. */

export const KING = 13;
export const FACES = ["", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const HUMAN = 0;
export const DRAW = -1;
export const ADAPTIVE = "adaptive";
const LEVELS = ["beginner", "easy", "medium", "hard", "expert", "master", ADAPTIVE];
const SPOKEN = { 1: "ace", 11: "jack", 12: "queen", 13: "king" };

export const cardName = (card) => SPOKEN[card] ?? String(card);
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const signed = (share) => `${Math.round(100 * share) < 0 ? "−" : "+"}${percent(Math.abs(share))}`;
/** A loss is an estimate, so a small one can come out below nothing. */
export const cardsLost = (loss) => `${Math.max(loss, 0).toFixed(1)} cards`;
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

/** @param {import("./types.js").Played} played */
export function moveText({ move, card }) {
  if (move === "pass") return "pass";
  const [source, target] = move.split("-");
  if (target[0] === "D") return `${cardName(card)} to discard pile ${target[1]}`;
  const from = { P: "the pay-off pile", H: "the hand", D: `discard pile ${source[1]}` }[source[0]];
  return `${cardName(card)} from ${from} to stack ${target[1]}`;
}

/** @param {import("./types.js").Played[]} moves */
export function planText([first, ...rest]) {
  const brief = ({ move, card }) => {
    if (card === null) return "pass";
    if (move.includes("-D")) return `discard ${cardName(card)} on pile ${move.at(-1)}`;
    return (move[0] === "P" ? "pay-off " : "") + cardName(card);
  };
  return moveText(first) + (rest.length ? `; then ${rest.map(brief).join(", ")}` : "");
}

/**
 * Why a game ended as it did.
 * @param {import("./types.js").Game} game
 * @param {string[]} names
 */
export function endingText({ result: { winner, ending, left }, rules }, names) {
  if (ending === "payoff") return `${names[winner]} played the last pay-off card.`;
  if (ending === "forfeit") return `${names[winner]} won by forfeit.`;
  const cause =
    ending === "stock" ? "The stock ran out" : `The limit of ${rules.max_turns} turns was reached`;
  if (winner !== DRAW) return `${cause}, and the fewest pay-off cards left wins: ${left.join(" to ")}.`;
  if (ending === "stock" && rules.stock_out === "draw") return `${cause}, which is a draw under these rules.`;
  return `${cause} with a tie for the fewest pay-off cards: ${left.join(" to ")}.`;
}
