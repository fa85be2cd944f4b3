// Sends a published feed's readers to a new address, once that is seen to hold the same feed, and takes a move back.
import { GodwitError, invalid } from "../../errors.js";
import type { Context } from "../context.js";
import { publicAddress } from "./fields.js";
import { changeAndGet } from "./manage.js";
import { eachFormat, expectStatus, isHome, own, type Stored, save, unmoved } from "./stored.js";
import type { FeedAddresses, MoveCheck, MoveOptions, Publication } from "./types.js";

/** An ending is swapped only where the other two files can be counted on: a wrong guess would strand readers. */
function targetsOf(url: string, name: string, options: MoveOptions): FeedAddresses {
  const target = publicAddress(url, "A feed's new location");
  if (!target) throw invalid("Say where the feed has moved to.");
  const [, stem, rest] = /^(https?:\/\/[^/]+\/[^?#]*)\.(?:atom|rss|json)([?#].*)?$/.exec(target) ?? [];
  const each = options.eachFormat ?? (stem && (/\/feeds\/[\w-]+$/.test(stem) || stem.endsWith(`/${name}`)));
  if (each && !stem)
    throw invalid("To send each format to its own file, give a URL that ends in .atom, .rss or .json.");
  return eachFormat((ending) => (each ? `${stem}.${ending}${rest ?? ""}` : target));
}

const expectMovable = (stored: Stored, now: number) =>
  expectStatus(stored, now, ["live", "finished", "moved"], "be moved");

export async function checkMove(
  context: Context,
  name: string,
  url: string,
  options: MoveOptions = {},
): Promise<MoveCheck> {
  const stored = await own(context, name);
  expectMovable(stored, context.now());
  const movedTo = targetsOf(url, stored.name, options);
  if (isHome(context, stored, movedTo) && !stored.details.movedTo) throw invalid("That is where the feed is now.");
  if (options.force || isHome(context, stored, movedTo)) return { movedTo, errors: [], warnings: [] };
  return (await import("./target.js")).checkTarget(context, stored, movedTo);
}

export async function move(
  context: Context,
  name: string,
  url: string,
  options: MoveOptions = {},
): Promise<Publication> {
  const { movedTo, errors } = await checkMove(context, name, url, options);
  if (errors.length > 0) throw new GodwitError("conflict", `The feed was not moved. ${errors.join(" ")}`);
  return changeAndGet(context, name, (session, stored, now) => {
    expectMovable(stored, now);
    const changes = isHome(context, stored, movedTo) ? unmoved(stored, now) : { movedTo, movedAt: now };
    return save(session, stored, changes, now);
  });
}

export async function undoMove(context: Context, name: string): Promise<Publication> {
  return changeAndGet(context, name, (session, stored, now) => {
    expectStatus(stored, now, ["live", "finished", "moved"], "be moved back");
    if (!stored.details.movedTo) throw new GodwitError("conflict", `The feed “${stored.name}” has no move to undo.`);
    return save(session, stored, unmoved(stored, now), now);
  });
}
