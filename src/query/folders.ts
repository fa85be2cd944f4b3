// A folder is a path such as "News/World".
import { namesFolder } from "./parse.js";

/** Those of `all` that are in the folder `name`. One that is spelled exactly so wins; else it is found as by `folder:`. */
export function inFolder<Filed extends { folder: string | null }>(all: Filed[], name: string | null): Filed[] {
  if (name === null) return all.filter(({ folder }) => folder === null);
  const exact = all.filter(({ folder }) => isBelow(folder, name));
  return exact.length > 0 ? exact : all.filter(({ folder }) => namesFolder(name, folder));
}

/** Whether `own` is exactly `folder`, or inside it. */
export const isBelow = (own: string | null, folder: string): boolean =>
  own !== null && `${own}/`.startsWith(`${folder}/`);

/** The path of a folder in `folder`, once that is called `name`. Without a name, what it held moves up. */
export const afterRename = (own: string, folder: string, name: string | null): string =>
  name ? name + own.slice(folder.length) : own.slice(folder.length + 1);

/** A path without empty parts or spaces around its slashes: "Aa / Sub/" is "Aa/Sub", and "/" is no folder. */
export const cleanFolder = (path: string | null | undefined): string | null =>
  (path ?? "")
    .split("/")
    .map((name) => name.trim())
    .filter(Boolean)
    .join("/") || null;
