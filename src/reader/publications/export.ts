import { invalid } from "../../errors.js";
import { type StaticFile, staticFiles, writeStaticFiles } from "../../publish/static.js";
import { publicationsOf } from "../../store/publications.js";
import type { Context } from "../context.js";
import { feedOf, isOpen, stateOf } from "./content.js";
import { addressesUnder } from "./fields.js";
import { upToDate } from "./shared.js";
import { ENDINGS, fromRow } from "./stored.js";
import type { Exported } from "./types.js";

async function files(context: Context, { baseUrl }: { baseUrl: string }): Promise<StaticFile[]> {
  const addressesOf = addressesUnder(baseUrl);
  const all: StaticFile[] = [];
  for (const row of await publicationsOf(context.store, context.userId)) {
    const current = await upToDate(context, fromRow(row));
    const now = context.now();
    const states = ENDINGS.map((ending) => stateOf(current.stored, ending, addressesOf(row.name)[ending], now));
    const feed = states.some(isOpen) ? await feedOf(context, current) : undefined;
    // A moved feed's formats each go their own way. Any other's are written once.
    const written = new Map<string, StaticFile[]>();
    for (const [index, state] of states.entries()) {
      const key = JSON.stringify(state);
      const formats = written.get(key) ?? staticFiles(row.name, { feed, state, baseUrl, now: new Date(now) });
      written.set(key, formats);
      all.push(...formats.slice(index, index + 1));
    }
  }
  return all;
}

export async function exportTo(context: Context, folder: string, options: { baseUrl: string }): Promise<Exported> {
  if (!folder) throw invalid("Name the folder to write the files to.");
  return writeStaticFiles(folder, await files(context, options));
}
