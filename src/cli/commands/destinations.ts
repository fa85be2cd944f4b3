// `destinations` and `send`: where entries go, and what became of them.
import { text } from "node:stream/consumers";
import { Option } from "commander";
import { describeTime } from "../../duration.js";
import { invalid } from "../../errors.js";
import { KINDS } from "../../model/destination-kinds.js";
import type * as T from "../../reader/destinations/types.js";
import { repeated, wholeNumber } from "../arguments.js";
import { type Command, command } from "../command.js";
import { type AccessOptions, readAccess } from "../feed-options.js";
import { remark } from "../output.js";
import { readPassword, required } from "../password.js";
import { getReader, print, printTable } from "../session.js";
import { countEntries } from "../wording.js";

type Options = AccessOptions & { url?: string; onStar?: boolean; token?: boolean; clientId?: string };

const NAME = "a destination's name";
const STATUS_STYLES = { pending: "yellow", delivered: "green", failed: "red" } as const;

/** A name in a command that the user may paste into a shell. */
const inCommand = (name: string) => (/^\w[\w.-]*$/.test(name) ? name : "NAME");

const hasSecrets = ({ hasToken, login, headers }: T.Destination) => hasToken || login !== null || headers.length > 0;

const withSettings = (command: Command) =>
  command
    .option("--on-star", "send every entry that gets a star")
    .option("--token", "ask for an API token, at a prompt or on standard input")
    .option("--login <name>", "a user name; its password is asked for in the same way")
    .option("--client-id <id>", "Wallabag's API client; its secret is asked for after the password")
    .option("--header <line>", 'a request header, as "Name: value"; may be repeated', repeated);

/** Its secrets come from hidden prompts, or else one from each line of standard input. */
async function readChanges({ url, header, onStar, token, login, clientId }: Options): Promise<T.DestinationChanges> {
  const { headers } = await readAccess({ header });
  const hasSeveral = [url === "-", token, login, clientId].filter(Boolean).length > 1;
  const piped = hasSeveral && !process.stdin.isTTY && (await text(process.stdin)).split(/\r?\n/);
  const ask = async (name: string) => required(name, piped ? piped.shift() : await readPassword(`The ${name}: `));
  return {
    ...{ onStar, headers, url: url === "-" ? await ask("URL") : url },
    token: token === false ? null : token ? await ask("token") : undefined,
    login: login === false ? null : login ? { name: login, password: await ask("password") } : undefined,
    client: login === false ? null : clientId ? { id: clientId, secret: await ask("client's secret") } : undefined,
  };
}

function printAttempt(delivery: T.Delivery): void {
  const { status, title, destination, error, nextTryAt } = delivery;
  const again = nextTryAt
    ? ` Godwit tries again from ${describeTime(nextTryAt.getTime())}, in serve, worker or refresh.`
    : "";
  const failure = `“${title}” has not reached “${destination}”. ${error ?? ""}`.trim() + again;
  print(delivery, [status === "delivered" ? `Sent “${title}” to “${destination}”.` : failure]);
  if (status !== "delivered") process.exitCode = 1;
}

const group = command(
  "destinations",
  "manage where entries are sent: webhooks, chats and read-later services",
).examples(
  "destinations add phone https://ntfy.sh/my-topic --kind ntfy",
  "destinations add links https://links.example.org --kind linkding --token --on-star",
  "destinations test phone",
  "queries add title:godwit --send phone",
);
const withName = (name: string, description: string) => group.subcommand(name, description).argument("<name>", NAME);

group
  .subcommand("list", "list them, without their secrets", { isDefault: true })
  .withReader(async ({ destinations }) => {
    printTable(await destinations.list(), "No destinations.", [
      { heading: "NAME", text: ({ name }) => name, shrinkTo: 16 },
      { heading: "KIND", text: ({ kind }) => kind },
      { heading: "HOST", text: ({ host }) => host, shrinkTo: 20 },
      { heading: "STARS", text: ({ onStar }) => (onStar ? "sent" : null) },
      { heading: "PENDING", text: ({ pending }) => pending || null, right: true, style: () => "yellow" },
      { heading: "FAILED", text: ({ failed }) => failed || null, right: true, style: () => "red" },
    ]);
  });

