/** @file Moving the skill after each game, so that a player wins a chosen share of their games. */

/** @import { NextSkill } from "./public.js" */
import { clamp } from "./cards.js";
import { checkChoice, checkedShare, fieldsOf, InputError, shown, wholeNumber } from "./checks.js";

// Steps shrink as games add up, but only to LEAST_STEP, which still follows a player who improves.
const STEP_SCALE = 3;
const STEP_DELAY = 5;
const LEAST_STEP = 0.05;
const USUAL_GAMES = 15; // For a game that keeps no count.

const RESULTS = ["loss", "draw", "win"];

/** @type {NextSkill} */
export const nextSkill = (skill, result, options = {}) => {
  const { target = 0.5, games = USUAL_GAMES, ...others } = fieldsOf("options", options);
  const [unknown] = Object.keys(others);
  if (unknown) throw new InputError(`unknown option ${shown(unknown)}; the options are target, games`);
  checkChoice("result", result, [...RESULTS, 0, 0.5, 1]);
  const score = typeof result === "number" ? result : RESULTS.indexOf(result) / 2;
  const played = wholeNumber("games", games, 0, Number.MAX_SAFE_INTEGER);
  const step = Math.max(STEP_SCALE / (played + STEP_DELAY), LEAST_STEP);
  const surprise = score - checkedShare("target", target);
  // Moving the root makes steps small near the top, so one loss does not pull a strong player far off it.
  const root = clamp(Math.sqrt(1 - checkedShare("skill", skill)) - step * surprise, 0, 1);
  return 1 - root * root;
};
