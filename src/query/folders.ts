// A folder is a path such as "News/World". Older versions stored it as it was typed, so paths are cleaned to be compared.
import { namesFolder } from "./parse.js";

/** A path without empty parts or spaces around its slashes: "Aa / Sub/" is "Aa/Sub", and "/" is no folder. */
export const cleanFolder = (path: string | null | undefined): string | null =>
  (path ?? "")
    .split("/")
    .map((name) => name.trim())
    .filter(Boolean)
    .join("/") || null;

/** Those of `folders` that are `name` or inside it. One that is spelled exactly so wins; else it is found as by `folder:`. */
export function foldersIn(folders: (string | null)[], name: string | null): (string | null)[] {
  const exact = folders.filter((folder) => (name === null ? cleanFolder(folder) === null : isBelow(folder, name)));
  return exact.length > 0 || name === null ? exact : folders.filter((folder) => namesFolder(name, folder));
}

/** Whether `own` is exactly `folder`, or inside it. */
export function isBelow(own: string | null, folder: string): boolean {
  const path = cleanFolder(own);
  return path !== null && `${path}/`.startsWith(`${cleanFolder(folder) ?? ""}/`);
}

/** The path of a folder in `folder`, once that is called `name`. Without a name, what it held moves up. */
export function afterRename(own: string, folder: string, name: string | null): string | null {
  const rest = cleanFolder(own)?.slice(cleanFolder(folder)?.length);
  return cleanFolder(`${name ?? ""}/${rest ?? ""}`);
}
