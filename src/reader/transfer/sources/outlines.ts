// Reads OPML, with the settings that Miniflux and FreshRSS write into it.
import { GARBLED } from "../../../formats/decode.js";
import { type Outline, parseOpml } from "../../../formats/opml.js";
import type { FeedFacts, Intake } from "../staging.js";
import { addFreshRssRules } from "./freshrss-rules.js";
import { freshRssFacts, fromOutline } from "./freshrss-settings.js";
import { addMinifluxRules, minifluxFacts } from "./miniflux-settings.js";

function under(prefix: string, attributes: Record<string, string>) {
  const own = Object.entries(attributes).filter(([name]) => name.startsWith(prefix));
  return own.length > 0
    ? Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length), value]))
    : undefined;
}

function list(intake: Intake, { url, title, siteUrl, folder, paused, pageSelector }: Outline, facts: FeedFacts) {
  if (pageSelector !== undefined) facts.settings = { ...facts.settings, page: true, pageSelector };
  // Often it is the user's own name for the feed, which the publisher's would replace at the first poll.
  const customTitle = title === url || title?.includes(GARBLED) ? undefined : title;
  return intake.listed(url, { customTitle, siteUrl, folder, ...facts, paused: paused || facts.paused });
}

export function readOutlines(intake: Intake, outlines: Outline[]): "opml" {
  for (const outline of outlines) {
    const { attributes = {} } = outline;
    const miniflux = under("miniflux:", attributes);
    if (miniflux) addMinifluxRules(intake, [[list(intake, outline, minifluxFacts(miniflux)), miniflux]]);
    else {
      const [row, freshRss] = fromOutline(attributes.type, under("frss:", attributes) ?? {});
      addFreshRssRules(intake, freshRss, { feed: list(intake, outline, freshRssFacts(row, freshRss)) });
    }
  }
  return "opml";
}

export function readOpml(intake: Intake, document: Uint8Array): "opml" {
  const { outlines, skipped, warnings } = parseOpml(document, { attributes: true });
  for (const line of skipped) intake.skipped.push(line);
  intake.warnings.push(...warnings);
  return readOutlines(intake, outlines);
}
