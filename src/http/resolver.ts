// The system's resolver knows every kind of name, but Node runs it on only two threads, which two dead names block.
// A plain DNS query needs no thread. So DNS is asked first, and the system for what DNS cannot know.
import dns from "node:dns/promises";
import { readFileSync, statSync } from "node:fs";
import PQueue from "p-queue";
import { codeOf } from "./errors.js";
import type { Timer } from "./timer.js";

const HOSTS_FILE = process.platform === "win32" ? `${process.env.SystemRoot}/System32/drivers/etc/hosts` : "/etc/hosts";
/** A name that needs a search domain, or that mDNS or the system itself answers. */
const LOCAL_NAME = /^[^.]+$|\.local(?:host)?\.?$/;
/** macOS and Windows send a VPN's domains to name servers that only the system knows, and whose answers may differ. */
const DNS_IS_FINAL = process.platform === "linux";

/** Milliseconds after which a name counts as slow. The system then has as long again, at least, to know better. */
const SLOW_AFTER = 1000;
const QUERY_TIMEOUT = 5000;

// The threads belong to the process, so all clients share these. Slow names get only one of the two.
const systemLookups = new PQueue({ concurrency: 2 });
const slowLookups = new PQueue({ concurrency: 1 });

let hosts = { changed: 0, words: new Set<string>() };

function isInHostsFile(name: string): boolean {
  try {
    const changed = statSync(HOSTS_FILE).ctimeMs;
    if (changed !== hosts.changed) {
      const text = readFileSync(HOSTS_FILE, "latin1").toLowerCase();
      hosts = { changed, words: new Set(text.replace(/#.*/g, "").split(/\s+/)) };
    }
    return hosts.words.has(name.replace(/\.$/, ""));
  } catch {
    return false;
  }
}

async function askSystem(name: string, priority: number, timer?: Timer): Promise<string[]> {
  timer?.pause();
  const lookUp = () => {
    timer?.resume();
    return dns.lookup(name, { all: true });
  };
  return (await systemLookups.add(lookUp, { priority })).map(({ address }) => address);
}

async function askDns(resolver: dns.Resolver, name: string, tries = 2): Promise<string[]> {
  const [v4, v6] = await Promise.allSettled([resolver.resolve4(name), resolver.resolve6(name)]);
  const v6Addresses = v6.status === "fulfilled" ? v6.value : [];
  if (v4.status === "fulfilled") return [...v4.value, ...v6Addresses];
  // The resolver's own retries would also repeat a query that the name server has failed, and double the wait.
  if (codeOf(v4.reason) === "ETIMEOUT" && tries > 1) return askDns(resolver, name, tries - 1);
  if (v6Addresses.length > 0) return v6Addresses;
  // As the system reports it.
  const code = ["ENOTFOUND", "ENODATA"].includes(codeOf(v4.reason)) ? "ENOTFOUND" : "EAI_AGAIN";
  throw Object.assign(v4.reason, { code });
}

/** What a promise gives within some milliseconds, or else "late". */
function within<T>(time: number, promise: Promise<T>): Promise<T | "late"> {
  return new Promise((resolve, reject) => {
    // If this process was busy, the answer may be waiting unread. Sockets are read before an immediate runs.
    const timeout = setTimeout(() => setImmediate(resolve, "late"), time);
    promise.then(resolve, reject).finally(() => clearTimeout(timeout));
  });
}

/** A slow name is most often dead, but a VPN may know it. The system is asked too, for as long as DNS takes anyway. */
async function resolveSlowName(name: string, fromDns: Promise<string[]>): Promise<string[]> {
  let wanted = true;
  const fromSystem = slowLookups.add(async () => (wanted ? askSystem(name, 0) : []));
  const first = Promise.any([fromDns, fromSystem]).catch(() => fromDns);
  try {
    await Promise.race([first, Promise.allSettled([fromDns, within(SLOW_AFTER, first)])]);
    return await Promise.race([first, fromDns]);
  } finally {
    wanted = false;
  }
}

/** A name's addresses. The timer is paused while the name waits for one of the system's threads. */
export async function resolveName(name: string, timer?: Timer): Promise<string[]> {
  if (isInHostsFile(name)) return askSystem(name, 2, timer);
  if (LOCAL_NAME.test(name)) return askSystem(name, 1, timer);
  // One that is kept would miss a change of network, and cut its timeout to a few times the usual delay.
  const resolver = new dns.Resolver({ timeout: QUERY_TIMEOUT, tries: 1 });
  const fromDns = askDns(resolver, name);
  const found = await within(SLOW_AFTER, fromDns).catch(() => undefined);
  if (found === "late") return resolveSlowName(name, fromDns).finally(() => resolver.cancel());
  return found && DNS_IS_FINAL ? found : askSystem(name, 0, timer);
}
