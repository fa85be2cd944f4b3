import { Command, CommanderError } from "commander";
import { GodwitError, messageOf } from "../errors.js";
import { version } from "../installation.js";
import { examples } from "./arguments.js";
import { complain, ignoreClosedPipes } from "./output.js";
import { Session } from "./session.js";

type Loader = () => Promise<{ register(program: Command, session: Session): void }>;

/** In the order of the help. A command that has its file's name is run without loading the others. */
const COMMANDS: Record<string, Loader> = {
  add: () => import("./commands/add.js"),
  refresh: () => import("./commands/refresh.js"),
  feeds: () => import("./commands/feeds.js"),
  entries: () => import("./commands/entries.js"),
  search: () => import("./commands/search.js"),
  show: () => import("./commands/show.js"),
  mark: () => import("./commands/mark.js"),
  article: () => import("./commands/article.js"),
  backfill: () => import("./commands/backfill.js"),
  queries: () => import("./commands/queries.js"),
  edit: () => import("./commands/edit.js"),
  pause: () => import("./commands/pause.js"),
  resume: () => import("./commands/resume.js"),
  remove: () => import("./commands/remove.js"),
  notices: () => import("./commands/notices.js"),
  answer: () => import("./commands/answer.js"),
  dismiss: () => import("./commands/dismiss.js"),
  history: () => import("./commands/history.js"),
  "undo-move": () => import("./commands/undo-move.js"),
  stats: () => import("./commands/stats.js"),
  prune: () => import("./commands/prune.js"),
  import: () => import("./commands/import.js"),
  export: () => import("./commands/export.js"),
  parse: () => import("./commands/parse.js"),
  check: () => import("./commands/check.js"),
  convert: () => import("./commands/convert.js"),
  publish: () => import("./commands/publish.js"),
  serve: () => import("./commands/serve.js"),
  worker: () => import("./commands/worker.js"),
  push: () => import("./commands/push.js"),
  user: () => import("./commands/user.js"),
  backup: () => import("./commands/backup.js"),
  copy: () => import("./commands/copy.js"),
};

const withGlobalOptions = (command: Command) =>
  command
    .option("--db <path|url>", "a SQLite file or postgres:// URL (default: GODWIT_DB, or a file in your data folder)")
    .option("--user <name>", "act as this user (default: owner)")
    .option("--json", "print one JSON value")
    .configureOutput({ outputError: (text) => complain(text.replace(/^error: /, "")) })
    .exitOverride();

async function buildProgram(args: string[]): Promise<{ program: Command; session: Session }> {
  const program = withGlobalOptions(new Command("godwit"))
    .description("A feed reader and publisher that follows feeds through moves and endings.")
    .version(args.includes("--json") ? JSON.stringify(version) : version, "--version", "print the version")
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("after", examples("add example.org", "refresh", "entries --unread", "show 12", "help search"));
  const session = new Session(program);
  const [name = ""] = withGlobalOptions(new Command()).parseOptions(args).operands;
  const loaders = Object.entries(COMMANDS);
  const named = loaders.filter(([file]) => file === name);
  for (const { register } of await Promise.all((named.length ? named : loaders).map(([, load]) => load()))) {
    register(program, session);
  }
  return { program, session };
}

/** Runs one command line, and gives the exit status: 0 done, 1 failed, 2 wrong usage. */
export async function run(args: string[]): Promise<number> {
  ignoreClosedPipes();
  process.on("uncaughtException", (error) => process.exit(report(error)));
  try {
    const { program, session } = await buildProgram(args);
    try {
      await program.parseAsync(args.length ? args : ["--help"], { from: "user" });
    } finally {
      await session.close();
    }
    session.finish();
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
