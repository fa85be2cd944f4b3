// `godwit prune`, `backup` and `copy`: look after the database.
import { parseDuration } from "../../duration.js";
import type { FeedRef } from "../../reader/types.js";
import { FEED, feedRef } from "../arguments.js";
import { command } from "../command.js";
import { progressBar } from "../progress.js";
import { existingReader, print } from "../session.js";
import { count, countEntries, size } from "../wording.js";

command("prune", "delete old entries that are read, and neither starred nor tagged")
  .requiredOption(
    "--older-than <time>",
    "their least age, such as 90d; a feed's first entries go by their dates",
    (text) => parseDuration(text),
  )
  .option("--feed <feed>", `only this feed: ${FEED}`, feedRef)
  .examples("prune --older-than 90d", "prune --older-than 2w --feed 3")
  .withReader(async (reader, options: { olderThan: number; feed?: FeedRef }) => {
    const pruned = await reader.prune(options);
    print({ pruned }, [`Deleted ${countEntries(pruned)}. Unread, starred and tagged entries stay.`]);
  });

command("backup", "copy the SQLite database, with all its users, while it is in use")
  .argument("<file>", "where to write; to restore, use it as the database")
  .option("--overwrite", "replace the file if it exists")
  .examples("backup godwit-backup.db", "--db godwit-backup.db feeds")
  .action(async (file: string, options: { overwrite?: boolean }) => {
    const { bytes } = await (await existingReader()).transfer.backup(file, options);
    print({ file, bytes }, [`Wrote ${size(bytes)} to ${file}.`]);
  });

command("copy", "copy the whole SQLite database to an empty PostgreSQL one, ids kept")
  .argument("<url>", "the postgres:// URL; its password may be in PGPASSWORD")
  .examples("--db godwit.db copy postgres://godwit@localhost/godwit")
  .action(async (url: string) => {
    const { transfer } = await existingReader();
    const bar = progressBar();
    const rows = await transfer
      .copyTo(url, { onProgress: (done, total) => bar.update(done, total, "rows") })
      .finally(bar.end);
    print(rows, [
      `Copied ${count(rows.users ?? 0, "user")} and ${countEntries(rows.entries ?? 0)}.`,
      "From now on, give that URL as --db or GODWIT_DB. Later changes to the SQLite file are not copied.",
    ]);
  });
