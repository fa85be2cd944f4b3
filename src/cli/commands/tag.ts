// `godwit tag` and `godwit tags`: the user's own tags.
import { GodwitError, invalid } from "../../errors.js";
import { repeated, wholeNumber } from "../arguments.js";
import { command } from "../command.js";
import { getReader, print, printTable } from "../session.js";
import { countEntries } from "../wording.js";

command("tag", "put tags on entries, or take them off; a tagged entry is kept like a starred one")
  .argument("<entries...>", "their ids")
  .option("--add <tag>", "a tag to put on; may be repeated", repeated)
  .option("--remove <tag>", "a tag to take off; may be repeated", repeated)
  .examples("tag 12 15 --add recipes", "tag 12 --remove later", "entries --tag recipes")
  .action(async (entries: string[], changes: { add?: string[]; remove?: string[] }) => {
    const ids = entries.map(wholeNumber);
    if (!changes.add && !changes.remove) throw invalid("Say what to change: --add TAG or --remove TAG.");
    const result = await (await getReader()).tags.change(ids, changes);
    if (result.tagged) print(result, [`Changed the tags of ${countEntries(result.tagged)}.`]);
    if (result.unknown.length) throw new GodwitError("not-found", `There is no entry ${result.unknown.join(", ")}.`);
  });

const group = command("tags", "list, rename and remove tags").examples("tags", 'tags rename later "Read later"');

group.subcommand("list", "list the tags that entries have", { isDefault: true }).withReader(async ({ tags }) => {
  printTable(await tags.list(), "No tags yet. Try: godwit tag 12 --add recipes", [
    { heading: "TAG", text: ({ name }) => name, shrinkTo: 20 },
    { heading: "ENTRIES", text: ({ count }) => count, right: true },
    { heading: "UNREAD", text: ({ unread }) => unread, right: true },
  ]);
});

group
  .subcommand("rename", "rename a tag, also in rules and saved searches")
  .argument("<tag>")
  .argument("<name>")
  .withReader(async ({ tags }, tag: string, name: string) => {
    const count = await tags.rename(tag, name);
    print({ count }, [`Renamed the tag of ${countEntries(count)}.`]);
  });

group
  .subcommand("remove", "take a tag off all entries, which can then be pruned")
  .argument("<tag>")
  .withReader(async ({ tags }, tag: string) => {
    const count = await tags.remove(tag);
    print({ count }, [`Took the tag off ${countEntries(count)}.`]);
  });
