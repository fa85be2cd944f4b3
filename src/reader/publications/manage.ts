// A published feed from its start to its move, finish or deletion.
import { GodwitError, invalid } from "../../errors.js";
import { mintTag } from "../../formats/write/tag.js";
import { nextModified } from "../../publish/state.js";
import { deletePosts, insertPublication, publicationsOf } from "../../store/publications.js";
import type { Session } from "../../store/store.js";
import type { Context } from "../context.js";
import { cleanName } from "../subscriptions/create.js";
import { dateOrNull } from "../subscriptions/list.js";
import { addressesUnder, checkedSettings, period, publicAddress } from "./fields.js";
import { announce, schedulePings } from "./pings.js";
import {
  type Details,
  deletesAt,
  eachFormat,
  expectStatus,
  fromRow,
  NAME,
  own,
  ownAddresses,
  type Stored,
  save,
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
  const { updatedAt, endsAt, movedTo, deletedAt, shown, ping, ...settings } = stored.details;
  const status = statusOf(stored, context.now());
  const stoppedEarly = (status === "moved" || status === "deleted") && (endsAt ?? 0) > (deletedAt ?? context.now());
  return {
    name: stored.name,
    id: stored.permanentId,
    status,
    ...settings,
    urls: ownAddresses(context, stored.name),
    movedTo: (status === "moved" && movedTo) || null,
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

export async function create(context: Context, given: P.NewPublication): Promise<P.Publication> {
  const { store, userId } = context;
  const { name = "", title = "", authority = "", source = { kind: "posts" }, endsIn = null } = given;
  if (!NAME.test(name))
    throw invalid("A feed's name has up to 64 letters a to z, digits, - and _, and starts with a letter or a digit.");
  if (DEVICE.test(name)) throw invalid(`“${name}” cannot be a file's name on Windows. Choose another.`);
  const now = context.now();
  const details: Details = {
    title,
    ...UNSET,
    ...checkedSettings({ ...given, title }),
    source: checkedSource(source),
    endsAt: endOf(endsIn, now),
    updatedAt: now,
  };
  const values = {
    userId,
    name: name.toLowerCase(),
    permanentId: mintFeedId(authority, now),
    details: JSON.stringify(details),
    createdAt: now,
    changedAt: nextModified(undefined, new Date(now)).getTime(),
  };
  const row = await store.write([userId], async (session) => {
    const made = await insertPublication(session, values);
    if (made) await schedulePings(session, fromRow(made), now);
    return made;
  });
  if (!row)
    throw new GodwitError("conflict", `The name “${values.name}” is taken. A name is never used for a second feed.`);
  return toPublication(context, fromRow(row));
}

export const list = async (context: Context): Promise<P.Publication[]> =>
  (await publicationsOf(context.store, context.userId)).map((row) => toPublication(context, fromRow(row)));

export const get = async (context: Context, name: string): Promise<P.Publication> =>
  toPublication(context, await own(context.store, context.userId, name));

/** Changes a feed in one transaction, and then tells its hub and cloud. */
export async function change<Result>(
  context: Context,
  name: string,
  work: (session: Session, stored: Stored, now: number) => Promise<Result>,
): Promise<Result> {
  const { store, userId } = context;
  const result = await store.write([userId], async (session) => {
    const done = await work(session, await own(session, userId, name), context.now());
    await schedulePings(session, await own(session, userId, name), context.now());
    return done;
  });
  await announce(context, await own(store, userId, name));
  return result;
}

export async function edit(context: Context, name: string, given: P.PublicationChanges): Promise<P.Publication> {
  const { deleteAfter, ...shown } = checkedSettings(given);
  await change(context, name, (session, stored, now) => {
    expectStatus(stored, now, ["live", "finished"], "be edited");
    const details = { ...stored.details, ...shown };
    if (given.folder !== undefined) {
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
  return get(context, name);
}

export async function finish(context: Context, name: string): Promise<P.Publication> {
  await change(context, name, async (session, stored, now) => {
    expectStatus(stored, now, ["live", "finished"], "be finished");
    if (statusOf(stored, now) === "live") await save(session, stored, { endsAt: now }, now);
  });
  return get(context, name);
}

/** An ending is swapped only where the other two files can be counted on: a wrong guess would strand readers. */
function targetsOf(url: string, name: string, options: P.MoveOptions): P.FeedAddresses {
  const target = publicAddress(url, "A feed's new location");
  if (!target) throw invalid("Say where the feed has moved to.");
  const [, stem, rest] = /^(https?:\/\/[^/]+\/[^?#]*)\.(?:atom|rss|json)([?#].*)?$/.exec(target) ?? [];
  const each = options.eachFormat ?? (stem && (/\/feeds\/[\w-]+$/.test(stem) || stem.endsWith(`/${name}`)));
  if (each && !stem)
    throw invalid("To send each format to its own file, give a URL that ends in .atom, .rss or .json.");
  return eachFormat((ending) => (each ? `${stem}.${ending}${rest ?? ""}` : target));
}

export async function move(
  context: Context,
  name: string,
  url: string,
  options: P.MoveOptions = {},
): Promise<P.Publication> {
  await change(context, name, (session, stored, now) => {
    expectStatus(stored, now, ["live", "finished", "moved"], "be moved");
    const movedTo = targetsOf(url, stored.name, options);
    const isHome = Object.values(ownAddresses(context, stored.name)).includes(movedTo.atom);
    if (isHome && !stored.details.movedTo) throw invalid("That is where the feed is now.");
    return save(session, stored, { movedTo: isHome ? undefined : movedTo }, now);
  });
  return get(context, name);
}

export async function remove(context: Context, name: string): Promise<P.Publication> {
  await change(context, name, async (session, stored, now) => {
    await deletePosts(session, stored.id);
    await save(session, stored, { deletedAt: stored.details.deletedAt ?? Math.min(now, deletesAt(stored) ?? now) });
  });
  return get(context, name);
}

export async function ping(context: Context, name: string, options: { baseUrl?: string } = {}): Promise<P.Publication> {
  const stored = await own(context.store, context.userId, name);
  if (!stored.details.hub && !stored.details.cloud)
    throw new GodwitError("conflict", `The feed “${stored.name}” names no hub and no cloud.`);
  const urls = options.baseUrl === undefined ? undefined : addressesUnder(options.baseUrl)(stored.name);
  await announce(context, stored, { urls, again: true });
  return get(context, name);
}
