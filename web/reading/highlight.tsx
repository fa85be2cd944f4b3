import { computed } from "@preact/signals";
import { findMatches } from "../../src/query/highlight.js";
import { parseQuery } from "../../src/query/parse.js";
import type { FullEntry } from "../../src/server/api/types.js";
import { inert } from "../data/html.js";
import { view } from "./view.js";

const INLINE = /^(A|ABBR|B|CODE|EM|I|MARK|S|SMALL|SPAN|STRONG|SUB|SUP|U|WBR)$/;

export const query = computed(() => parseQuery(view.value?.filter.query ?? ""));

/** A text, with what the present search found in it marked. */
export function Highlighted({ text, field }: { text: string; field: "title" | "author" | "text" }) {
  let done = 0;
  const parts = findMatches(query.value, text, field).flatMap(([start, end]) => {
    const before = text.slice(done, start);
    done = end;
    return [
      before,
      <mark key={start} data-found="">
        {text.slice(start, end)}
      </mark>,
    ];
  });
  return (
    <>
      {parts}
      {text.slice(done)}
    </>
  );
}

/** An article's text, with a space between blocks, and where each of its nodes starts in that. */
function textIn(root: Node) {
  const pieces: { node: Text; start: number }[] = [];
  let text = "";
  const walk = (parent: Node) => {
    for (const node of parent.childNodes) {
      if (node instanceof Text) {
        pieces.push({ node, start: text.length });
        text += node.data;
      } else {
        const gap = INLINE.test(node.nodeName) ? "" : " ";
        text += gap;
        walk(node);
        text += gap;
      }
    }
  };
  walk(root);
  return { text, pieces };
}

export const textOf = ({ html, articleHtml }: FullEntry) => textIn(inert(`${html} ${articleHtml ?? ""}`).content).text;

/** Scrolls the open entry to the first thing that the search found, unless that is in view. */
export function revealMatch() {
  const box = document.getElementById("article");
  const match = query.value.length ? box?.querySelector("mark[data-found]") : undefined;
  if (!box || !match) return;
  match.closest("details")?.setAttribute("open", "");
  if (match.getBoundingClientRect().bottom > box.getBoundingClientRect().bottom)
    match.scrollIntoView({ block: "center" });
}

/** Marks what the search found in an article, where a phrase may run across links and emphasis. */
export function highlightIn(root: Node) {
  if (!query.value.length) return;
  const { text, pieces } = textIn(root);
  // From the end, so that splitting a node leaves the earlier offsets true.
  for (const [from, to] of findMatches(query.value, text, "text").reverse()) {
    for (let piece = pieces.at(-1); piece; piece = pieces.at(-1)) {
      const { node, start } = piece;
      if (start < to && from < start + node.length) {
        const found = node.splitText(Math.max(0, from - start));
        found.splitText(Math.min(found.length, to - Math.max(from, start)));
        const mark = document.createElement("mark");
        // Publishers use `mark` too.
        mark.dataset.found = "";
        found.replaceWith(mark);
        mark.append(found);
      }
      if (start <= from) break;
      pieces.pop();
    }
  }
}
