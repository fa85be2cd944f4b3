import { hasScheme } from "../formats/write/values.js";
import { type Context, checkDate } from "./dates.js";
import { LANGUAGE } from "./elements.js";
import { quote } from "./finding.js";
import type { Ids } from "./ids.js";
import { checkHost, checkHtml } from "./links.js";

type Kind = "string" | "URL" | "own URL" | "HTML" | "language" | "date" | "number" | "boolean" | [Kind] | Shape;
/** A key that ends in `!` is required. */
interface Shape {
  [key: string]: Kind;
}

const AUTHOR: Shape = { name: "string", url: "URL", avatar: "URL" };
const ITEM: Shape = {
  "id!": "string",
  url: "URL",
  external_url: "URL",
  title: "string",
  content_html: "HTML",
  content_text: "string",
  summary: "string",
  image: "URL",
  banner_image: "URL",
  date_published: "date",
  date_modified: "date",
  author: AUTHOR,
  authors: [AUTHOR],
  tags: ["string"],
  attachments: [{ "url!": "URL", "mime_type!": "string", size_in_bytes: "number", duration_in_seconds: "number" }],
};
const FEED: Shape = {
  "title!": "string",
  home_page_url: "URL",
  feed_url: "own URL",
  next_url: "URL",
  description: "string",
  icon: "URL",
  favicon: "URL",
  author: AUTHOR,
  authors: [AUTHOR],
  language: "language",
  expired: "boolean",
  hubs: [{ "type!": "string", "url!": "own URL" }],
  "items!": [ITEM],
};

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function checkValue(value: unknown, kind: Kind, path: string, context: Context): void {
  const { report } = context;
  const expect = (what: string) => report("invalid-value", { path }, `This has the wrong type. Make it ${what}.`);
  if (Array.isArray(kind)) {
    if (!Array.isArray(value)) expect("an array");
    else for (const [index, item] of value.entries()) checkValue(item, kind[0], `${path}[${index}]`, context);
  } else if (typeof kind === "object") {
    if (isObject(value)) checkObject(value, kind, path, context);
    else expect("an object");
  } else if (kind === "date") checkDate(value, "RFC 3339", "The date", { path }, context);
  else if (kind === "HTML" || kind === "language") {
    if (typeof value !== "string") expect("a string");
    else if (kind === "HTML") checkHtml(value, false, { path }, context);
    else if (!LANGUAGE.syntax.test(value))
      report("invalid-value", { path }, `${quote(value)} is not allowed. Write ${LANGUAGE.wanted}.`);
  } else if (!kind.endsWith("URL")) {
    if (typeof value !== kind) expect(`a ${kind}`);
  } else if (typeof value !== "string" || !hasScheme(value)) {
    report(
      "invalid-url",
      { path },
      `${quote(JSON.stringify(value).replace(/^"|"$/g, ""))} is not a whole URL. Write it with its scheme and host.`,
    );
  } else checkHost(value, { path }, context, kind === "own URL");
}

function checkObject(object: Record<string, unknown>, shape: Shape, path: string, context: Context): void {
  const missing = (path: string, what: string) =>
    context.report("missing-field", { path }, `There is no ${what}, which JSON Feed requires. Add it.`);
  for (const [key, kind] of Object.entries(shape)) {
    const name = key.replace("!", "");
    const inner = path ? `${path}.${name}` : name;
    const value = object[name];
    if (value != null && (value !== "" || name !== "id")) checkValue(value, kind, inner, context);
    else if (key !== name) missing(inner, name);
  }
  if (shape === ITEM && object.content_html == null && object.content_text == null) {
    missing(path, "content_html or content_text");
  }
}

export function checkJson(document: unknown, context: Context): Ids {
  const feed = isObject(document) ? document : {};
  if (typeof feed.version !== "string" || !/^https:\/\/jsonfeed\.org\/version\/1(\.1)?$/.test(feed.version)) {
    const mend = "Write https://jsonfeed.org/version/1.1.";
    context.report("unknown-version", { path: "version" }, `This names no version of JSON Feed. ${mend}`);
  }
  checkObject(feed, FEED, "", context);
  if (!feed.feed_url)
    context.report("missing-self", { path: "feed_url" }, "The feed does not say where it is. Add its URL.");
  const idOf = (owner: unknown, path: string) => {
    const id = isObject(owner) ? owner.id : undefined;
    return id && typeof id !== "object" ? [{ value: `${id}`, place: { path: `${path}.id` } }] : [];
  };
  const items = Array.isArray(feed.items) ? feed.items : [];
  return {
    feed: idOf(feed._godwit, "_godwit")[0],
    entries: items.flatMap((item, index) => idOf(item, `items[${index}]`)),
  };
}
