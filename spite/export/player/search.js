/** @file Choosing a plan: look at whole turns breadth first, weigh them, and write out the best. */

/** @import { Move, Rules, Settings } from "./public.js" */
/** @import { Candidate, CheckedView, Node, Table } from "./types.js" */
import { Judge, OPEN, WON } from "./candidates.js";
import { ACE, rankAfter } from "./cards.js";
import { drawHandicaps } from "./handicaps.js";
import { owesAce, resultOfBlock } from "./legal.js";
import { canGoOn, endAt, lineTo, rootOf, tableOf, TURN_OVER } from "./table.js";
import { Tree } from "./tree.js";

/** @type {(view: CheckedView, rules: Rules, settings: Settings, seed: number) => Move[]} */
export function search(view, rules, settings, seed) {
  const table = tableOf(view, rules);
  const handicaps = drawHandicaps(table, settings, seed);
  const judge = new Judge(table, settings, handicaps);
  let start = rootOf(table);
  for (;;) {
    const seen = look(judge, start);
    const proven = handicaps.proves ? checkLastCards(judge, start, bestOf(seen).certainty) : [];
    const best = bestOf([...seen, ...proven]);
    const atHorizon = best.node.plays - start.plays >= handicaps.horizon;
    if (proven.length > 0 || !atHorizon || !canGoOn(table, best.node) || best.certainty === WON) {
      return movesOf(table, best);
    }
    // A player who sees only so far plays that far, and then looks again.
    start = best.node;
  }
}

/** @type {(candidates: Candidate[]) => Candidate} Among equals the first, so shorter plans win ties. */
const bestOf = (candidates) => candidates.reduce((best, next) => (next.priority > best.priority ? next : best));

/** @type {(judge: Judge, start: Node) => Candidate[]} */
function look(judge, start) {
  const { table, settings, handicaps } = judge;
  const tree = new Tree(table.rules, table.me.payoff_top, start);
  const candidates = [];
  // The loop also reaches the nodes that it adds.
  for (const node of tree.nodes) {
    const mustGoOn = canGoOn(table, node) && owesAce(table, node);
    if (canGoOn(table, node)) {
      const canPay = tree.payoffRanks(node).length > 0;
      // The pay-off card is never too far away to see, nor beyond the budget.
      tree.growByPayoff(node, Infinity);
      if (settings.eager && canPay && resultOfBlock(table, node) !== 1) continue;
      if (node.plays - start.plays < handicaps.horizon)
        tree.growByOthers(node, settings.nodes, handicaps.overlooked);
      const overdue = mustGoOn ? ACE : judge.overdueRank(node);
      if (overdue && !canPay) tree.growByHeld(node, overdue); // So that some plan ends as it should.
    }
    if (!mustGoOn) candidates.push(judge.weigh(start, node));
  }
  const beam = candidates
    .filter((candidate) => candidate.discard)
    .sort((a, b) => b.priority - a.priority)
    .slice(0, settings.beam);
  return candidates.concat(...beam.map((candidate) => judge.weighOtherDiscards(candidate)));
}

/** @type {(judge: Judge, start: Node, certainty: number) => Candidate[]} A missed win or safe turn. */
function checkLastCards(judge, start, certainty) {
  const { table, prover } = judge;
  let found = certainty < WON && table.me.payoff_size === 1 ? prover.findPayoff(start) : null;
  if (!found && certainty < OPEN && table.rival.payoff_size === 1) found = prover.findSafety(start);
  if (!found) return [];
  const firstToReveal = lineTo(found).find((node) => endAt(table, node) !== TURN_OVER);
  const candidate = judge.weigh(start, firstToReveal ?? found);
  return [candidate, ...judge.weighOtherDiscards(candidate)];
}

/** @type {(table: Table, candidate: Candidate) => Move[]} Each card goes on the first stack that wants it. */
function movesOf(table, { node, discard }) {
  const wanted = table.view.centre.map((stack) => stack.length + 1);
  const moves = lineTo(node).map(({ source, rank }) => {
    const stack = wanted.indexOf(rank);
    wanted[stack] = rankAfter(rank);
    return `${source}-C${stack + 1}`;
  });
  if (discard) return [...moves, `H${discard.card}-D${discard.pile + 1}`];
  return canGoOn(table, node) ? [...moves, "pass"] : moves;
}
