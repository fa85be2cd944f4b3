// Reads the feeds and entries of a running Miniflux through its API.

import { DAY } from "../../../duration.js";
import { GodwitError, invalid, messageOf } from "../../../errors.js";
import { parseAddress } from "../../../http/url.js";
import type { Context } from "../../context.js";
import { request, settlePrivate } from "../../outgoing.js";
import { runImport } from "../run-import.js";
import type { Intake, SourceFeed } from "../staging.js";
import type { Imported, TransferOptions } from "../types.js";
import { addMinifluxRules, minifluxFacts } from "./miniflux-settings.js";
import * as read from "./values.js";

const PAGE = 1000;
/** An address is often copied from the browser, with the page that was open. */
const OWN_PAGE = /\/(?:v1|unread|starred|history|feeds|categories|settings|keys)?\/?$/;
const PROXIED = /https?:\/\/[^\s"'<>]{1,300}?\/proxy\/[\w-]{43}=\/([\w-]+=*)/g;

type Get = (path: string) => Promise<unknown>;

async function connect(context: Context, server: { url: string; key: string }): Promise<Get> {
  const { url, credentials } = parseAddress(server.url);
  const { origin, host, pathname } = new URL(url);
  const base = origin + pathname.replace(OWN_PAGE, "");
  const key = server.key.trim();
  if (!/^[!-~]{1,1000}$/.test(key)) {
    throw invalid("That is not an API key. Miniflux makes one under Settings, API Keys.");
  }
  const allowPrivate = await settlePrivate(context, url);
  const headers = { "x-auth-token": key, accept: "application/json" };
  // What the server says is never passed on, as it could repeat the key.
  const failed = (why: string) => new GodwitError("miniflux-failed", `${base} ${why}`.replaceAll(key, "***"));
  return async (path) => {
    const answer = await request(context, `${base}/v1/${path}`, { allowPrivate, credentials, headers });
    if (answer.kind === "failure" && answer.code === "too-large") return undefined;
    if (answer.kind === "failure") throw failed(`could not be read: ${answer.message}`);
    const reached = new URL(answer.url).origin;
    if (answer.status === 401 || answer.status === 403) {
      if (reached !== origin) throw failed(`leads to ${reached}, where the key was not sent. Give that address.`);
      throw new GodwitError("miniflux-refused", `${host} did not accept the API key.`);
    }
    if (answer.kind !== "response" || answer.status !== 200)
      throw failed(`answered HTTP ${answer.status}. Is it Miniflux?`);
    const json = read.jsonIn(answer.body);
    const isExpected = Array.isArray(json) || (path === "me" ? "username" : "entries") in read.fields(json);
    if (!isExpected) throw failed("does not answer as Miniflux does.");
    return json;
  };
}

/** Its media proxy ends with the Miniflux that the user is leaving. */
const unproxied = (value: unknown) =>
  read.text(value)?.replace(PROXIED, (whole, encoded: string) => {
    const url = Buffer.from(encoded, "base64url").toString();
    return /^https?:\/\/[^\s"'<>\p{Cc}]+$/iu.test(url) ? url : whole;
  });

function addFeed(intake: Intake, feed: read.Fields): SourceFeed {
  const checkedAt = feed.parsing_error_count ? undefined : read.date(feed.checked_at)?.getTime();
  return intake.feed(read.text(feed.feed_url) ?? "", {
    subscribe: true,
    customTitle: read.text(feed.title),
    siteUrl: read.text(feed.site_url),
    folder: read.text(read.fields(feed.category).title),
    ...minifluxFacts(feed),
    // Of a quiet feed it may have purged every entry. The margin is for entries that appear after their date.
    seenUpTo: checkedAt && Math.min(checkedAt, intake.now) - 30 * DAY,
  });
}

function addEntry(intake: Intake, feed: SourceFeed, entry: read.Fields): Promise<void> {
  const enclosures = read.records(entry.enclosures);
  const played = Math.round(Number(enclosures[0]?.media_progression));
  return intake.add(feed, {
    key: /^([\da-f]{24})[\da-f]+$/.exec(read.text(entry.hash) ?? "")?.[1],
    url: read.text(entry.url),
    commentsUrl: read.text(entry.comments_url),
    title: read.text(entry.title),
    content: unproxied(entry.content),
    published: read.date(entry.published_at),
    authors: read.authors([read.text(entry.author)]),
    categories: read.categories(read.list(entry.tags).map(read.text)),
    enclosures: enclosures.flatMap(({ url, mime_type, size }) => read.enclosure(unproxied(url), mime_type, size)),
    read: entry.status !== "unread",
    starred: entry.starred === true,
    position: played > 0 && played < 2 ** 31 ? played : undefined,
    seenAt: read.date(entry.created_at)?.getTime() ?? intake.now,
  });
}

async function readMiniflux(intake: Intake, get: Get): Promise<"miniflux"> {
  const tooLarge = new GodwitError("too-large", "Miniflux's answer is larger than the limit for one request.");
  const listed = await get("feeds");
  if (!listed) throw tooLarge;
  const all = read.records(listed).map((given): [SourceFeed, read.Fields] => [addFeed(intake, given), given]);
  const feeds = new Map(all.map(([feed, { id }]) => [id, feed]));
  const user = await get("me").catch((error) => {
    intake.notes.push({ reason: `Left behind: any rules for all feeds, as ${messageOf(error)}` });
  });
  addMinifluxRules(intake, all, read.fields(user));
  for (let after = 0, limit = PAGE; ; ) {
    const page = await get(`entries?limit=${limit}&order=id&direction=asc&after_entry_id=${after}`);
    if (!page) {
      if (limit === 1) throw tooLarge;
      limit = Math.ceil(limit / 10);
      continue;
    }
    const entries = read.records(read.fields(page).entries);
    if (entries.length === 0) return "miniflux";
    for (const entry of entries) {
      if (!(Number(entry.id) > after)) throw new GodwitError("miniflux-failed", "Miniflux did not list entries by id.");
      after = Number(entry.id);
      await addEntry(intake, feeds.get(entry.feed_id) ?? addFeed(intake, read.fields(entry.feed)), entry);
    }
  }
}

export async function importMiniflux(
  context: Context,
  server: { url: string; key: string },
  options: TransferOptions = {},
): Promise<Imported> {
  const get = await connect(context, server);
  return runImport(context, (intake) => readMiniflux(intake, get), options);
}
