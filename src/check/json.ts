import { hasScheme } from "../formats/urls.js";
import { isRecord, type Json, jsonOrNone } from "../formats/values.js";
import { dateFault } from "./dates.js";
import { LANGUAGE } from "./elements.js";
import { type Context, type FindingCode, quote } from "./finding.js";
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

function checkValue(value: unknown, kind: Kind, path: string, context: Context): void {
  const say = (code: FindingCode, message: string) => context.report(code, { path }, message);
  const expect = (what: string) => say("invalid-value", `This has the wrong type. Make it ${what}.`);
  if (Array.isArray(kind)) {
    if (!Array.isArray(value)) expect("an array");
    else for (const [index, item] of value.entries()) checkValue(item, kind[0], `${path}[${index}]`, context);
  } else if (typeof kind === "object") {
    if (isRecord(value)) checkObject(value, kind, path, context);
    else expect("an object");
  } else if (kind === "date") {
    const [code, fault] = dateFault(value, "RFC 3339", context.now) ?? [];
    if (code) say(code, `The date ${quote(value)} ${fault}`);
  } else if (kind === "URL" || kind === "own URL") {
    const written = () => quote(JSON.stringify(value).replace(/^"|"$/g, ""));
    if (typeof value === "string" && hasScheme(value)) checkHost(value, { path }, context, kind === "own URL");
    else say("invalid-url", `${written()} is not a whole URL. Write it with its scheme and host.`);
  } else if (kind === "number" || kind === "boolean") {
    if (typeof value !== kind) expect(`a ${kind}`);
  } else if (typeof value !== "string") expect("a string");
  else if (kind === "HTML") checkHtml(value, false, { path }, context);
  else if (kind === "language" && !LANGUAGE.syntax.test(value)) {
    say("invalid-value", `${quote(value)} is not allowed. Write ${LANGUAGE.wanted}.`);
  }
}

function checkObject(object: Json, shape: Shape, path: string, context: Context): void {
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

export function checkJson(text: string, context: Context): Ids | undefined {
  const document = jsonOrNone(text);
  // The syntax comes first; the parser has said where it is broken.
  if (document === undefined) return undefined;
  const feed = isRecord(document) ? document : {};
  if (typeof feed.version !== "string" || !/^https:\/\/jsonfeed\.org\/version\/1(\.1)?$/.test(feed.version)) {
    const mend = "Write https://jsonfeed.org/version/1.1.";
    context.report("unknown-version", { path: "version" }, `This names no version of JSON Feed. ${mend}`);
  }
  checkObject(feed, FEED, "", context);
  if (!feed.feed_url)
    context.report("missing-self", { path: "feed_url" }, "The feed does not say where it is. Add its URL.");
  const idOf = (owner: unknown, path: string) => {
    const id = isRecord(owner) ? owner.id : undefined;
    return id && typeof id !== "object" ? [{ text: `${id}`, place: { path: `${path}.id` } }] : [];
  };
  const items = Array.isArray(feed.items) ? feed.items : [];
  return {
    feed: idOf(feed._godwit, "_godwit")[0],
    entries: items.flatMap((item, index) => idOf(item, `items[${index}]`)),
  };
}
