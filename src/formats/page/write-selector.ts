import { type Group, MAX_PATHS } from "./groups.js";
import type { List } from "./lists.js";
import { type Box, type Step, upFrom } from "./outline.js";
import type { Page } from "./page.js";
import { marksOf } from "./paths.js";
import type { LinkedPost } from "./posts.js";

const LONGEST_PATH = 16;

/** A selector that finds a list again: for each layout in it, the end of the path to its links. */
export function writeSelector(page: Page, list: List): string {
  const own = new Set(list.map((group) => group.step));
  // One link stands for all that share its path.
  const others = new Map<Step, Box>();
  for (const { box, mayBePost } of page.links.values()) {
    if (mayBePost && !own.has(box.step) && others.size < MAX_PATHS) others.set(box.step, box);
  }
  return [...new Set(list.map((group) => pathOf(group, [...others.values()])))].join(", ");
}

function pathOf({ posts, onlyDated }: Group, others: Box[]): string {
  const { link, item } = posts[0] as LinkedPost;
  const boxes = upFrom(link.box, LONGEST_PATH).filter((box) => box.parent && box.name !== "html");
  const steps = boxes.map((box) => box.step);
  const exceptions = steps.map(() => new Set<string>());
  // The path goes up to something with a name above the posts, so that another page's bare list does not match.
  const container = boxes.indexOf(item) + 1;
  const anchor = steps.findIndex((step, at) => at >= container && (/^[.#[]/.test(step.mark) || step.name === "main"));
  let length = anchor < 0 ? steps.length : anchor + 1;

  for (const other of others) {
    const theirs = upFrom(other, steps.length);
    const differs = steps.findIndex((step, at) => !fits(theirs[at], step));
    if (differs >= 0) length = Math.max(length, differs + 1);
    else {
      const at = steps.findLastIndex((step, at) => theirs[at]?.step.mark !== step.mark);
      const mark = theirs[at]?.step.mark;
      if (!mark || marksOf(boxes[at] as Box).includes(mark) || (exceptions[at]?.size ?? 0) >= 4) continue;
      exceptions[at]?.add(`:not(${mark})`);
      length = Math.max(length, at + 1);
    }
  }
  const parts = steps.slice(0, length).map(({ name, mark }, at) => {
    const tag = /^[a-z][a-z\d-]{0,40}$/.test(name) ? name : "*";
    return tag + mark + [...(exceptions[at] ?? [])].join("");
  });
  const isInMenu = posts.some((post) => post.link.box.region === "menu");
  return parts.reverse().join(" > ") + (isInMenu ? "" : ":post") + (onlyDated ? ":dated" : "");
}

const fits = (box: Box | undefined, { name, mark }: Step): boolean =>
  box?.name === name && (!mark || box.step.mark === mark || marksOf(box).includes(mark));
