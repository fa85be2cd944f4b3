// A published feed from its start to its finish or deletion.
import { randomUUID } from "node:crypto";
import { GodwitError, invalid } from "../../errors.js";
import { mintTag, parseTag } from "../../formats/write/tag.js";
import { nextModified } from "../../publish/state.js";
import { insertRows } from "../../store/chunks.js";
import { deletePosts, insertPublication, publicationsOf } from "../../store/publications.js";
import type { Session } from "../../store/store.js";
import type { Context } from "../context.js";
import { cleanName } from "../subscriptions/create.js";
import { dateOrNull } from "../subscriptions/list.js";
import { addressesUnder, checkedSettings, period } from "./fields.js";
import { announce, schedulePings } from "./pings.js";
import { freezeIfEnded } from "./shared.js";
import {
  arrived,
  type Details,
  deletesAt,
  expectStatus,
  fromRow,
  mintPostId,
  movedToExport,
  NAME,
  own,
  ownAddresses,
  type Stored,
  save,
  statusHere,
  statusOf,
} from "./stored.js";
import type * as P from "./types.js";

/** Windows keeps these for devices, whatever ending follows. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/i;
const UNSET = {
  description: null,
  siteUrl: null,
  author: null,
  language: null,
  hub: null,
  cloud: null,
  cloudPing: null,
  deleteAfter: null,
};

function toPublication(context: Context, stored: Stored): P.Publication {
  const { updatedAt, endsAt, movedTo, deletedAt, ping, source } = stored.details;
  const { title, description, siteUrl, author, language, hub, cloud, cloudPing, deleteAfter } = stored.details;
  const status = statusOf(stored, context.now());
  const stoppedEarly =
    ["moved", "deleted"].includes(statusHere(stored, context.now())) && (endsAt ?? 0) > (deletedAt ?? context.now());
  return {
    name: stored.name,
    id: stored.permanentId,
    status,
    ...{ title, description, siteUrl, author, language, hub, cloud, cloudPing, deleteAfter, source },
    urls: ownAddresses(context, stored.name),
    movedTo: (status === "moved" && movedTo) || null,
    movedToExport: status === "moved" && movedToExport(stored),
    endsAt: dateOrNull(stoppedEarly ? null : endsAt),
    deletesAt: dateOrNull(deletesAt(stored)),
    pingError: ping?.error ?? null,
    createdAt: new Date(stored.createdAt),
    updatedAt: new Date(updatedAt),
  };
}

function checkedSource(source: P.PublicationSource): P.PublicationSource {
  if (source.kind === "posts" || source.kind === "stars") return { kind: source.kind };
  const folder = source.kind === "folder" && cleanName(source.folder);
  if (!folder) throw invalid("A feed holds posts, stars, or a folder that has a name.");
  return { kind: "folder", folder };
}

function endOf(endsIn: number | null, now: number): number | undefined {
  const wait = period(endsIn, "The time until the finish");
  return wait === null ? undefined : now + wait;
}

function mintFeedId(authority: string, now: number): string {
  if (authority.length > 254) throw invalid("An authority has 254 characters at most.");
  try {
    return mintTag({ authority, now: new Date(now) });
  } catch {
    throw invalid(
      `“${authority}” is not a domain or an e-mail address. Write it like example.org, with no https:// and no path.`,
    );
  }
}

/** An adopted feed's or entry's own list of authors would hide the name that the user gives. */
export function dropAdoptedAuthors(details: { adopted?: { authors?: unknown } }): void {
  details.adopted &&= { ...details.adopted, authors: undefined };
}

export async function create(context: Context, given: P.NewPublication): Promise<P.Publication> {
  const { store, userId } = context;
  const { name = "", adopt, source = { kind: "posts" }, endsIn = null } = given;
  if (!NAME.test(name))
    throw invalid("A feed's name has up to 64 letters a to z, digits, - and _, and starts with a letter or a digit.");
  if (DEVICE.test(name)) throw invalid(`“${name}” cannot be a file's name on Windows. Choose another.`);
  if (adopt !== undefined && source.kind !== "posts") throw invalid("Only a feed of posts can take another over.");
  const adopted = adopt === undefined ? undefined : await (await import("./adopt.js")).adoption(context, adopt);
  const now = context.now();
  const authority = given.authority ?? (adopted ? adopted.authority : "");
  const minted = authority === undefined ? `urn:uuid:${randomUUID()}` : mintFeedId(authority, now);
  const title = given.title ?? adopted?.settings.title ?? "";
  const details: Details = {
    title,
    ...UNSET,
    ...adopted?.settings,
    ...checkedSettings({ ...given, title }),
    source: checkedSource(source),
    endsAt: endOf(endsIn, now),
    updatedAt: now,
    ...(adopted && { adopted: adopted.head, authority: parseTag(minted)?.authority }),
  };
  if (given.author !== undefined) dropAdoptedAuthors(details);
  const values = {
    userId,
    name: name.toLowerCase(),
    permanentId: adopted?.id ?? minted,
    details: JSON.stringify(details),
    createdAt: now,
    changedAt: nextModified(undefined, new Date(now)).getTime(),
  };
  return store.write([userId], async (session) => {
    const row = await insertPublication(session, values);
    if (!row)
      throw new GodwitError("conflict", `The name “${values.name}” is taken. A name is never used for a second feed.`);
    const stored = fromRow(row);
    const posts = (adopted?.posts ?? []).map(({ id, ...post }) => ({
      publicationId: row.id,
      permanentId: id ?? mintPostId(stored),
      ...post,
    }));
    await insertRows(session, "posts", posts);
    await schedulePings(session, stored, now);
    return toPublication(context, stored);
  });
}

