// Faults that are too slow for `npm test`, against dist/ and on loopback only.
// Usage: node soak/run.js [PART...] [--kills 200] [--feeds 10000] [--seed 1] [--engine sqlite|postgres] [--corpus FOLDER]
import { parseArgs } from "node:util";
import { openEngines } from "./support/engines.js";

const PARTS = ["publishers", "replay", "kills", "workers", "bad-servers", "full-disk", "cost"];

const text = (value) => ({ type: "string", default: value });
const options = { kills: text("200"), feeds: text("10000"), seed: text("1"), engine: text(""), corpus: text("") };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const settings = {
  corpus: values.corpus,
  kills: Number(values.kills),
  feeds: Number(values.feeds),
  seed: Number(values.seed),
};
if (!positionals.every((part) => PARTS.includes(part))) throw new Error(`The parts are ${PARTS.join(", ")}.`);

// So that the exit handlers end the cluster and the processes.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
setTimeout(() => {
  console.error("The soak has run for two hours, and is given up.");
  process.exit(1);
}, 2 * 3_600_000);

const engines = await openEngines(values.engine);
for (const part of positionals.length > 0 ? positionals : PARTS) {
  console.log(`\n== ${part}`);
  await (await import(`./${part}.js`)).run(engines, settings);
}
console.log("\nThe soak has passed.");
process.exit(0);
