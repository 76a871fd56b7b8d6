// A small computer player, such as a game may already have. Its one knob is `care`, from 0 to 100:
// the percentage of its moves that it thinks about. Otherwise it plays its pay-off card, or any move.

const KING = 13;
const PAYOFF = 100; // The score of playing the pay-off card.

export function chooseMove(view, legal, { care }, random = Math.random) {
  const scores = legal.map((move) => score(move, view));
  const best = Math.max(...scores);
  if (best === PAYOFF || random() * 100 < care) return legal[scores.indexOf(best)];
  return legal[Math.floor(random() * legal.length)];
}

// Higher is better: the pay-off card, then any plain card, then the tidiest discard.
function score(move, view) {
  if (move === "pass") return -100;
  const [source, target] = move.split("-");
  if (source === "P") return PAYOFF;

  const me = view.players[view.seat];
  const number = (name) => Number(name.slice(1));
  const card = source[0] === "H" ? number(source) : me.discards[number(source) - 1].at(-1);
  if (target[0] === "C") {
    const opensPayoff = view.centre[number(target) - 1].length + 2 === me.payoff_top;
    if (opensPayoff) return 60;
    return card === KING ? -50 : 50;
  }
  const top = me.discards[number(target) - 1].at(-1);
  if (card === KING) return -20;
  if (top === undefined) return -2;
  return card <= top ? card - top : -KING;
}
