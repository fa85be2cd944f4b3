// Writes a user's feeds as files for a static host.
import { invalid } from "../../errors.js";
import type { FeedInput } from "../../formats/write/input.js";
import { type Redirect, redirectRules } from "../../publish/redirect-rules.js";
import type { FeedState } from "../../publish/state.js";
import { type StaticFile, staticFiles, writeStaticFiles } from "../../publish/static.js";
import { publicationsOf } from "../../store/publications.js";
import type { Context } from "../context.js";
import { feedOf, headOf, isOpen, stateOf } from "./content.js";
import { upToDate } from "./current.js";
import { addressesUnder } from "./fields.js";
import { arrived, ENDINGS, fromRow, own, save, statusOf } from "./stored.js";
import type { Exported, StaticExport } from "./types.js";

const REMEMBERED_FOLDERS = 5;

/** The old address of a moved feed keeps the entries that it had, while the feed goes on elsewhere. */
function leftBehind(feed: FeedInput, state: FeedState): FeedInput {
  const since = state.status === "moved" && state.since;
  return since ? { ...feed, entries: feed.entries?.filter(({ published = since }) => published <= since) } : feed;
}

export async function exportTo(context: Context, folder: string, options: StaticExport): Promise<Exported> {
  if (!folder) throw invalid("Name the folder to write the files to.");
  const { store, userId } = context;
  const { baseUrl, xmlRedirect } = options;
  const addressesOf = addressesUnder(baseUrl);
  const files: StaticFile[] = [];
  const redirects: Redirect[] = [];
  const all = (await publicationsOf(store, userId)).map((row) => arrived(context, fromRow(row)));
  for (const one of all) {
    const current = await upToDate(context, one, Infinity);
    const { stored } = current;
    const now = context.now();
    const feed = statusOf(stored, now) === "deleted" ? headOf(stored) : await feedOf(context, current);
    // A moved feed's formats each go their own way. Any other's are written once.
    const written = new Map<string, StaticFile[]>();
    for (const [index, ending] of ENDINGS.entries()) {
      const from = addressesOf(stored.name)[ending];
      const state = stateOf(stored, ending, from, now);
      const key = JSON.stringify(state);
      const formats =
        written.get(key) ??
        staticFiles(stored.name, { feed: leftBehind(feed, state), state, baseUrl, xmlRedirect, now: new Date(now) });
      written.set(key, formats);
      files.push(...formats.slice(index, index + 1));
      if (!isOpen(state)) redirects.push({ from, to: state.status === "moved" ? state.location : undefined });
    }
  }
  const rules = redirects.length > 0 ? { rules: redirectRules(redirects) } : {};
  const done = await writeStaticFiles(folder, files);
  for (const { name, details } of all) {
    const { atom } = addressesOf(name);
    if (details.exportedTo?.includes(atom)) continue;
    const exportedTo = [atom, ...(details.exportedTo ?? [])].slice(0, REMEMBERED_FOLDERS);
    await store.write([userId], async (session) => save(session, await own(context, name, session), { exportedTo }));
  }
  return { ...done, ...rules };
}
