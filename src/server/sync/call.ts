import type { Context } from "hono";
import { GodwitError, invalid } from "../../errors.js";
import type { Reader } from "../../reader/reader.js";

/** A signed-in app's request. */
export interface Call {
  reader: Reader;
  fields: Awaited<ReturnType<typeof fieldsOf>>;
  origin: string;
  /** Set for an app that needs an answer that would be wrong for the others. */
  app?: "NetNewsWire" | "Read You" | "Readrops";
}

/** Readrops does not name itself in its requests, so it gets an address of its own. */
export const READROPS_BASE = "/readrops";

export function appOf({ req }: Context): Call["app"] {
  if (req.path.startsWith(`${READROPS_BASE}/`)) return "Readrops";
  const agent = req.header("user-agent") ?? "";
  if (agent.startsWith("NetNewsWire")) return "NetNewsWire";
  return agent.startsWith("ReadYou") ? "Read You" : undefined;
}

async function formOf({ req }: Context): Promise<URLSearchParams | FormData> {
  if (req.method !== "POST") return new URLSearchParams();
  if (!/^multipart\//i.test(req.header("content-type") ?? "")) return new URLSearchParams(await req.text());
  return new Response(await req.arrayBuffer(), { headers: req.raw.headers }).formData().catch(() => {
    throw invalid("The multipart body cannot be read.");
  });
}

/** A request's query and form as one. Where both have a key, the form's values stand. */
export async function fieldsOf(c: Context) {
  const [query, form] = [new URL(c.req.url).searchParams, await formOf(c)];
  const has = (name: string) => form.has(name) || query.has(name);
  const all = (name: string) => (form.has(name) ? form : query).getAll(name).map(String);
  /** An empty value counts as none. */
  const one = (name: string) => all(name)[0]?.trim() || undefined;

  function whole(name: string): number | undefined {
    const text = one(name);
    if (text === undefined) return undefined;
    if (!/^\d+$/.test(text)) throw invalid(`${name} must be a whole number.`);
    // Some apps say "no bound" with the largest 64-bit number.
    return Math.min(Number(text), Number.MAX_SAFE_INTEGER);
  }

  /** Apps send seconds, milliseconds or microseconds, which their size tells apart. 0 is no time. */
  function time(name: string): Date | undefined {
    const given = Number(one(name) ?? 0);
    if (!Number.isFinite(given)) throw invalid(`${name} must be a number of seconds since 1970.`);
    if (given === 0) return undefined;
    const inMilliseconds = given >= 1e11 ? given : given * 1000;
    return new Date(Math.min(Math.max(0, given >= 1e14 ? given / 1000 : inMilliseconds), 8e15));
  }

  return { has, all, one, whole, time };
}

export const seconds = (date: Date): number => Math.floor(date.getTime() / 1000);

/** Apps replay queued changes until they succeed, so what has gone meanwhile must be no failure. */
export function unlessGone<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error) => {
    if (error instanceof GodwitError && error.code === "not-found") return undefined;
    throw error;
  });
}
