// Highlighters lay code out as a table, with line numbers in one cell and the code in the next.
import { type ChildNode, type Element, isTag, isText } from "domhandler";
import { childElements, classOf } from "./tree.js";

const HIGHLIGHTER = /code|line|gutter|highlight|syntax|\bln/i;

/** What a cell holds. It `isRich` if that is something that code would not, such as a picture or another table. */
function read(cell: Element) {
  const found = { text: "", hasPre: false, hasCode: false, isRich: false };
  let atLineStart = true;
  const write = (text: string) => {
    found.text += text;
    atLineStart = text.endsWith("\n");
  };
  const visit = (node: ChildNode, inPre: boolean) => {
    if (isText(node) && (inPre || !/^\s*$/.test(node.data) || !node.data.includes("\n"))) write(node.data);
    if (!isTag(node)) return;
    const { name } = node;
    const isCode = name === "code" || name === "tt";
    found.hasPre ||= name === "pre";
    found.hasCode ||= isCode;
    found.isRich ||= name === "table" || name === "img";
    if (name !== "table") for (const child of node.children) visit(child, inPre || name === "pre" || isCode);
    if (name === "br" || (name === "div" && !atLineStart)) write("\n");
  };
  visit(cell, false);
  return found;
}

/** The code in a table, without its line numbers. Undefined for any other table. */
export function codeIn(table: Element): string | undefined {
  const rows = childElements(table).flatMap((child) => (child.name === "tbody" ? childElements(child) : child));
  const lines: string[] = [];
  for (const row of rows) {
    const [first, second, third] = childElements(row);
    if (row.name !== "tr" || !first || !second || third) return undefined;
    const numbers = read(first);
    if (numbers.isRich || /[^\d\s.:]/.test(numbers.text)) return undefined;
    const code = read(second);
    const isNamed = HIGHLIGHTER.test(classOf(first)) && HIGHLIGHTER.test(classOf(second));
    const counted = numbers.text.match(/\d+/g)?.map(Number) ?? [];
    const isCount = counted.length > 1 && counted.every((number, index) => number === (counted[0] ?? 0) + index);
    // A table of error numbers and examples has numbers that matter.
    const isLine = numbers.hasPre || isNamed || isCount || counted[0] === lines.length + 1;
    if (code.isRich || !isLine || !(code.hasPre || isNamed || (code.hasCode && isCount))) return undefined;
    lines.push(code.text.replace(/^\r?\n/, "").trimEnd());
  }
  return lines.length > 0 ? lines.join("\n") : undefined;
}
