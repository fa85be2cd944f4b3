// Starts and stops the server: its socket, its log and its polling.
import { once, setMaxListeners } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { SECOND } from "../duration.js";
import { GodwitError, messageOf } from "../errors.js";
import { packageFolder } from "../installation.js";
import type { Reader } from "../reader/reader.js";
import type { RefreshResult } from "../reader/types.js";
import { createActivity } from "./activity.js";
import { createApp } from "./app.js";
import { basePathOf, underPath } from "./base-path.js";
import { createLog, withoutSecrets } from "./log.js";
import { createGuesses } from "./login-limit.js";
import { createMetrics } from "./metrics.js";
import { singleSignOnIn } from "./single-sign-on.js";

/** How long requests that are under way get to finish when the server stops. */
const GRACE = 3 * SECOND;

export interface ServerOptions {
  /** The caller closes it, after the server. */
  reader: Reader;
  /** 127.0.0.1 unless given. */
  host?: string;
  /** 0 picks a free one. */
  port: number;
  /** Believe the `X-Forwarded-For`, `-Proto` and `-Host` headers. Only for a server that nobody reaches directly. */
  trustProxy?: boolean;
  /** Holds the `GODWIT_AUTH_` and `GODWIT_OIDC_` variables. The process's own unless given. */
  env?: Record<string, string | undefined>;
  /** `false` leaves polling to other processes. */
  poll?: boolean;
  /** One of pino's levels; `info` unless given. */
  logLevel?: string;
  /** Takes the log's lines in place of standard error. */
  logTo?: { write(line: string): void };
  /** The built web app. */
  webFolder?: string;
}

export interface Server {
  /** Where it listens, without a closing slash. */
  url: string;
  /** The one-time link at which the owner sets a password, if there is none yet. */
  setupUrl: string | null;
  routes: { method: string; path: string }[];
  /** Ends event streams and polling, and lets other requests finish. */
  close(): Promise<void>;
}

function listenFailure(error: unknown, host: string, port: number): GodwitError {
  if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") {
    const message = `Port ${port} on ${host} is in use. Stop what uses it, or choose another with --port.`;
    return new GodwitError("port-in-use", message);
  }
  return new GodwitError("cannot-listen", `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`);
}

/** Serves the web app and the APIs, and polls all users' feeds. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { reader, host = "127.0.0.1", port, trustProxy = false } = options;
  const singleSignOn = singleSignOnIn(options.env ?? process.env);
  const log = createLog(options.logLevel, options.logTo);
  const metrics = createMetrics();
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);

  function onRefresh(result: RefreshResult): void {
    metrics.refresh(result);
    const { failures, notices, ...counts } = result;
    if (counts.polled) log.info(counts, "refreshed");
    for (const { feedId, error } of failures) log.warn({ feedId, error: withoutSecrets(error ?? "") }, "poll failed");
  }

  const activity = createActivity(log, stop.signal, onRefresh);
  const app = await createApp(
    { reader, log, activity, singleSignOn, guesses: createGuesses(), stopping: stop.signal },
    { metrics, trustProxy, webFolder: options.webFolder ?? join(packageFolder, "dist", "web") },
  );
  const setupToken = await reader.accounts.startSetup();

  const listener = underPath(basePathOf(reader.accounts.publicUrl), getRequestListener(app.fetch));
  // Longer than proxies keep a connection idle, or they would send on one that is closing.
  const server = createServer({ keepAliveTimeout: 75 * SECOND }, listener);
  await once(server.listen(port, host), "listening").catch((error) => {
    throw listenFailure(error, host, port);
  });
  server.on("error", (err) => log.error({ err }, "cannot accept connections"));
  const shownHost = host === "0.0.0.0" || host === "::" ? "localhost" : isIPv6(host) ? `[${host}]` : host;
  const url = `http://${shownHost}:${(server.address() as AddressInfo).port}`;

  const onError = (err: unknown) => log.error({ err }, "polling failed");
  const polling =
    options.poll === false ? undefined : reader.work({ signal: stop.signal, onRefresh, onError }).catch(onError);

  async function close(): Promise<void> {
    stop.abort();
    const sweep = setInterval(() => server.closeIdleConnections(), 20);
    const cut = setTimeout(() => server.closeAllConnections(), GRACE);
    await new Promise((resolve) => server.close(resolve));
    clearInterval(sweep);
    clearTimeout(cut);
    await Promise.all([polling, activity.settled()]);
    log.info("stopped");
  }

  let closing: Promise<void> | undefined;
  return {
    url,
    setupUrl: setupToken && `${reader.accounts.publicUrl ?? url}/setup#${setupToken}`,
    routes: app.routes.map(({ method, path }) => ({ method, path })),
    close: () => (closing ??= close()),
  };
}
