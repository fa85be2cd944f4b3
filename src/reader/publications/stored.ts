// A publication as it is stored, and its status at a given time.
import { randomUUID } from "node:crypto";
import { GodwitError } from "../../errors.js";
import type { FeedInput } from "../../formats/write/input.js";
import { mintTag, parseTag } from "../../formats/write/tag.js";
import { nextModified } from "../../publish/state.js";
import { type PublicationRow, publicationNamed, updatePublication } from "../../store/publications.js";
import type { Session } from "../../store/store.js";
import type { Context } from "../context.js";
import type { FeedAddresses, PublicationSettings, PublicationSource, PublicationStatus } from "./types.js";

export const NAME = /^[a-z\d][a-z\d_-]{0,63}$/i;
export const ENDINGS = ["atom", "rss", "json"] as const;
export type Ending = (typeof ENDINGS)[number];

/** What a feed holds at most. Without a bound, each poll would cost more than the last. */
export const WINDOW = { entries: 200, characters: 4_000_000 };

/** The column `details`, which is emptied when the user is removed. It holds no row's id, so it can be copied. */
export interface Details extends PublicationSettings {
  source: PublicationSource;
  /** When the content last changed. A burst of changes takes `changedAt` ahead of the clock, but not this. */
  updatedAt: number;
  endsAt?: number;
  movedTo?: FeedAddresses;
  movedAt?: number;
  /** Its Atom file's address in the folders that it was last exported for. */
  exportedTo?: string[];
  /** For new ids, where its own is not a tag under that authority. */
  authority?: string;
  /** What an adopted feed said of itself beyond the settings, such as a podcast's artwork. */
  adopted?: Partial<FeedInput>;
  /** Its posts hold copies of the entries that it shared at its finish. */
  frozen?: boolean;
  deletedAt?: number;
  /** A hash of what published stars or a folder last held. */
  shown?: string;
  /** The last ping: the version that it announced and, if it failed, why. */
  ping?: { version: string; at: number; tries: number; error?: string };
}

export type Stored = Omit<PublicationRow, "details"> & { details: Details };

export const fromRow = (row: PublicationRow): Stored => ({ ...row, details: JSON.parse(row.details) });

export const eachFormat = (address: (ending: Ending) => string): FeedAddresses => ({
  atom: address("atom"),
  rss: address("rss"),
  json: address("json"),
});

/** Only the configured address is used, never a request's `Host`, which anybody can forge. */
export const ownAddresses = ({ settings }: Context, name: string): FeedAddresses =>
  eachFormat((ending) => `${settings.publicUrl ?? ""}/feeds/${name}.${ending}`);

export const isHome = (context: Context, { name }: Stored, addresses?: FeedAddresses): boolean =>
  Object.values(ownAddresses(context, name)).some((url) => url === addresses?.atom);

export function deletesAt({ details: { deletedAt, movedTo, endsAt, deleteAfter } }: Stored): number | undefined {
  return deletedAt ?? (movedTo || endsAt === undefined || deleteAfter === null ? undefined : endsAt + deleteAfter);
}

/** Follows from the clock, so no worker has to run for a feed to end. */
export function statusOf(stored: Stored, now: number): PublicationStatus {
  const { deletedAt, movedTo, endsAt = Infinity } = stored.details;
  if (stored.userId === null || deletedAt !== undefined || (deletesAt(stored) ?? Infinity) <= now) return "deleted";
  return movedTo ? "moved" : endsAt <= now ? "finished" : "live";
}

export const hasEnded = ({ details: { endsAt = Infinity } }: Stored, now: number) => endsAt <= now;

export const movedToExport = ({ details: { movedTo, exportedTo = [] } }: Stored): boolean =>
  Object.values(movedTo ?? {}).some((url) => exportedTo.includes(url.replace(/\.(rss|json)$/, ".atom")));

/** Its status for its author, who goes on writing a feed that has only moved to files exported from here. */
export function statusHere(stored: Stored, now: number): PublicationStatus {
  const status = statusOf(stored, now);
  return status === "moved" && movedToExport(stored) ? (hasEnded(stored, now) ? "finished" : "live") : status;
}

/** The changes that take a move back. A deletion that fell due meanwhile is called off, not carried out. */
export function unmoved(stored: Stored, now: number): Partial<Details> {
  const { endsAt = Infinity, deleteAfter } = stored.details;
  const isOverdue = deleteAfter !== null && endsAt + deleteAfter <= now;
  return { movedTo: undefined, movedAt: undefined, deleteAfter: isOverdue ? null : deleteAfter };
}

/** A feed that was moved, and only then copied to its new host, has arrived there. */
export function arrived(context: Context, stored: Stored): Stored {
  if (!isHome(context, stored, stored.details.movedTo)) return stored;
  return { ...stored, details: { ...stored.details, ...unmoved(stored, context.now()) } };
}

/** Differs whenever what readers get differs. */
export const versionOf = (stored: Stored, now: number): string =>
  `${stored.changedAt} ${statusOf(stored, now)}${stored.details.movedTo && hasEnded(stored, now) ? " ended" : ""}`;

/** Any user's. */
export async function named(session: Session, name: string): Promise<Stored | undefined> {
  const row = NAME.test(name) ? await publicationNamed(session, name.toLowerCase()) : undefined;
  return row && fromRow(row);
}

export async function own(context: Context, name: string, session: Session = context.store): Promise<Stored> {
  const stored = await named(session, name);
  if (stored?.userId !== context.userId) throw new GodwitError("not-found", `You publish no feed named “${name}”.`);
  return arrived(context, stored);
}

const SAID = { live: "is live", moved: "has moved", finished: "has finished", deleted: "is deleted" };

/** Refuses unless the feed has one of these statuses. `verb` completes "so it cannot …". */
export function expectStatus(stored: Stored, now: number, allowed: PublicationStatus[], verb: string): void {
  const status = statusHere(stored, now);
  if (allowed.includes(status)) return;
  const hint = status === "moved" ? " If this is its new place, or the move was a mistake, undo the move." : "";
  throw new GodwitError("conflict", `The feed “${stored.name}” ${SAID[status]}, so it cannot ${verb}.${hint}`);
}

/** With `changedAt`, it is a change that readers see. */
export async function save(session: Session, stored: Stored, changes: Partial<Details>, changedAt?: number) {
  const saved: Stored = { ...stored, details: { ...stored.details, ...changes } };
  if (changedAt !== undefined) {
    saved.changedAt = nextModified(new Date(stored.changedAt), new Date(changedAt)).getTime();
    saved.details.updatedAt = Math.max(changedAt, stored.details.updatedAt);
  }
  await updatePublication(session, stored.id, { details: JSON.stringify(saved.details), changedAt: saved.changedAt });
  return saved;
}

export const authorityOf = ({ permanentId, details }: Stored): string | undefined =>
  details.adopted ? details.authority : parseTag(permanentId)?.authority;

/** A new id under the feed's authority and first day. It is random, so two copies of a database never mint the same. */
export function mintPostId(stored: Stored, specific: string = randomUUID()): string {
  const authority = authorityOf(stored);
  return authority ? mintTag({ authority, specific, now: new Date(stored.createdAt) }) : `urn:uuid:${specific}`;
}
