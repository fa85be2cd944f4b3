import { Option } from "commander";
import { SECOND } from "../../duration.js";
import { invalid } from "../../errors.js";
import type { Reader } from "../../reader/reader.js";
import { command } from "../command.js";
import { readPassword } from "../password.js";
import { confirm, YES } from "../prompt.js";
import { getReader, print } from "../session.js";
import { table } from "../table.js";

const ALLOW_PRIVATE = "let the user subscribe to private and loopback addresses";

async function accountsOf(reader: Reader, name: string) {
  const { id } = await reader.accounts.user(name);
  return (await reader.as(id)).accounts;
}

const user = command("user", "manage users, their passwords and app passwords").examples(
  "user add ann",
  "user password ann < secret.txt",
  "user token ann --name Phone",
);

user.subcommand("list", "list the users").withReader(async ({ accounts }) => {
  const users = await accounts.users();
  print(users, () =>
    table(users, [
      { heading: "Name", text: (one) => one.name },
      { heading: "Password", text: (one) => (one.hasPassword ? "set" : "none") },
      { heading: "Private addresses", text: (one) => (one.allowPrivate ? "allowed" : "refused") },
    ]),
  );
});

user
  .subcommand("add <name>", "add a user, with a password from a prompt or standard input, or without one")
  .option("--allow-private", ALLOW_PRIVATE)
  .action(async (name: string, { allowPrivate }: { allowPrivate?: boolean }) => {
    // A program that starts the command often leaves its input open, and writes nothing.
    const password = await readPassword(`Password for ${name} (empty for none): `, {
      isNew: true,
      patience: 2 * SECOND,
    });
    const added = await (await getReader()).accounts.addUser(name, { password, allowPrivate });
    const rest = password ? "." : `, without a password. Set one with: godwit user password ${added.name}`;
    print(added, [`Added ${added.name}${rest}`]);
  });

user
  .subcommand("password <name>", "set a password, from a prompt or standard input, and end the user's sessions")
  .option("--revoke-app-passwords", "also shut out the user's phone apps and programs")
  .withReader(async (reader, name: string, { revokeAppPasswords }: { revokeAppPasswords?: boolean }) => {
    const theirs = await accountsOf(reader, name);
    const password = await readPassword(`New password for ${name}: `, { isNew: true });
    if (!password) throw invalid("No password was given. Type one at the prompt, or send it to standard input.");
    const apps = (await theirs.tokens("app")).map((token) => token.name).join(", ");
    const changed = await theirs.editUser(name, { password, revokeAppPasswords });
    const ofApps = revokeAppPasswords
      ? `Revoked the app passwords: ${apps}.`
      : `These app passwords go on working: ${apps}. To end them too, add --revoke-app-passwords.`;
    const ofLinks = (await theirs.identities()).map(
      (one) =>
        `The linked account ${one.name ?? one.subject} still signs in. To end that: godwit user unlink ${changed.name}`,
    );
    print(changed, [`Set the password of ${changed.name}.`, ...(apps ? [ofApps] : []), ...ofLinks]);
  });

user
  .subcommand("token <name>", "print a new app password, for phone apps and programs")
  .option("--name <label>", "what it is for", "Command line")
  .withReader(async (reader, name: string, options: { name: string }) => {
    const token = await (await accountsOf(reader, name)).addAppPassword(options.name);
    print(token, [token.password]);
  });

user
  .subcommand("edit <name>", "change a user's rights")
  .option("--allow-private", ALLOW_PRIVATE)
  .option("--no-allow-private", "refuse new subscriptions to such addresses")
  .action(async (name: string, { allowPrivate }: { allowPrivate?: boolean }) => {
    if (allowPrivate === undefined) throw invalid("Give --allow-private or --no-allow-private.");
    const changed = await (await getReader()).accounts.editUser(name, { allowPrivate });
    print(changed, [`${changed.name} may ${allowPrivate ? "" : "not "}subscribe to private addresses.`]);
  });

user
  .subcommand("link <name> <subject>", "let an account at the OpenID provider sign in as the user")
  .addOption(new Option("--issuer <url>", "the provider").env("GODWIT_OIDC_ISSUER").makeOptionMandatory())
  .withReader(async (reader, name: string, subject: string, { issuer }: { issuer: string }) => {
    const theirs = await accountsOf(reader, name);
    await theirs.linkIdentity({ issuer, subject });
    print(await theirs.identities(), [`The account ${subject} at ${issuer} now signs in as ${name}.`]);
  });

user
  .subcommand("unlink <name>", "unlink the user's accounts at OpenID providers, and end the user's sessions")
  .withReader(async (reader, name: string) => {
    const theirs = await accountsOf(reader, name);
    const linked = await theirs.identities();
    for (const { id } of linked) await theirs.unlinkIdentity(id);
    const lines = linked.map(({ subject, issuer }) => `Unlinked the account ${subject} at ${issuer}.`);
    print(linked, lines.length > 0 ? lines : [`${name} has no linked account.`]);
  });

user
  .subcommand("remove <name>", "remove a user and all their data, the feeds that they publish included")
  .option(...YES)
  .withReader(async ({ accounts }, name: string, options: { yes?: boolean }) => {
    const removed = await accounts.user(name);
    const lost = "all their feeds, entries and stars, and the feeds that they publish";
    await confirm(options, `This removes ${removed.name}, with ${lost}.`);
    await accounts.removeUser(removed.id);
    print(removed, [`Removed ${removed.name}.`]);
  });
