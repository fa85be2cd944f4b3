// `godwit queries`: saved searches and rules.
import { Argument, Option } from "commander";
import { invalid } from "../../errors.js";
import { isRule, READY_MADE_RULES } from "../../model/rule.js";
import type { NewQuery, QueryChanges, SavedQuery } from "../../model/saved-query.js";
import { wholeNumber } from "../arguments.js";
import { type Command, command } from "../command.js";
import { type ListOptions, printEntries, printEntryTable, withListOptions } from "../entry-list.js";
import { remark } from "../output.js";
import { getReader, globalOptions, print, printTable } from "../session.js";
import { countEntries } from "../wording.js";

type Options = {
  name?: string;
  query?: string;
  mark?: "read" | "starred" | "nothing";
  tag?: string | false;
  send?: string | false;
};

const withActions = (command: Command) =>
  command
    .addOption(
      new Option("--mark <mark>", "what to mark arriving entries that match").choices(["read", "starred", "nothing"]),
    )
    .option("--tag <tag>", "a tag to put on them")
    .option("--send <destination>", "where to send the new ones; see: godwit destinations");
const changesOf = ({ mark, tag, send, ...rest }: Options): QueryChanges => ({
  ...rest,
  action: mark === "nothing" ? null : mark,
  tag: tag === false ? null : tag,
  send: send === false ? null : send,
});
const describe = (saved: SavedQuery) => `${isRule(saved) ? "rule" : "saved search"} ${saved.id}, “${saved.name}”`;
const actionsOf = ({ action, tag, send }: SavedQuery) =>
  [action, tag && `tag ${tag}`, send && `send to ${send}`].filter(Boolean).join(", ");

function warn({ warnings }: { warnings: string[] }): void {
  for (const warning of warnings) remark(`Warning: ${warning}`);
}

const group = command("queries", "keep saved searches and rules").examples(
  "queries add godwit OR curlew --name Waders",
  "queries add title:sponsored --mark read",
  "queries add category:recipes --tag cooking --send phone",
  "queries ready-made duplicates",
  "queries show 1",
);
const withId = (name: string, description: string) =>
  group.subcommand(name, description).argument("<id>", "a saved search's or rule's id", wholeNumber);
// Unknown options are let through, so that -word is part of the query.
const withQuery = (name: string, description: string) =>
  group.subcommand(name, description).argument("<query...>", "as for search").allowUnknownOption();
const joined = (words: string[]) => {
  const option = words.find((word) => word.startsWith("--"));
  if (option) throw invalid(`There is no option ${option}. To match that word, leave out its dashes.`);
  return words.join(" ");
};

group
  .subcommand("list", "list them, rules in the order that they run", { isDefault: true })
  .withReader(async ({ queries }) => {
    printTable(await queries.list(), "No saved searches or rules.", [
      { heading: "ID", text: ({ id }) => id, right: true },
      { heading: "NAME", text: ({ name }) => name, shrinkTo: 16 },
      { heading: "DOES", text: actionsOf, style: () => "yellow", shrinkTo: 16 },
      { heading: "QUERY", text: ({ query }) => query, shrinkTo: 30 },
    ]);
  });

async function add(given: NewQuery): Promise<void> {
  const reader = await getReader();
  const added = await reader.queries.add(given);
  const count = await reader.countEntries({ query: added.query });
  const hint =
    (added.action || added.tag) && count > 0
      ? ` To ${added.action ? "mark" : "tag"} those too: godwit queries apply ${added.id}`
      : "";
  print(added, [`Added ${describe(added)}. It matches ${countEntries(count)} today.${hint}`]);
  warn(added);
}

withActions(withQuery("add", "save a search or, with --mark, --tag or --send, a rule"))
  .option("--name <name>", "its name (default: the query)")
  .action((words: string[], options: Options) => add({ ...changesOf(options), query: joined(words) }));

group
  .subcommand("ready-made", "add a rule that marks duplicates or YouTube Shorts read")
  .addArgument(new Argument("<rule>").choices(Object.keys(READY_MADE_RULES)))
  .withReader(async ({ queries }, name: keyof typeof READY_MADE_RULES) => {
    const rule = READY_MADE_RULES[name];
    const all = await queries.list();
    const had = all.find(({ query, action }) => query === rule.query && action === rule.action);
    return had ? print(had, [`You have that already, as ${describe(had)}.`]) : add(rule);
  });

withQuery("preview", "show what a query matches today").withReader(async ({ queries }, words: string[]) => {
  const preview = await queries.preview(joined(words));
  warn(preview);
  if (globalOptions.json) return print(preview, []);
  printEntryTable(preview.items);
  if (preview.count > 0) remark(`It matches ${countEntries(preview.count)} today, ${preview.unread} unread.`);
});

withListOptions(withId("show", "list the entries that one matches")).withReader(
  async (reader, id: number, options: ListOptions) =>
    printEntries(reader, options, (await reader.queries.get(id)).query),
);

withActions(withId("edit", "change one"))
  .option("--name <name>", "its name")
  .option("--query <query>", "its query")
  .option("--no-tag", "put no tag on them")
  .option("--no-send", "send none")
  .action(async (id: number, options: Options) => {
    if (!Object.keys(options).length) throw invalid("Say what to change: --name, --query, --mark, --tag or --send.");
    const changed = await (await getReader()).queries.edit(id, changesOf(options));
    print(changed, [`Changed ${describe(changed)}.`]);
    warn(changed);
  });

withId("apply", "mark and tag the entries that are there already; it sends none").withReader(
  async ({ queries }, id: number) => {
    const { count, undo } = await queries.apply(id);
    const hint = undo !== null && count > 0 ? ` To take that back: godwit mark unread --undo ${undo}` : "";
    print({ count, undo }, [`Marked ${countEntries(count)}.${hint}`]);
  },
);

withId("remove", "delete one; the marks that it made stay").withReader(async ({ queries }, id: number) => {
  const removed = await queries.get(id);
  await queries.remove(id);
  print(removed, [`Removed ${describe(removed)}.`]);
});
