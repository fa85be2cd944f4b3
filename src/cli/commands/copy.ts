import type { Command } from "commander";
import { examples } from "../arguments.js";
import { existingReader } from "../existing-reader.js";
import { progressBar } from "../progress.js";
import type { Session } from "../session.js";
import { count, countEntries } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("copy")
    .description("copy the whole SQLite database to an empty PostgreSQL one, ids kept")
    .argument("<url>", "the postgres:// URL; its password may be in PGPASSWORD")
    .addHelpText("after", examples("--db godwit.db copy postgres://godwit@localhost/godwit"))
    .action(async (url: string) => {
      const { transfer } = await existingReader(session);
      const bar = progressBar();
      const rows = await transfer
        .copyTo(url, { onProgress: (done, total) => bar.update(done, total, "rows") })
        .finally(bar.end);
      session.print(rows, [
        `Copied ${count(rows.users ?? 0, "user")} and ${countEntries(rows.entries ?? 0)}.`,
        "From now on, give that URL as --db or GODWIT_DB. Later changes to the SQLite file are not copied.",
      ]);
    });
}