export const list = async (context: Context): Promise<P.Publication[]> =>
  (await publicationsOf(context.store, context.userId)).map((row) =>
    toPublication(context, arrived(context, fromRow(row))),
  );

export const get = async (context: Context, name: string): Promise<P.Publication> =>
  toPublication(context, await own(context, name));

type Work<Result> = (session: Session, stored: Stored, now: number) => Promise<Result>;

/** Changes a feed in one transaction, and then tells its hub and cloud. */
export async function change<Result>(context: Context, name: string, work: Work<Result>): Promise<Result> {
  const { store, userId } = context;
  const { result, stored } = await store.write([userId], async (session) => {
    const now = context.now();
    const read = async () => freezeIfEnded(session, await own(context, name, session), now);
    const result = await work(session, await read(), now);
    const stored = await read();
    await schedulePings(session, stored, now);
    return { result, stored };
  });
  await announce(context, stored);
  return result;
}

/** As `change`, but gives the feed as it is afterwards. */
export const changeAndGet = (context: Context, name: string, work: Work<unknown>): Promise<P.Publication> =>
  change(context, name, work).then(() => get(context, name));

export async function edit(context: Context, name: string, given: P.PublicationChanges): Promise<P.Publication> {
  const { deleteAfter, ...shown } = checkedSettings(given);
  return changeAndGet(context, name, (session, stored, now) => {
    expectStatus(stored, now, ["live", "finished"], "be edited");
    const details = { ...stored.details, ...shown };
    if (details.author !== stored.details.author) dropAdoptedAuthors(details);
    if (given.folder !== undefined) {
      expectStatus(stored, now, ["live"], "publish another folder");
      if (details.source.kind !== "folder") throw invalid(`The feed “${stored.name}” does not publish a folder.`);
      details.source = checkedSource({ kind: "folder", folder: given.folder });
    }
    const differs = JSON.stringify(details) !== JSON.stringify(stored.details);
    if (given.endsIn !== undefined) {
      expectStatus(stored, now, ["live"], "be given another end");
      details.endsAt = endOf(given.endsIn, now);
    }
    if (deleteAfter !== undefined) details.deleteAfter = deleteAfter;
    if (statusOf({ ...stored, details }, now) === "deleted")
      throw invalid("That time counts from the finish, and has passed. Give a longer one, or delete the feed.");
    if (!details.hub && !details.cloud) details.ping = undefined;
    return save(session, stored, details, differs ? now : undefined);
  });
}

export async function finish(context: Context, name: string): Promise<P.Publication> {
  return changeAndGet(context, name, async (session, stored, now) => {
    expectStatus(stored, now, ["live", "finished"], "be finished");
    if (statusHere(stored, now) === "live") await save(session, stored, { endsAt: now }, now);
  });
}

export async function remove(context: Context, name: string): Promise<P.Publication> {
  return changeAndGet(context, name, async (session, stored, now) => {
    await deletePosts(session, stored.id);
    await save(session, stored, { deletedAt: stored.details.deletedAt ?? Math.min(now, deletesAt(stored) ?? now) });
  });
}

export async function ping(context: Context, name: string, options: { baseUrl?: string } = {}): Promise<P.Publication> {
  const stored = await own(context, name);
  if (!stored.details.hub && !stored.details.cloud)
    throw new GodwitError("conflict", `The feed “${stored.name}” names no hub and no cloud.`);
  const urls = options.baseUrl === undefined ? undefined : addressesUnder(options.baseUrl)(stored.name);
  await announce(context, stored, { urls, again: true });
  return get(context, name);
}
