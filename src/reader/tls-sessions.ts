// Keeps TLS sessions in the database, so that the next poll resumes them even in another process.
import { DAY, SECOND } from "../duration.js";
import type { TlsSession, TlsSessionStore } from "../http/types.js";
import { saveTlsSessions, tlsSessionOf } from "../store/hosts.js";
import type { Context } from "./context.js";

export function storedTlsSessions({ store, now, writeAside }: Pick<Context, "store" | "now" | "writeAside">) {
  // A refresh gets hundreds a second, which share a transaction.
  const unsaved = new Map<string, TlsSession | undefined>();
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    const sessions = new Map(unsaved);
    if (sessions.size === 0) return;
    void writeAside((session) => saveTlsSessions(session, sessions, now() - DAY)).then(() => {
      for (const [host, saved] of sessions) if (unsaved.get(host) === saved) unsaved.delete(host);
    });
  }

  const sessions: TlsSessionStore = {
    get: async (host) => (unsaved.has(host) ? unsaved.get(host) : tlsSessionOf(store, host).catch(() => undefined)),
    set(host, session) {
      unsaved.set(host, session);
      timer ??= setTimeout(flush, SECOND).unref();
    },
  };
  return { ...sessions, flush };
}
