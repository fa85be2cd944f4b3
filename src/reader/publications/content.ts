// A stored publication as the feed that readers get.
import type { Cloud, Enclosure } from "../../formats/model.js";
import type { FeedInput } from "../../formats/write/input.js";
import type { Details as EntryDetails } from "../../lifecycle/items.js";
import type { FeedState } from "../../publish/state.js";
import { fullRows } from "../../store/entry-reads.js";
import { historyOf } from "../../store/history.js";
import { lastChangedPosts, type PostRow } from "../../store/publications.js";
import type { Context } from "../context.js";
import { dateOrNull } from "../subscriptions/list.js";
import { Secrets } from "./secrets.js";
import type { Current, Source } from "./shared.js";
import { authorityOf, deletesAt, type Ending, type Stored, statusOf, WINDOW } from "./stored.js";
import type { Post } from "./types.js";

type Shown = Post & { enclosures?: Enclosure[] };

export function toPost({ id, permanentId, details, createdAt, changedAt }: PostRow): Post {
  const { title, url, html, author } = JSON.parse(details);
  return { id, permanentId, title, url, html, author, published: new Date(createdAt), updated: new Date(changedAt) };
}

async function secretsOf({ store }: Context, { id, url, credentials, permanentId, siteUrl, otherUrls }: Source) {
  const former = (await historyOf(store, id)).flatMap(({ fromUrl, toUrl }) => [fromUrl ?? url, toUrl ?? url]);
  // Some feeds give their site's address as their own.
  const urls = [...new Set([url, ...former, ...otherUrls.filter((other) => other !== siteUrl)])];
  return new Secrets({ urls, credentials, id: permanentId, siteUrl });
}

/** The one exit for subscriptions' entries to the public. */
export async function sharedEntries(context: Context, { stored, shared }: Current): Promise<Shown[]> {
  if (stored.userId === null || shared.length === 0) return [];
  const { toSafeHtml } = await import("../../formats/safe-html.js");
  const rows = await fullRows(
    context.store,
    stored.userId,
    shared.map(({ id }) => id),
  );
  const known = new Map<Source, Secrets>();
  const shown: Shown[] = [];
  let room = WINDOW.characters;
  for (const { id, postId, permanentId, source } of shared) {
    const row = rows.find((one) => one.id === id);
    if (!row || postId === null || permanentId === null) continue;
    const secrets = known.get(source) ?? (await secretsOf(context, source));
    known.set(source, secrets);
    const details: EntryDetails = JSON.parse(row.details);
    const baseUrl = secrets.url(details.baseUrl ?? row.url);
    // Past the window's size, an entry is a headline.
    const html = row.html.length <= room ? row.html : "";
    room -= html.length;
    const names = details.authors?.flatMap(({ name }) => name ?? []).join(", ");
    const credit = source.title === URL.parse(source.url)?.host ? null : source.title;
    const published = Math.min(row.published ?? row.arrivedAt, row.arrivedAt);
    shown.push({
      id: postId,
      permanentId,
      title: secrets.text(row.title),
      url: secrets.url(row.url) ?? null,
      html: secrets.html(toSafeHtml(html, { baseUrl, rewriteImage: (url) => secrets.url(url) ?? "" })) || null,
      author: secrets.text(names || credit || "") || null,
      published: new Date(published),
      updated: new Date(
        Math.max(published, (details.updated ?? 0) <= stored.details.updatedAt ? (details.updated ?? 0) : 0),
      ),
      enclosures: details.enclosures?.flatMap(({ url, type, length }) => {
        const address = secrets.file(url);
        return address ? { url: address, type: type && secrets.text(type), length } : [];
      }),
    });
  }
  return shown;
}

function cloudAt(address: string): Cloud {
  const { protocol, hostname, port, pathname, search } = new URL(address);
  const secure = protocol === "https:";
  return {
    domain: hostname,
    port: Number(port || (secure ? 443 : 80)),
    path: pathname + search,
    registerProcedure: "",
    // Readers take port 443 for HTTPS; only some know the protocol's other name.
    protocol: secure && port ? "https-post" : "http-post",
  };
}

/** The feed without its entries. */
export function headOf(stored: Stored): FeedInput {
  const { title, description, siteUrl, author, language, hub, cloud, updatedAt } = stored.details;
  return {
    id: stored.permanentId,
    title,
    description: description ?? undefined,
    siteUrl: siteUrl ?? `https://${authorityOf(stored).split("@").at(-1)}/`,
    language: language ?? undefined,
    authors: [{ name: author ?? title }],
    updated: new Date(updatedAt),
    hubs: hub ? [hub] : [],
    cloud: cloud ? cloudAt(cloud) : undefined,
  };
}

export async function feedOf(context: Context, current: Current): Promise<FeedInput> {
  const { stored } = current;
  const shown: Shown[] =
    stored.details.source.kind === "posts"
      ? (await lastChangedPosts(context.store, stored.id, WINDOW)).map(toPost)
      : await sharedEntries(context, current);
  const entries = shown.map(({ permanentId, title, url, html, author, published, updated, enclosures }) => ({
    id: permanentId,
    title,
    url: url ?? undefined,
    content: html ?? undefined,
    authors: author ? [{ name: author }] : [],
    published,
    updated,
    enclosures,
  }));
  return { ...headOf(stored), entries };
}

/** The state of one format's file, whose addresses are `here`. Where that is the very place that the feed moved to, the feed is there. */
export function stateOf(stored: Stored, ending: Ending, here: string | (string | undefined)[], now: number): FeedState {
  const status = statusOf(stored, now);
  if (status === "deleted") return { status };
  const { movedTo, endsAt } = stored.details;
  if (movedTo && ![here].flat().includes(movedTo[ending])) return { status: "moved", location: movedTo[ending] };
  if (endsAt === undefined || endsAt > now) return { status: "live", sunset: dateOrNull(endsAt) ?? undefined };
  return { status: "finished", since: new Date(endsAt), sunset: dateOrNull(deletesAt(stored)) ?? undefined };
}

export const isOpen = ({ status }: FeedState): boolean => status === "live" || status === "finished";
