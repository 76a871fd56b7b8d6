// There is no network.js: the export puts the twin of the levels' network in its place.

export { CARD, evaluationOf } from "./learned/network.js";
