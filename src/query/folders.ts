// A folder is a path such as "News/World". Older versions stored it as it was typed, so paths are cleaned to be compared.
import { namesFolder } from "./parse.js";

/** A path without empty parts or spaces around its slashes: "Aa / Sub/" is "Aa/Sub", and "/" is no folder. */
export const cleanFolder = (path: string | null | undefined): string | null =>
  (path ?? "")
    .split("/")
    .map((name) => name.trim())
    .filter(Boolean)
    .join("/") || null;

/** Those of `all` that are in the folder `name`. One that is spelled exactly so wins; else it is found as by `folder:`. */
export function inFolder<Filed extends { folder: string | null }>(all: Filed[], name: string | null): Filed[] {
  // Many feeds share a folder, which is compared only once.
  const folders = [...new Set(all.map(({ folder }) => folder))];
  const exact = folders.filter((folder) => (name === null ? cleanFolder(folder) === null : isBelow(folder, name)));
  const found = new Set(
    exact.length > 0 || name === null ? exact : folders.filter((folder) => namesFolder(name, folder)),
  );
  return all.filter(({ folder }) => found.has(folder));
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
