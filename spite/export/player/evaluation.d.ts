// There is no evaluation.js: the export puts the levels' own in its place, this one or the twin of a network.

export { evaluationOf } from "./handwritten.js";
