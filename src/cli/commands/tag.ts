// `godwit tag` and `godwit tags`: the user's own tags.
import type { Command } from "commander";
import { GodwitError, invalid } from "../../errors.js";
import { examples, wholeNumber } from "../arguments.js";
import { remark } from "../output.js";
import type { Session } from "../session.js";
import { table } from "../table.js";
import { countEntries } from "../wording.js";

const collect = (name: string, names: string[] = []) => [...names, name];

export function register(program: Command, session: Session): void {
  const tags = async () => (await session.reader()).tags;

  program
    .command("tag")
    .description("put tags on entries, or take them off; a tagged entry is kept like a starred one")
    .argument("<entries...>", "their ids")
    .option("--add <tag>", "a tag to put on; may be repeated", collect)
    .option("--remove <tag>", "a tag to take off; may be repeated", collect)
    .addHelpText("after", examples("tag 12 15 --add recipes", "tag 12 --remove later", "entries --tag recipes"))
    .action(async (entries: string[], changes: { add?: string[]; remove?: string[] }) => {
      const ids = entries.map(wholeNumber);
      if (!changes.add && !changes.remove) throw invalid("Say what to change: --add TAG or --remove TAG.");
      const result = await (await tags()).change(ids, changes);
      if (result.tagged) session.print(result, [`Changed the tags of ${countEntries(result.tagged)}.`]);
      if (result.unknown.length) throw new GodwitError("not-found", `There is no entry ${result.unknown.join(", ")}.`);
    });

  const all = program
    .command("tags")
    .description("list, rename and remove tags")
    .addHelpText("after", examples("tags", 'tags rename later "Read later"'));

  all
    .command("list", { isDefault: true })
    .description("list the tags that entries have")
    .action(async () => {
      const list = await (await tags()).list();
      session.print(
        list,
        table(list, [
          { heading: "TAG", text: ({ name }) => name, shrinkTo: 20 },
          { heading: "ENTRIES", text: ({ count }) => count, right: true },
          { heading: "UNREAD", text: ({ unread }) => unread, right: true },
        ]),
      );
      if (list.length === 0) remark("No tags yet. Try: godwit tag 12 --add recipes");
    });

  all
    .command("rename")
    .description("rename a tag, also in rules and saved searches")
    .argument("<tag>")
    .argument("<name>")
    .action(async (tag: string, name: string) => {
      const count = await (await tags()).rename(tag, name);
      session.print({ count }, [`Renamed the tag of ${countEntries(count)}.`]);
    });

  all
    .command("remove")
    .description("take a tag off all entries, which can then be pruned")
    .argument("<tag>")
    .action(async (tag: string) => {
      const count = await (await tags()).remove(tag);
      session.print({ count }, [`Took the tag off ${countEntries(count)}.`]);
    });
}
