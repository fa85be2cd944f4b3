import { type Context, lazy } from "../context.js";
import type { Transfer } from "./types.js";

export type { Transfer };

const exporting = () => import("./export.js");
const database = () => import("./backup.js");

export function transfer(context: Context): Transfer {
  return {
    importFile: lazy(context, "importFile", () => import("./import-file.js")),
    importMiniflux: lazy(context, "importMiniflux", () => import("./sources/miniflux.js")),
    exportAll: lazy(context, "exportAll", exporting),
    exportTo: lazy(context, "exportTo", exporting),
    backup: lazy(context, "backup", database),
    copyTo: lazy(context, "copyTo", database),
  };
}
