// What page.html defines before these modules run.

declare const SpiteLevels: typeof import("../player/public.js");

declare const PAGE: {
  /** A number that follows from the levels, and from nothing else. */
  id: number;
  /** The version of the rows of results. */
  format: number;
  /** Easiest first, each with the cells that name it in a row. */
  levels: { name: string; agent: string; fingerprint: string; rules: string }[];
  /** Every level with its target and its piles, as a row lists them. */
  levelsCell: string;
};
