// `godwit export`: writes the subscriptions as OPML, or all of the user's data.
import { pipeline } from "node:stream/promises";
import { invalid } from "../../errors.js";
import { command } from "../command.js";
import { writeOutput } from "../files.js";
import { existingReader, getReader, globalOptions, print, printDocument } from "../session.js";
import { count, size } from "../wording.js";

command("export", "write your subscriptions and folders as OPML, without passwords; or all of your data")
  .argument("[file]", "where to write; - is standard output", "-")
  .option("--full", "also entries, marks, history, saved searches, published feeds and feeds' passwords")
  .option("--overwrite", "replace the file if it exists")
  .examples("export > subscriptions.opml", "export subscriptions.opml", "export --full godwit.jsonl.gz")
  .action(async (file: string, { full, overwrite }: { full?: boolean; overwrite?: boolean }) => {
    if (full) return exportAll(file, overwrite);
    const reader = await (overwrite ? existingReader() : getReader());
    const feeds = await reader.feeds();
    const opml = await reader.exportOpml();
    const counts = { feeds: feeds.length, folders: new Set(feeds.flatMap(({ folder }) => folder ?? [])).size };
    if (file === "-") return printDocument({ ...counts, opml }, opml, "xml");
    // A paid feed carries its secret in its URL.
    await writeOutput(file, opml, { overwrite, mode: 0o600 });
    print(counts, [`Wrote ${count(counts.feeds, "feed")} to ${file}.`]);
  });

async function exportAll(file: string, overwrite?: boolean): Promise<void> {
  if (file === "-" && (globalOptions.json || process.stdout.isTTY)) {
    throw invalid("A full export is compressed. Name a file: godwit export --full godwit.jsonl.gz");
  }
  const { transfer } = await existingReader();
  if (file === "-") return pipeline(await transfer.exportAll(), process.stdout, { end: false });
  const { bytes } = await transfer.exportTo(file, { overwrite });
  print({ file, bytes }, [`Wrote ${size(bytes)} to ${file}. It holds your feeds' passwords: keep it private.`]);
}
