/** @file The menu: who is playing, their unfinished games, the opponents and the standings. */

import { Slot, html } from "../../../board/dom.js";
import { tile } from "../../../board/tile.js";
import { ADAPTIVE, agentTitle, byStrength, count, sentence, waiting } from "../../../board/words.js";
import { request } from "./api.js";
import { dealer } from "./deal.js";
import { NamePicker } from "./people.js";
import { gamesSection, leaderboardSection, recordSection, runSection } from "./standings.js";

const TYPING_MS = 200;
const REFRESH_MS = 5000; // So the page learns of midnight, of other tabs and of the end of compiling.
const [GAMES_AT_FIRST, MORE_GAMES] = [6, 30];

/** @type {import("./main.js").Screen} */
export async function lobbyScreen(main, signal) {
  const lobby = new Lobby(signal);
  const { opponents } = await lobby.refresh();
  main.replaceChildren(lobby.element);
  return { rules: opponents[0].rules, subtitle: "" };
}

class Lobby {
  #signal;
  #timer;
  #wanted = new AbortController();
  #problem = html("p.warning", { role: "alert" });
  #trouble = html("p.warning", { role: "alert" }); // With the last refresh.
  #gamesListed = GAMES_AT_FIRST;
  #deal;
  #picker = new NamePicker(() => this.#nameChanged());
  #unfinished = new Slot("div.unfinished", unfinishedGames);
  #notices = new Slot("div.notices", notices);
  #tiles = new Slot("div.opponents", (opponents) => byStrength(opponents).map((each) => this.#tile(each)));
  #daily = new Slot("section.box.daily", (daily) => dailyDeal(daily, () => this.#dealTo("daily")));
  #games = new Slot("section.box.games", (finished) => gamesSection(finished, () => this.#listMore()));
  #record = new Slot("section.box.record", recordSection);
  #run = new Slot("section.box.run", (run) => run && runSection(run));

  constructor(signal) {
    this.#signal = signal;
    this.#deal = dealer(this.#problem, signal);
    const column = (...slots) =>
      html(
        "div",
        {},
        slots.map((slot) => slot.element),
      );
    this.element = html(
      "div.lobby",
      {},
      this.#picker.element,
      this.#unfinished.element,
      html("h1", {}, "Choose your opponent"),
      this.#problem,
      this.#trouble,
      this.#tiles.element,
      this.#notices.element,
      html("div.standings", {}, column(this.#daily, this.#games), column(this.#record, this.#run)),
    );
    addEventListener("focus", () => this.#refreshIn(0), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  async refresh() {
    const player = this.#picker.name;
    const signal = AbortSignal.any([this.#signal, this.#wanted.signal]);
    const lobby = await request(
      `lobby?${new URLSearchParams({ player, games: String(this.#gamesListed) })}`,
      { signal },
    );
    this.#trouble.textContent = "";
    this.#picker.offer(lobby.players);
    this.#unfinished.show({ player, games: lobby.unfinished });
    this.#notices.show({ isWarmingUp: lobby.warming_up, damaged: lobby.damaged });
    this.#tiles.show(lobby.opponents);
    this.#daily.show(lobby.daily);
    this.#games.show(lobby.finished);
    this.#record.show({ player, record: lobby.record });
    this.#run.show(lobby.run);
    this.#refreshIn(REFRESH_MS);
    return lobby;
  }

  #listMore() {
    this.#gamesListed += MORE_GAMES;
    this.#refreshIn(0);
  }

  #nameChanged() {
    this.#unfinished.show({ player: "", games: [] }); // The last name's games must not be on offer meanwhile.
    this.#refreshIn(TYPING_MS);
  }

  /** An answer that is still on its way is dropped, since it may be about another name. */
  #refreshIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#wanted.abort();
    const { signal } = (this.#wanted = new AbortController());
    const complain = (error) => {
      if (signal.aborted || this.#signal.aborted) return;
      this.#trouble.textContent = sentence(error.message);
      this.#refreshIn(REFRESH_MS);
    };
    this.#timer = setTimeout(() => this.refresh().catch(complain), milliseconds);
  }

  #dealTo(path, choice) {
    const player = this.#picker.require();
    if (player) this.#deal(path, { player, ...choice });
  }

  #tile({ key, name, rules }) {
    const note = name === ADAPTIVE ? "Keeps it even" : `Piles of ${rules.payoff}`;
    return tile(name, note, () => this.#dealTo("games", { opponent: key }));
  }
}

function unfinishedGames({ player, games }) {
  if (!player) return html("p.note", {}, "Your name brings back your own games and your record.");
  if (!games.length) return html("p.note", {}, html("bdi", {}, player), " has no unfinished game.");
  return games.map(({ id, opponent, daily, moves }, index) =>
    html(
      index ? "a.button" : "a.button.primary",
      { href: `#game/${id}` },
      index ? "Go on" : "Back to your game",
      html("small", {}, `${daily ? `Daily deal ${daily}` : agentTitle(opponent)}, ${count(moves, "move")}`),
    ),
  );
}

function notices({ isWarmingUp, damaged }) {
  return [
    isWarmingUp && html("p.note.slow", { role: "status" }, waiting("The table", "preparing")),
    ...damaged.map((text) =>
      html("p.warning", {}, `${sentence(text)} It is left out, and stays in the file.`),
    ),
  ];
}

function dailyDeal(daily, onclick) {
  const last = daily.last_try;
  const label = !last ? "Play today's deal" : last.result ? "Try it again" : "Go on";
  const rules = `${daily.date} (UTC): the same cards for everyone, against ${agentTitle(daily.opponent.name)}.`;
  const counting =
    last && (last.result || !last.counts)
      ? "You have had the try that counts. From here on it is practice."
      : "Your first try counts, if you finish it without a hint.";
  return [
    html("div.heading", {}, html("h2", {}, "Daily deal"), html("button.primary", { onclick }, label)),
    html("p.note", {}, `${rules} ${counting}`),
    leaderboardSection(daily),
  ];
}
