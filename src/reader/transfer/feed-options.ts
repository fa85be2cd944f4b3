// Checks the login, headers and settings that another reader gives a feed. One that is refused is named, and the rest stand.
import type { Credentials, SiteHeaders } from "../../credentials.js";
import { DAY, MINUTE } from "../../duration.js";
import { changedSettings, DEFAULT_SETTINGS, type FeedSettings, pickSettings } from "../../model/feed-settings.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import { checkSelector } from "../articles/extract.js";
import { changeSecrets } from "../subscriptions/access.js";
import { refusalOf, type SourceFeed } from "./staging.js";

export interface Options {
  columns: { credentials?: Credentials; siteHeaders?: SiteHeaders; settings: FeedSettings };
  interval?: number;
  leftBehind: string[];
}

const LABELS: Partial<Record<keyof FeedSettings, string>> = {
  fullText: "fetching whole articles",
  articleSelector: "the selector for articles",
  articleOmit: "the selector for parts to leave out",
  quiet: "leaving it out of Unread",
  pageSelector: "the selector for posts",
};

/** `credentials` are those in its address. */
export async function optionsFor(feed: SourceFeed, url: string, credentials?: Credentials): Promise<Options> {
  const columns: Options["columns"] = { credentials, settings: { ...DEFAULT_SETTINGS } };
  const leftBehind = [...(feed.leftBehind ?? [])];
  async function attempt(label: string, take: () => unknown) {
    const why = await refusalOf(take);
    if (why) leftBehind.push(`${label} (${why.replace(/\.$/, "")})`);
  }

  await attempt("its login", () => {
    columns.credentials ??= changeSecrets(url, { login: feed.login }).credentials ?? undefined;
  });
  for (const [name, value] of feed.headers ?? []) {
    await attempt("a header", () => {
      columns.siteHeaders = changeSecrets(url, { headers: { [name]: value } }, columns).siteHeaders ?? undefined;
    });
  }
  for (const [name, value] of Object.entries(changedSettings(feed.settings ?? {}))) {
    await attempt(LABELS[name as keyof FeedSettings] ?? name, async () => {
      const checked = pickSettings({ [name]: value });
      // A page's selector may have pseudo-classes of Godwit's own, and its first poll checks it.
      if (typeof value === "string" && name !== "pageSelector") await checkSelector(value);
      Object.assign(columns.settings, checked);
    });
  }
  return { columns, interval: feed.interval && Math.min(feed.interval, (7 * DAY) / MINUTE), leftBehind };
}

/** In words, those that a subscription of the user's does not have. */
export function optionsLacking({ columns, interval }: Options, own: StoredSubscription): string[] {
  const { credentials, siteHeaders, settings } = columns;
  const names = Object.keys(changedSettings(settings)) as (keyof FeedSettings)[];
  const headers = Object.entries(siteHeaders?.headers ?? {});
  return [
    ...(credentials && credentials.username !== own.credentials?.username ? ["its login"] : []),
    ...headers.flatMap(([name, value]) => (own.siteHeaders?.headers[name] === value ? [] : `the header ${name}`)),
    ...names.flatMap((name) => (own.settings[name] === settings[name] ? [] : (LABELS[name] ?? []))),
    ...(interval && interval !== own.interval ? ["its time between polls"] : []),
  ];
}
