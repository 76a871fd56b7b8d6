// Plays the first legal move, and keeps what it was told.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  appendFileSync("told.jsonl", `${line}\n`);
  const { type, legal } = JSON.parse(line);
  if (type === "move") console.log(JSON.stringify({ move: legal[0] }));
}
