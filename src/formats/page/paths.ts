import { groupBy } from "../../groups.js";
import type { Box, Step } from "./outline.js";

/** Classes that come and go with a post's subject, state or place. */
const PASSING =
  /^(?:tag|category|author|format|status|has|is|no)-|(?:^|[-_])(?:active|current|selected|first|last|odd|even|sticky|pinned|new|visible|hidden)$/i;
/** Names that are numbered or generated, or that CSS would have to escape. */
const UNSTEADY = /\d\d|\d[a-z]|[a-z]\d|[^\w-]|^[^a-z]|^(?:css|sc|jsx|svelte|astro)-/i;
/** A CSS module's class ends in a hash that changes with the build. */
const HASHED = /^([a-z][a-z_-]*?_)(?=[\w-]{0,5}[A-Z\d])[\w-]{4,6}$/i;
const ROW = /^(?:li|tr|article|dt|dd|html|body)$/;

/** The CSS by which an element can be known again on a later visit. */
export function marksOf(box: Box): string[] {
  if (box.name === "body" || box.name === "html") return [];
  const marks = box.classes.flatMap((name) => {
    const stem = HASHED.exec(name)?.[1];
    if (PASSING.test(name)) return [];
    if (stem && /[A-Z\d]/.test(name.slice(stem.length))) return `[class*="${stem}"]`;
    return UNSTEADY.test(name) ? [] : `.${name}`;
  });
  const { id = "" } = box.element.attribs;
  const isPart = /^(?:div|section|ul|ol|table)$/.test(box.name) && /^[a-z]{1,20}(?:[-_][a-z]{1,20})?$/i.test(id);
  return marks.length === 0 && isPart ? [`#${id}`] : marks;
}

/** Gives each box its `step`. */
export function assignSteps(boxes: Box[]): void {
  const queue: [Step | undefined, Box[]][] = [[undefined, boxes.slice(0, 1)]];
  for (const [parent, members] of queue) {
    const children = members.flatMap((box) => box.children);
    for (const [name, peers] of groupBy(children, (box) => box.name)) {
      for (const [mark, alike] of groupBy(peers, markAmong(peers))) {
        const step = { parent, name, mark };
        for (const box of alike) box.step = step;
        queue.push([step, alike]);
      }
    }
  }
}

/** Each element goes by the class that most of its peers have too, which leaves out a post's own classes. */
function markAmong(peers: Box[]): (box: Box) => string {
  const parents = groupBy(peers, (box) => box.parent);
  const name = peers[0]?.name ?? "";
  const isTable =
    name === "td" && parents.size > 1 && [...parents.keys()].every((row) => (row?.children.length ?? 0) <= 20);
  if (isTable && peers.some((box) => box.classes.length === 0)) {
    const columns = new Map([...parents.keys()].flatMap((row) => row?.children.map((box, at) => [box, at + 1]) ?? []));
    return (box) => `:nth-child(${columns.get(box)})`;
  }
  const marks = new Map(peers.map((box) => [box, marksOf(box)]));
  const counts = new Map<string, number>();
  for (const own of marks.values()) for (const mark of new Set(own)) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  const count = (mark: string) => counts.get(mark) ?? 0;
  const ids = peers.flatMap((box) => box.element.attribs.id ?? []);
  const arePosts = ids.length > 8 || ids.some((id) => id.split("-").length > 3);
  // Rows play one part whatever their classes, and so do elements that are alone in their parents.
  const isOnePart = ROW.test(name) || (parents.size === peers.length && peers.length > 2 && name !== "a");
  return (box) => {
    const own = marks.get(box)?.sort((a, b) => count(b) - count(a)) ?? [];
    // A class that each parent has once, such as "field-title" beside "field", names a part of every post.
    const best = own.find((mark) => parents.size > 2 && count(mark) === parents.size) ?? own[0] ?? "";
    const isOwnId = best.startsWith("#") && arePosts;
    return isOwnId || (isOnePart && count(best) < peers.length) ? "" : best;
  };
}
