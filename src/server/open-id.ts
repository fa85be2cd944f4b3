// The addresses under /auth, by which a browser signs in at an OpenID provider or links an account there.
import type { Context } from "hono";
import { GodwitError } from "../errors.js";
import { withoutLoneSurrogates } from "../formats/characters.js";
import type { OpenIdChecks } from "../reader/accounts/open-id.js";
import { forgetCookie, readCookie, writeCookie } from "./cookies.js";
import { failureOf } from "./failures.js";
import { withoutSecrets } from "./log.js";
import type { App, PublicEnv, Services } from "./services.js";

const CALLBACK = "/auth/oidc/callback";

/** What the app is told before anyone has signed in. */
export interface SignOnStatus {
  /** The provider's host, if there is one. */
  provider: string | null;
  /** The name that a trusted proxy gives for this browser, whether or not it is a user's. */
  proxyUser: string | null;
  /** Why this browser's last attempt failed. It is given once. */
  problem: string | null;
}

interface Purpose {
  /** The app's page to come back to. */
  to: string;
  /** The session whose user wants the account linked. */
  link?: { userId: number; tokenId: number };
}

type Attempt = Purpose & OpenIdChecks;

function providerOf({ singleSignOn: { openId } }: Services) {
  if (!openId) throw new GodwitError("not-found", "This server has no OpenID provider.");
  return openId;
}

/** Gives the provider's page. The browser keeps the attempt in a signed cookie, so that any server can finish it. */
export async function startAttempt<Env extends PublicEnv>(c: Context<Env>, services: Services, purpose: Purpose) {
  const { accounts } = services.reader;
  const { url, checks } = await accounts.startOpenId(providerOf(services), c.var.origin + CALLBACK);
  const text = Buffer.from(JSON.stringify({ ...purpose, ...checks })).toString("base64url");
  writeCookie(c, "openid", `${text}.${(await accounts.signer("openid")).sign(text)}`);
  return url;
}

async function takeAttempt(c: Context<PublicEnv>, { reader }: Services): Promise<Attempt | undefined> {
  const [text, signature = ""] = readCookie(c, "openid")?.split(".") ?? [];
  if (!text || !(await reader.accounts.signer("openid")).verify(text, signature)) return undefined;
  const attempt: Attempt = JSON.parse(Buffer.from(text, "base64url").toString());
  // An answer to an older attempt, as from another tab, leaves the newest one going.
  if (attempt.state !== c.req.query("state")) return undefined;
  forgetCookie(c, "openid");
  return attempt;
}

async function finishAttempt(c: Context<PublicEnv>, services: Services, { link, ...checks }: Attempt) {
  const { reader, log } = services;
  const provider = providerOf(services);
  const answer = c.var.origin + CALLBACK + new URL(c.req.url).search;
  const account = await reader.accounts.finishOpenId(provider, answer, checks);
  if (link) {
    const { accounts } = await reader.as(link.userId);
    // Someone else may have come to the provider's page since the user signed out. A proxy's user has no session.
    if (link.tokenId > 0 && !(await accounts.tokens("session")).some(({ id }) => id === link.tokenId)) {
      throw new GodwitError("unauthorized", "Nothing was linked, as you have signed out meanwhile.");
    }
    return accounts.linkIdentity(account);
  }
  const options = { device: c.req.header("user-agent"), createUser: provider.createUsers };
  const signedIn = await reader.accounts.signInAs(account, options);
  if (!signedIn) {
    throw new GodwitError(
      "unauthorized",
      `That account is not linked to a user here. Sign in with your password and link it under Settings, Account. Or ask the owner to link its id: ${account.subject}`,
    );
  }
  writeCookie(c, "session", signedIn.secret);
  log.info({ userId: signedIn.user.id, client: c.var.client }, "signed in");
}

export function openIdRoutes(app: App, services: Services): void {
  const { singleSignOn, log } = services;

  /** The reason goes in a cookie: in the address, anyone could send a link that shows words of their own. */
  function keepProblem(c: Context<PublicEnv>, error: unknown): void {
    const { message } = failureOf(error, log).body;
    log.warn({ client: c.var.client, reason: withoutSecrets(message) }, "single sign-on failed");
    writeCookie(c, "problem", withoutLoneSurrogates(message));
  }

  app.use("/auth/*", (c, next) => {
    c.header("Cache-Control", "no-store");
    return next();
  });

  app.get("/auth/status", (c) => {
    const problem = readCookie(c, "problem") ?? null;
    if (problem) forgetCookie(c, "problem");
    const provider = singleSignOn.openId ? new URL(singleSignOn.openId.issuer).host : null;
    return c.json({ provider, proxyUser: c.var.proxyUser ?? null, problem } satisfies SignOnStatus);
  });
  if (!singleSignOn.openId) return;

  app.get("/auth/oidc", async (c) => {
    // The limit keeps the cookie within what browsers store.
    const to = /^\/[!-~]{0,1000}$/.exec(c.req.query("to") ?? "")?.[0] ?? "/";
    const url = await startAttempt(c, services, { to }).catch((error) => keepProblem(c, error));
    return c.redirect(url ?? c.var.origin + to);
  });

  app.get(CALLBACK, async (c) => {
    const attempt = await takeAttempt(c, services);
    try {
      const unknown = `That sign-in is too old, or did not begin at ${c.var.origin}. Try again.`;
      if (!attempt) throw new GodwitError("unauthorized", unknown);
      await finishAttempt(c, services, attempt);
    } catch (error) {
      keepProblem(c, error);
    }
    return c.redirect(c.var.origin + (attempt?.to ?? "/"));
  });
}
