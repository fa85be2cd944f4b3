import { WEEKDAYS } from "../formats/date-names.js";
import { hasScheme } from "../formats/urls.js";
import { RSS_091_LIMITS as MOST } from "../formats/write/requirements.js";
import { ANY, checkElement, LANGUAGE, MEDIA_TYPE, type Rules } from "./elements.js";
import { type Context, type FindingCode, quote } from "./finding.js";
import type { Ids } from "./ids.js";
import { withModules } from "./modules.js";
import { child, childrenNamed, type Element } from "./tree.js";

const VERSIONS = ["0.91", "0.92", "0.93", "0.94", "2.0"];
const MODULE_DATES = {
  "dc:date": "W3C",
  "dcterms:modified": "W3C",
  "dcterms:issued": "W3C",
  "atom:updated": "RFC 3339",
} as const;
const TITLED = ["title", "link", "description"];
const IN_BOTH = [...TITLED, "category", "pubDate"];
const IN_ITEM = [...IN_BOTH, "author", "comments", "enclosure", "guid", "source", "expirationDate"];
const IN_CHANNEL = IN_BOTH.concat(
  ["language", "copyright", "managingEditor", "webMaster", "lastBuildDate", "generator", "docs", "cloud", "ttl"],
  ["image", "rating", "textInput", "textinput", "skipHours", "skipDays", "item", "items", "newLocation"],
);

const hasLimits = (version: string) => version === "0.90" || version === "0.91";

/** The rules for the children of `<channel>`; in the RDF versions they also stand beside it. */
function partsOf(version: string): Record<string, Rules> {
  const isRdf = version === "0.90" || version === "1.0";
  const { title, description, credit, url, rating } = MOST;
  const lengths = (v090: Rules["lengths"], v091: Rules["lengths"]) =>
    hasLimits(version) ? { link: url, url, ...(isRdf ? v090 : v091) } : undefined;
  const about = version === "1.0" ? ["@rdf:about"] : [];
  const credits = { copyright: credit, managingEditor: credit, webMaster: credit };
  const input: Rules = {
    required: [...about, ...TITLED, "name"],
    urls: ["link"],
    lengths: lengths({ title: 40, description: 100, name: 500 }, { title, description, name: MOST.inputName }),
  };
  const parts: Record<string, Rules> = {
    item: withModules({
      isContainer: true,
      required: isRdf || version === "0.91" ? [...about, "title", "link"] : [],
      known: IN_ITEM,
      single: [...TITLED, "guid", "pubDate", "comments", "source", "author"],
      dates: { pubDate: "RFC 822", ...MODULE_DATES },
      urls: ["link", "comments"],
      mailboxes: ["author"],
      lengths: lengths({ title }, { title, description }),
      children: {
        enclosure: {
          required: ["@url", "@length", "@type"],
          urls: ["@url"],
          numbers: { "@length": ANY },
          forms: { "@type": MEDIA_TYPE },
          attributes: ["url", "length", "type"],
        },
        source: { required: ["@url"], urls: ["@url"] },
        guid: { choices: { "@isPermaLink": ["true", "false"] }, attributes: ["isPermaLink"] },
      },
    }),
    image: {
      required: [...about, "url", "title", "link"],
      urls: ["url", "link"],
      numbers: { width: 144, height: 400 },
      lengths: lengths({ title: 40 }, { title, description: MOST.imageDescription }),
    },
    textinput: input,
    textInput: input,
    cloud: { required: ["@domain", "@port", "@path", "@registerProcedure", "@protocol"], numbers: { "@port": 65535 } },
    // UserLand's 0.91 counts hours from 1 to 24.
    skipHours: { numbers: { hour: version === "0.91" ? 24 : 23 } },
    skipDays: { choices: { day: WEEKDAYS } },
  };
  const extra = version === "0.91" ? ["language"] : version === "1.0" ? [...about, "items"] : [];
  const channel = withModules({
    isContainer: true,
    forms: { language: LANGUAGE },
    required: [...TITLED, ...extra],
    known: IN_CHANNEL,
    single: IN_CHANNEL.filter((name) => name !== "item" && name !== "category"),
    dates: { pubDate: "RFC 822", lastBuildDate: "RFC 822", ...MODULE_DATES },
    urls: ["link", "docs", "itunes:new-feed-url"],
    mailboxes: ["managingEditor", "webMaster"],
    numbers: { ttl: ANY },
    lengths: lengths({ title: 40, description }, { title, description, ...credits, docs: url, rating }),
    children: isRdf ? undefined : parts,
  });
  return { ...parts, channel };
}

export function checkRss(root: Element, parsedVersion: string, context: Context): Ids {
  const { report } = context;
  const isRdf = root.name !== "rss";
  const stated = isRdf ? parsedVersion : root.attributes.version;
  const version = stated && (isRdf || VERSIONS.includes(stated)) ? stated : "2.0";
  if (version !== stated) {
    const fault = stated ? `${quote(stated)} is no version of <rss>` : "<rss> has no version";
    report("unknown-version", root.place, `${fault}. Write version="2.0".`);
  }
  const format = `RSS ${version}`;
  const required = version === "1.0" ? ["channel", "item"] : ["channel"];
  checkElement(root, { required, single: ["channel"], children: partsOf(version) }, { ...context, format });

  const channel = child(root, "channel");
  const items = childrenNamed(isRdf ? root : channel, "item");
  const excess = items[MOST.items];
  if (excess && hasLimits(version)) {
    const fault = `There are ${items.length} items, and ${format} allows ${MOST.items}`;
    report("too-many-items", excess.place, `${fault}. Drop the oldest, or move to RSS 2.0.`);
  }
  if (version === "2.0") for (const item of items) checkModernItem(item, context);

  const aboutOf = ({ attributes, place }: Element) => ({ text: attributes["rdf:about"]?.trim() ?? "", place });
  const entries = items.map((item) => child(item, "guid") ?? aboutOf(item));
  return { feed: child(channel, "atom:id"), entries: entries.filter(({ text }) => text) };
}

function checkModernItem(item: Element, { report }: Context): void {
  const lacks = (code: FindingCode, what: string) => report(code, item.place, `<item> has no ${what}`);
  if (childrenNamed(item, "title", "description").length === 0) {
    lacks("missing-field", "<title> and no <description>. RSS 2.0 requires one: add either.");
  }
  const [, extra] = childrenNamed(item, "enclosure");
  if (extra) {
    const mend = "Make the others <media:content>.";
    report("extra-enclosure", extra.place, `Most readers use only an item's first <enclosure>. ${mend}`);
  }
  const guid = child(item, "guid");
  if (!guid?.text) lacks("missing-id", "<guid>, so an edit can bring it back as new. Add one that never changes.");
  else if ((guid.attributes.isPermaLink ?? "true") === "true" && !isLink(guid.text)) {
    const mend = 'Add isPermaLink="false".';
    report("invalid-id", guid.place, `<guid> ${quote(guid.text)} is taken for a link, which it is not. ${mend}`);
  }
}

const isLink = (guid: string) => hasScheme(guid) && !/^(tag|urn):/i.test(guid);
