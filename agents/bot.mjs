// A bot in JavaScript: one JSON message a line in, and one line out for each `move`.
//
//   spite tournament "cmd:node agents/bot.mjs" greedy
//
// Standard output is for answers alone. Log with console.error.

import { createInterface } from "node:readline";

const KING = 13;

// Higher is better: the pay-off card, then any plain card, then the tidiest discard.
function score(move, view) {
  if (move === "pass") return -100;
  const [source, target] = move.split("-");
  const me = view.players[view.seat];
  const index = (name) => Number(name.slice(1)) - 1;
  if (source === "P") return 100;

  const card = source[0] === "H" ? Number(source.slice(1)) : me.discards[index(source)].at(-1);
  if (target[0] === "C") {
    const opensPayoff = view.centre[index(target)].length + 2 === me.payoff_top;
    return card !== KING || opensPayoff ? 50 : -50;
  }
  const top = me.discards[index(target)].at(-1);
  if (card === KING) return -20;
  if (top === undefined) return -2;
  return card <= top ? card - top : -KING;
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  // `start` brings the rules and a seed, and `end` the result. This bot needs neither.
  if (message.type === "move") {
    const { view, legal } = message;
    const move = legal.reduce((best, next) => (score(next, view) > score(best, view) ? next : best));
    console.log(JSON.stringify({ move }));
  }
}
