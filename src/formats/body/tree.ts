// Small questions about parsed HTML. Each looks only a short way, so that asking one of every element stays linear.
import { type ChildNode, type Element, isTag, isText } from "domhandler";

const isBlank = (node: ChildNode) => !isTag(node) && !(isText(node) && /\S/.test(node.data));

/** The element before or after a node, where no text stands between them. */
export function neighbour(node: ChildNode, side: "prev" | "next"): Element | undefined {
  let other = node[side];
  while (other && isBlank(other)) other = other[side];
  return other && isTag(other) ? other : undefined;
}

/** The element itself or, through a few wrappers that hold nothing else, the one of that name inside it. */
export function unwrapped(element: Element | undefined, name: string, levels = 4): Element[] | undefined {
  if (!element || levels === 0) return undefined;
  if (element.name === name) return [element];
  const [only, other] = element.children.filter((child) => !isBlank(child));
  const inner = only && !other && isTag(only) ? unwrapped(only, name, levels - 1) : undefined;
  return inner && [element, ...inner];
}

export const childElements = (element: Element): Element[] => element.children.filter(isTag);

export const classOf = (element: Element): string => element.attribs.class ?? "";

/** The deepest tree that is walked by recursion, well within the stack. */
export const DEEPEST_TREE = 300;

export function isTooDeep(nodes: ChildNode[], depth = 0): boolean {
  return nodes.some((node) => depth === DEEPEST_TREE || (isTag(node) && isTooDeep(node.children, depth + 1)));
}