withSettings(
  withName("add", "add one")
    .argument("<url>", "its address; with -, it is asked for like a password")
    .addOption(new Option("--kind <kind>", "what is there").choices(Object.keys(KINDS)).default("webhook")),
).action(async (name: string, url: string, { kind, ...options }: Options & { kind: T.DestinationKind }) => {
  const changes = await readChanges({ ...options, url });
  const added = await (await getReader()).destinations.add({ ...changes, name, kind, url: changes.url ?? url });
  const secret = added.secret ? [`Its signing secret, which is not shown again: ${added.secret}`] : [];
  print(added, [`Added “${added.name}”. To try it: godwit destinations test ${inCommand(added.name)}`, ...secret]);
  const { label, needsSignIn, takes } = KINDS[kind];
  if (needsSignIn && !hasSecrets(added)) {
    const options = takes.includes("token") ? "--token" : "--login USER --client-id ID";
    remark(
      `${label} takes nothing without a sign-in. Add one with: godwit destinations edit ${inCommand(added.name)} ${options}`,
    );
  }
});

withSettings(withName("edit", "change one").option("--url <url>", "its address; with -, it is asked for"))
  .option("--no-on-star", "stop sending starred entries")
  .option("--no-token", "remove its token")
  .option("--no-login", "remove its login")
  .action(async (name: string, options: Options) => {
    if (Object.keys(options).length === 0) throw invalid("Say what to change, such as --url, --token or --on-star.");
    const { destinations } = await getReader();
    const before = await destinations.get(name);
    const changed = await destinations.edit(before.id, await readChanges(options));
    print(changed, [`Changed “${changed.name}”.`]);
    if (options.url && hasSecrets(before) && !hasSecrets(changed))
      remark("Its token, login and headers do not go to another origin. Give them again if they hold there too.");
  });

withName("test", "send it a made-up entry").withReader(async ({ destinations }, name: string) =>
  printAttempt(await destinations.test(name)),
);

group
  .subcommand("deliveries", "list recent deliveries, newest first")
  .argument("[name]", NAME)
  .addOption(new Option("--status <status>", "only these").choices(Object.keys(STATUS_STYLES)))
  .option("--limit <count>", "how many (default: 50)", wholeNumber)
  .withReader(async ({ destinations }, destination: string | undefined, filter: T.DeliveryFilter) => {
    printTable(await destinations.deliveries({ ...filter, destination }), "No deliveries.", [
      { heading: "QUEUED", text: ({ createdAt }) => describeTime(createdAt.getTime()) },
      { heading: "TO", text: ({ destination }) => destination, shrinkTo: 10 },
      { heading: "STATUS", text: ({ status }) => status, style: ({ status }) => STATUS_STYLES[status] },
      { heading: "TITLE", text: ({ title }) => title, shrinkTo: 16 },
      { heading: "WHY NOT", text: ({ error }) => error, shrinkTo: 40 },
    ]);
  });

withName("retry", "make its pending and failed deliveries due at once").withReader(
  async ({ destinations }, name: string) => {
    const count = await destinations.retry(name);
    const due = `Queued ${countEntries(count)} again. A running serve or worker sends them, or the next refresh.`;
    print({ count }, [count > 0 ? due : "Nothing is waiting to be sent there."]);
  },
);

withName("remove", "remove one, with its deliveries; rules stop sending there").withReader(
  async ({ destinations }, name: string) => {
    const removed = await destinations.get(name);
    await destinations.remove(removed.id);
    const unsent = removed.pending + removed.failed;
    print(removed, [`Removed “${removed.name}”.${unsent ? ` ${countEntries(unsent)} had not reached it.` : ""}`]);
  },
);

command("send", "send an entry to a destination")
  .argument("<entry>", "an entry's id", wholeNumber)
  .argument("<name>", NAME)
  .examples("send 412 phone")
  .withReader(async ({ destinations }, id: number, name: string) => printAttempt(await destinations.send(id, name)));
