/** @file The suits and the court figures, which every card refers to. */

import { svg } from "./dom.js";

const path = (d, fill) => svg("path", { d, fill });
const dot = (cx, cy, r, fill) => svg("circle", { cx, cy, r, fill });
const stroke = (d) =>
  svg("path", { d, fill: "none", stroke: "#40302a", "stroke-width": 1.4, "stroke-linecap": "round" });
const suit = (id, ...parts) => svg("symbol", { id, viewBox: "0 0 20 20" }, parts);

export const artwork = svg(
  "svg",
  { class: "artwork", "aria-hidden": "true" },
  suit(
    "spades",
    path(
      "M10 0C8 4 1 7.5 1 12a4.3 4.3 0 0 0 7.9 2.3C8.7 17 8 18.5 6.5 20h7c-1.5-1.5-2.2-3-2.4-5.7A4.3 4.3 0 0 0 19 12c0-4.5-7-8-9-12z",
    ),
  ),
  suit(
    "clubs",
    dot(10, 4.7, 4.5),
    dot(4.7, 11.8, 4.5),
    dot(15.3, 11.8, 4.5),
    path("M8 8h4l-1 5c0 3.5 1 5.5 2.5 7h-7C8 18.5 9 16.5 9 13z"),
  ),
  suit(
    "hearts",
    path("M10 19.5C8 15 .5 11 .5 6A4.9 4.9 0 0 1 10 4.5 4.9 4.9 0 0 1 19.5 6c0 5-7.5 9-9.5 13.5z"),
  ),
  suit("diamonds", path("M10 0q3.5 5.5 8 10-4.5 4.5-8 10-3.5-5.5-8-10 4.5-4.5 8-10z")),
  svg(
    "g",
    { id: "sitter" },
    path("M15 130c1-20 11-29 27-33h16c16 4 26 13 27 33z"),
    path("M31 101l11-4 8 14 8-14 11 4-16 29h-6z", "#e9b949"),
    path("M43 88h14v10l-7 13-7-13z", "#f7dcbc"),
    svg("ellipse", { fill: "#fde8cd", cx: 50, cy: 77, rx: 13.5, ry: 16 }),
    stroke("M41 72l6 2m12-2-6 2m-7 12q5 2.5 9-1.5"),
    dot(44.5, 76.5, 1.4, "#40302a"),
    dot(55.5, 76.5, 1.4, "#40302a"),
  ),
  svg(
    "g",
    { id: "court-11" },
    path("M33 66h34l2 22q-19 8-38 0z", "#8a5a2b"),
    svg("use", { href: "#sitter" }),
    path("M55 57q5-17 24-15-3 15-24 15z", "#e9b949"),
    path("M29 66q-1-15 22-15 20 0 20 14-21 5-42 1z"),
  ),
  svg(
    "g",
    { id: "court-12" },
    path("M35 63h30q8 15 8 38-23 7-46 0 0-23 8-38z", "#40302a"),
    svg("use", { href: "#sitter" }),
    path("M35 67l-4-17 11 8 8-14 8 14 11-8-4 17q-15-4-30 0z", "#e9b949"),
    dot(50, 44, 2.5),
    dot(31, 50, 2.2),
    dot(69, 50, 2.2),
  ),
  svg(
    "g",
    { id: "court-13" },
    path("M34 64h32l4 26H30z", "#b9b4ad"),
    svg("use", { href: "#sitter" }),
    path("M36 78q3 6 7 5 7-4 14 0 4 1 7-5 2 20-14 29-16-9-14-29z", "#d9d5cf"),
    stroke("M46 88q5 2 8-1"),
    path("M34 68l-4-23 10 10 10-14 10 14 10-10-4 23z", "#e0a520"),
    dot(50, 61, 3),
  ),
);
