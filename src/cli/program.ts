// Loads the command that was named, runs it, and turns its failure into an exit status.
import { CommanderError } from "commander";
import { GodwitError, messageOf } from "../errors.js";
import { version } from "../installation.js";
import { Command, program } from "./command.js";
import { complain, ignoreClosedPipes } from "./output.js";
import { closeReader, globalOptions } from "./session.js";

/** The help's groups, and in each the files by the commands that they hold. A command loads only its own file. */
const GROUPS: Record<string, Record<string, () => Promise<unknown>>> = {
  Reading: {
    refresh: () => import("./commands/refresh.js"),
    "entries search": () => import("./commands/entries.js"),
    "show versions": () => import("./commands/show.js"),
    mark: () => import("./commands/mark.js"),
    "tag tags": () => import("./commands/tag.js"),
    save: () => import("./commands/save.js"),
    "destinations send": () => import("./commands/destinations.js"),
    article: () => import("./commands/article.js"),
    queries: () => import("./commands/queries.js"),
  },
  Subscriptions: {
    add: () => import("./commands/add.js"),
    feeds: () => import("./commands/feeds.js"),
    edit: () => import("./commands/edit.js"),
    "pause resume undo-move remove": () => import("./commands/pause.js"),
    "notices answer dismiss": () => import("./commands/notices.js"),
    history: () => import("./commands/history.js"),
    backfill: () => import("./commands/backfill.js"),
    push: () => import("./commands/push.js"),
    stats: () => import("./commands/stats.js"),
  },
  "Your data": {
    import: () => import("./commands/import.js"),
    export: () => import("./commands/export.js"),
    "prune backup copy": () => import("./commands/database.js"),
  },
  "Any feed, and your own": {
    parse: () => import("./commands/parse.js"),
    check: () => import("./commands/check.js"),
    convert: () => import("./commands/convert.js"),
    publish: () => import("./commands/publish.js"),
  },
  "Running a server": {
    "serve worker": () => import("./commands/serve.js"),
    user: () => import("./commands/user.js"),
  },
};

const plainly = (message: string) =>
  message
    .replace(/^error: /, "")
    .replace(/^command-argument value ('.*') is invalid for argument '(.*)'/, "$1 is not a $2")
    .replace(/^unknown command '.*'(?=\s*$)/, "$&. To list them: godwit --help");

const withGlobalOptions = (command: Command) =>
  command
    .option("--db <path|url>", "a SQLite file or postgres:// URL (default: GODWIT_DB, or a file in your data folder)")
    .option("--user <name>", "act as this user (default: owner)")
    .option("--json", "print one JSON value")
    .configureOutput({ outputError: (text) => complain(plainly(text)) })
    .exitOverride();

async function buildProgram(args: string[]): Promise<void> {
  withGlobalOptions(program)
    .description("A feed reader and publisher that follows feeds through moves and endings.")
    .version(args.includes("--json") ? JSON.stringify(version) : version, "--version", "print the version")
    .configureHelp({ showGlobalOptions: true })
    .examples("add example.org", "refresh", "entries --unread", "show 12", "help search")
    .hook("preAction", () => void Object.assign(globalOptions, program.opts()));
  const [name = ""] = withGlobalOptions(new Command()).parseOptions(args).operands;
  const files = Object.entries(GROUPS).flatMap(([group, loaders]) =>
    Object.entries(loaders).map(([names, load]) => ({ group, names: names.split(" "), load })),
  );
  const named = files.filter(({ names }) => names.includes(name));
  for (const { group, load } of named.length || args.join() === "--version" ? named : files) {
    program.commandsGroup(`${group}:`);
    await load();
  }
  program.commandsGroup("Help:").helpCommand("help [command]", "show a command's options and examples");
  // The list of all commands has room only for their names. Set last, so that no command inherits it.
  program.configureHelp({ subcommandTerm: (command) => command.name() });
}

/** Commander's `help` reads only one name, so `help user add` becomes `user add --help`. */
const withNestedHelp = (args: string[]) =>
  args[0] === "help" && args.length > 2 ? [...args.slice(1), "--help"] : args;

/** Runs one command line, and gives the exit status: 0 done, 1 failed, 2 wrong usage. */
export async function run(args: string[]): Promise<number> {
  ignoreClosedPipes();
  process.on("uncaughtException", (error) => process.exit(report(error)));
  try {
    await buildProgram(args);
    await program.parseAsync(args.length ? withNestedHelp(args) : ["--help"], { from: "user" }).finally(closeReader);
    return Number(process.exitCode ?? 0);
  } catch (error) {
    return report(error);
  }
}

function report(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  // A connection that fails on each address of a host has no message of its own.
  complain(messageOf(error instanceof AggregateError && !error.message ? error.errors[0] : error));
  return error instanceof GodwitError && error.code === "invalid-argument" ? 2 : 1;
}
