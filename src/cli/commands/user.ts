import { type Command, Option } from "commander";
import { SECOND } from "../../duration.js";
import { invalid } from "../../errors.js";
import { examples } from "../arguments.js";
import { readPassword } from "../password.js";
import { confirm, YES } from "../prompt.js";
import type { Session } from "../session.js";
import { table } from "../table.js";

const ALLOW_PRIVATE = "let the user subscribe to private and loopback addresses";

export function register(program: Command, session: Session): void {
  const accounts = async () => (await session.reader()).accounts;
  const accountsOf = async (name: string) => {
    const reader = await session.reader();
    return (await reader.as((await reader.accounts.user(name)).id)).accounts;
  };
  const user = program
    .command("user")
    .description("manage users, their passwords and app passwords")
    .addHelpText("after", examples("user add ann", "user password ann < secret.txt", "user token ann --name Phone"));

  user
    .command("list")
    .description("list the users")
    .action(async () => {
      const users = await (await accounts()).users();
      session.print(users, () =>
        table(users, [
          { heading: "Name", text: (one) => one.name },
          { heading: "Password", text: (one) => (one.hasPassword ? "set" : "none") },
          { heading: "Private addresses", text: (one) => (one.allowPrivate ? "allowed" : "refused") },
        ]),
      );
    });

  user
    .command("add <name>")
    .description("add a user, with a password from a prompt or standard input, or without one")
    .option("--allow-private", ALLOW_PRIVATE)
    .action(async (name: string, { allowPrivate }: { allowPrivate?: boolean }) => {
      // A program that starts the command often leaves its input open, and writes nothing.
      const password = await readPassword(`Password for ${name} (empty for none): `, {
        isNew: true,
        patience: 2 * SECOND,
      });
      const added = await (await accounts()).addUser(name, { password, allowPrivate });
      const rest = password ? "." : `, without a password. Set one with: godwit user password ${added.name}`;
      session.print(added, [`Added ${added.name}${rest}`]);
    });

  user
    .command("password <name>")
    .description("set a password, from a prompt or standard input, and end the user's sessions")
    .option("--revoke-app-passwords", "also shut out the user's phone apps and programs")
    .action(async (name: string, { revokeAppPasswords }: { revokeAppPasswords?: boolean }) => {
      const theirs = await accountsOf(name);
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
      session.print(changed, [`Set the password of ${changed.name}.`, ...(apps ? [ofApps] : []), ...ofLinks]);
    });

  user
    .command("token <name>")
    .description("print a new app password, for phone apps and programs")
    .option("--name <label>", "what it is for", "Command line")
    .action(async (name: string, options: { name: string }) => {
      const token = await (await accountsOf(name)).addAppPassword(options.name);
      session.print(token, [token.password]);
    });

  user
    .command("edit <name>")
    .description("change a user's rights")
    .option("--allow-private", ALLOW_PRIVATE)
    .option("--no-allow-private", "refuse new subscriptions to such addresses")
    .action(async (name: string, { allowPrivate }: { allowPrivate?: boolean }) => {
      if (allowPrivate === undefined) throw invalid("Give --allow-private or --no-allow-private.");
      const changed = await (await accounts()).editUser(name, { allowPrivate });
      session.print(changed, [`${changed.name} may ${allowPrivate ? "" : "not "}subscribe to private addresses.`]);
    });

  user
    .command("link <name> <subject>")
    .description("let an account at the OpenID provider sign in as the user")
    .addOption(new Option("--issuer <url>", "the provider").env("GODWIT_OIDC_ISSUER").makeOptionMandatory())
    .action(async (name: string, subject: string, { issuer }: { issuer: string }) => {
      const theirs = await accountsOf(name);
      await theirs.linkIdentity({ issuer, subject });
      session.print(await theirs.identities(), [`The account ${subject} at ${issuer} now signs in as ${name}.`]);
    });

  user
    .command("unlink <name>")
    .description("unlink the user's accounts at OpenID providers, and end the user's sessions")
    .action(async (name: string) => {
      const theirs = await accountsOf(name);
      const linked = await theirs.identities();
      for (const { id } of linked) await theirs.unlinkIdentity(id);
      const lines = linked.map(({ subject, issuer }) => `Unlinked the account ${subject} at ${issuer}.`);
      session.print(linked, lines.length > 0 ? lines : [`${name} has no linked account.`]);
    });

  user
    .command("remove <name>")
    .description("remove a user and all their data, the feeds that they publish included")
    .option(...YES)
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      const removed = await (await accounts()).user(name);
      if (session.interactive && !yes)
        await confirm(
          `This removes ${removed.name}, with all their feeds, entries and stars, and the feeds that they publish.`,
        );
      await (await accounts()).removeUser(removed.id);
      session.print(removed, [`Removed ${removed.name}.`]);
    });
}
