// There is no evaluation.js: the export puts the levels' own in its place, this one or learned/network.js.

export { evaluationOf } from "./handwritten.js";
