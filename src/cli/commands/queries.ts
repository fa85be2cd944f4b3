import { type Command, Option } from "commander";
import { invalid } from "../../errors.js";
import type { QueryChanges, SavedQuery } from "../../reader/rules/types.js";
import { examples, wholeNumber } from "../arguments.js";
import { type ListOptions, printEntries, withListOptions } from "../entry-list.js";
import { remark } from "../output.js";
import type { Session } from "../session.js";
import { table } from "../table.js";
import { countEntries } from "../wording.js";

type Options = { name?: string; query?: string; mark?: "read" | "starred" | "nothing" };

const mark = () =>
  new Option("--mark <mark>", "what to mark arriving entries that match").choices(["read", "starred", "nothing"]);
const changesOf = ({ mark, ...rest }: Options): QueryChanges => ({ ...rest, action: mark === "nothing" ? null : mark });
const describe = ({ id, name, action }: SavedQuery) => `${action ? "rule" : "saved search"} ${id}, “${name}”`;

export function register(program: Command, session: Session): void {
  const queries = program
    .command("queries")
    .description("keep saved searches and rules")
    .addHelpText(
      "after",
      examples(
        "queries add godwit OR curlew --name Waders",
        "queries add title:sponsored --mark read",
        "queries show 1",
      ),
    );
  const saved = async () => (await session.reader()).queries;
  const withId = (name: string, description: string) =>
    queries.command(name).description(description).argument("<id>", "a saved search's or rule's id", wholeNumber);
  // Unknown options are let through, so that -word is part of the query.
  const withQuery = (name: string, description: string) =>
    queries.command(name).description(description).argument("<query...>", "as for search").allowUnknownOption();
  const joined = (words: string[]) => {
    const option = words.find((word) => word.startsWith("--"));
    if (option) throw invalid(`There is no option ${option}. To match that word, leave out its dashes.`);
    return words.join(" ");
  };

  queries
    .command("list", { isDefault: true })
    .description("list them, rules in the order that they run")
    .action(async () => {
      const all = await (await saved()).list();
      session.print(
        all,
        table(all, [
          { heading: "ID", text: ({ id }) => id, right: true },
          { heading: "NAME", text: ({ name }) => name, shrinkTo: 16 },
          { heading: "MARKS", text: ({ action }) => action, style: () => "yellow" },
          { heading: "QUERY", text: ({ query }) => query, shrinkTo: 30 },
        ]),
      );
      if (all.length === 0) remark("No saved searches or rules.");
    });

  withQuery("add", "save a search or, with --mark, a rule")
    .option("--name <name>", "its name (default: the query)")
    .addOption(mark())
    .action(async (words: string[], options: Options) => {
      const added = await (await saved()).add({ ...changesOf(options), query: joined(words) });
      const count = await (await session.reader()).countEntries({ query: added.query });
      const hint = added.action && count > 0 ? ` To mark those too: godwit queries apply ${added.id}` : "";
      session.print(added, [`Added ${describe(added)}. It matches ${countEntries(count)} today.${hint}`]);
    });

  withQuery("preview", "show what a query matches today").action(async (words: string[]) => {
    const preview = await (await saved()).preview(joined(words));
    if (session.json) return session.print(preview, []);
    await printEntries(session, {}, async () => ({ items: preview.items, cursor: null, latestId: 0 }));
    if (preview.count > 0) remark(`It matches ${countEntries(preview.count)} today, ${preview.unread} unread.`);
  });

  withListOptions(withId("show", "list the entries that one matches")).action(
    async (id: number, options: ListOptions) => {
      const { query } = await (await saved()).get(id);
      await printEntries(session, options, (reader, which) => reader.search(query, which));
    },
  );

  withId("edit", "change one")
    .option("--name <name>", "its name")
    .option("--query <query>", "its query")
    .addOption(mark())
    .action(async (id: number, options: Options) => {
      if (!Object.keys(options).length) throw invalid("Say what to change: --name, --query or --mark.");
      const changed = await (await saved()).edit(id, changesOf(options));
      session.print(changed, [`Changed ${describe(changed)}.`]);
    });

  withId("apply", "run a rule on the entries that are there already").action(async (id: number) => {
    const { count, undo } = await (await saved()).apply(id);
    const hint = undo !== null && count > 0 ? ` To take that back: godwit mark unread --undo ${undo}` : "";
    session.print({ count, undo }, [`Marked ${countEntries(count)}.${hint}`]);
  });

  withId("remove", "delete one; the marks that it made stay").action(async (id: number) => {
    const removed = await (await saved()).get(id);
    await (await saved()).remove(id);
    session.print(removed, [`Removed ${describe(removed)}.`]);
  });
}
