/** @file The menu: a name, the opponents, the daily deal, and the way to earlier games. */

import { request } from "./api.js";
import { face } from "./cards.js";
import { html, pause } from "./dom.js";
import { gamesSection, leaderboardSection, recordSection, runSection } from "./standings.js";
import { agentTitle, sentence, waiting } from "./words.js";

const MAX_NAME = 24;
const DEFAULT_NAME = "Player";
const TYPING_MS = 250;
const WARM_UP_CHECK_MS = 1500;
const EMBLEMS = { easy: [1, 2, 3], medium: [6, 7, 8], hard: [11, 12, 13] };
const OTHER_EMBLEM = [4, 13, 9];

/** @type {import("./main.js").Screen} */
export async function lobbyScreen(main, signal) {
  const lobby = await request("lobby", { signal });
  const name = html("input", {
    maxlength: MAX_NAME,
    placeholder: DEFAULT_NAME,
    value: lobby.player,
    autocomplete: "nickname",
  });
  const player = () => name.value.trim() || DEFAULT_NAME;
  const problem = html("p.warning", { role: "alert" });
  const complain = (error) => (problem.textContent = sentence(error.message));

  let isDealing = false;
  async function deal(path, choice) {
    if (isDealing) return;
    isDealing = true;
    try {
      const { id } = await request(path, { body: { player: player(), ...choice }, signal });
      location.hash = `game/${id}`;
    } catch (error) {
      isDealing = false;
      complain(error);
    }
  }

  const standings = html("div.standings");
  const showStandings = (news) =>
    standings.replaceChildren(
      html(
        "div",
        {},
        dailySection(news.daily, () => deal("daily", {})),
        gamesSection(news.games),
      ),
      html("div", {}, recordSection(news.record), lobby.run && runSection(lobby.run)),
    );
  let typing;
  name.addEventListener("input", () => {
    const refresh = () => request(`lobby?${new URLSearchParams({ player: player() })}`, { signal });
    clearTimeout(typing);
    typing = setTimeout(() => refresh().then(showStandings, complain), TYPING_MS);
  });

  showStandings(lobby);
  const tiles = lobby.opponents.map((opponent) =>
    tile(opponent, () => deal("games", { opponent: opponent.key })),
  );
  const resume =
    lobby.current && html("a.button.primary", { href: `#game/${lobby.current}` }, "Back to your game");
  main.replaceChildren(
    html(
      "div.lobby",
      {},
      html(
        "div.welcome",
        {},
        html("h1", {}, "Choose your opponent"),
        resume,
        html("label", {}, "Your name", name),
      ),
      problem,
      lobby.warming_up && warmUpNotice(signal),
      html("div.opponents", {}, tiles),
      standings,
    ),
  );
  return { rules: lobby.opponents[0].rules, subtitle: "" };
}

/** A notice that goes away once the server has its agents ready. */
function warmUpNotice(signal) {
  const notice = html("p.note.slow", { role: "status" }, waiting("The table", "preparing"));
  const watch = async () => {
    do await pause(WARM_UP_CHECK_MS);
    while ((await request("lobby", { signal })).warming_up);
  };
  const remove = () => notice.remove();
  watch().then(remove, remove);
  return notice;
}

function tile({ name, rules }, onclick) {
  const emblem = Object.hasOwn(EMBLEMS, name) ? EMBLEMS[name] : OTHER_EMBLEM;
  return html(
    "button.tile",
    { onclick },
    html(
      "span.emblem",
      {},
      emblem.map((rank) => face(rank)),
    ),
    html("strong", { title: name }, agentTitle(name)),
    html("span.note", {}, `Piles of ${rules.payoff}`),
  );
}

function dailySection(daily, onclick) {
  const label = !daily.tries.length
    ? "Play today's deal"
    : daily.tries.at(-1).result
      ? "Try it again"
      : "Go on";
  const rules = `${daily.date} (UTC): the same cards for everyone, against ${agentTitle(daily.opponent.name)}.`;
  return html(
    "section.box.daily",
    {},
    html("div.heading", {}, html("h2", {}, "Daily deal"), html("button.primary", { onclick }, label)),
    html("p.note", {}, `${rules} Your first try counts, if you take no hint.`),
    leaderboardSection(daily),
  );
}
