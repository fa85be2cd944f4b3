import { isFancy, plain } from "./output.js";
import { startOf } from "./table.js";

const CELLS = 20;
const CLEAR_LINE = "\r\x1b[K";

/** A bar on standard error, drawn only where that is a terminal. */
export function progressBar(): { update(done: number, total: number, label: string): void; end(): void } {
  let drawnAt = 0;
  return {
    update(done, total, label) {
      if (!isFancy(process.stderr) || Date.now() - drawnAt < 50) return;
      drawnAt = Date.now();
      const bar = "█".repeat(Math.round((CELLS * done) / Math.max(1, done, total))).padEnd(CELLS, "░");
      const line = `${bar} ${done}/${total} ${plain(label)}`;
      process.stderr.write(CLEAR_LINE + startOf(line, (process.stderr.columns || 80) - 1));
    },
    end() {
      if (drawnAt) process.stderr.write(CLEAR_LINE);
    },
  };
}
