// The reader's `addSubscriptions` and `exportOpml`: subscriptions in and out, without their entries.
import { type Outline, writeOpml } from "../../../formats/opml.js";
import type { Context } from "../../context.js";
import { feeds } from "../../subscriptions/list.js";
import type { Added } from "../../types.js";

export async function addSubscriptions(context: Context, outlines: Outline[]): Promise<Added> {
  const [{ runImport }, { readOutlines }] = await Promise.all([import("../run-import.js"), import("./outlines.js")]);
  const { added, existing, skipped } = await runImport(context, (intake) => readOutlines(intake, outlines));
  return { added, existing, skipped };
}

export async function exportOpml(context: Context): Promise<string> {
  const outlines = (await feeds(context)).map(({ url, title, siteUrl, folder, status, page, pageSelector }) => ({
    url,
    title,
    siteUrl: siteUrl ?? undefined,
    folder: folder ?? undefined,
    paused: status === "paused",
    pageSelector: page ? (pageSelector ?? "") : undefined,
  }));
  return writeOpml(outlines, { title: "Godwit subscriptions" });
}
