import { hash } from "node:crypto";
import { DAY, HOUR } from "../../src/duration.js";
import { parseFeed } from "../../src/formats/parse.js";
import { newFeedState } from "../../src/lifecycle/change.js";
import { distinct, toItem } from "../../src/lifecycle/items.js";
import { plan, planOlderPage } from "../../src/lifecycle/plan.js";
import { shortcutsOf } from "../../src/lifecycle/shortcuts.js";
import { NO_COST } from "../../src/lifecycle/traffic.js";
import { hintsIn } from "../../src/reader/refresh/read-response.js";
import { toResponse } from "./feed-server.js";
import { testClock } from "./reader.js";

export const toItems = (feed) => distinct(feed.entries.map((entry) => toItem(entry, feed)));

const ORIGIN = "https://feeds.example";

/** What `story` is, on `plan` alone: a function stands for the server, and a list for the database. */
export function plannedStory(first) {
  const clock = testClock();
  const now = () => clock.now().getTime();
  const routes = new Map([["/feed", first]]);
  const entries = [];
  let state = newFeedState(`${ORIGIN}/feed`, false, now());
  let notices = [];
  let sent = {};

  function fetchAt(url, { validators, hash: lastHash }, hops = []) {
    const { etag, lastModified } = validators?.url === url ? validators : {};
    sent = { "if-none-match": etag, "if-modified-since": lastModified };
    const route = routes.get(new URL(url).pathname) ?? 404;
    const request = { headers: sent };
    const { status, headers, body } = toResponse(typeof route === "function" ? route(request) : route, request);
    if (headers.location) {
      const to = new URL(headers.location, url).href;
      return fetchAt(to, { validators, hash: lastHash }, [...hops, { to, permanent: status === 301, by: status }]);
    }
    const offered = etag || lastModified ? ["validators"] : [];
    const response = hintsIn({ kind: "response", url, status, headers }, now());
    const chain = { url, hops, response, offered, private: false, cost: NO_COST };
    const seen = { hash: hash("md5", body), size: body.length, wireSize: body.length };
    if (status === 304 && offered.length > 0) return { ...chain, kind: "not-modified" };
    if (status !== 200) return { ...chain, kind: "failure", message: `${status}` };
    if (seen.hash === lastHash) return { ...chain, kind: "same-body", body: seen };
    try {
      return { ...chain, kind: "feed", feed: parseFeed(body, { url }), body: seen };
    } catch ({ message }) {
      return { ...chain, kind: "failure", message };
    }
  }

  function carryOut({ next, arrivals, raise, clear }) {
    state = next;
    notices = [...notices.filter((kind) => !clear.includes(kind)), ...raise.map(({ kind }) => kind)];
    for (const { key, entryId } of arrivals.aliases) entries[entryId].keys.push(key);
    for (const { id, content, version, hash, edited } of arrivals.update) {
      if (version) entries[id].versions.push({ ...version, seenAt: now() });
      Object.assign(entries[id], content, { hash, edited });
    }
    for (const entry of arrivals.add)
      entries.push({ ...entry, id: entries.length, starred: false, versions: [{ ...entry, seenAt: now() }] });
  }

  const known = () =>
    entries.map(({ html, details, starred, edited, versions, pruned = false, ...entry }) =>
      pruned ? { ...entry, pruned } : { ...entry, pruned, html, stored: { details, kept: starred, edited, versions } },
    );

  function pollNow(occupant) {
    const result = fetchAt(state.url, shortcutsOf(state.pollState, now()));
    const listing = { items: result.feed ? toItems(result.feed) : [], known: known(), occupant };
    const planned = plan(state, {
      result,
      ...listing,
      now: now(),
      startedAt: now(),
      random: 0.5,
      missingAfter: 7 * DAY,
    });
    carryOut(planned);
    for (let url = planned.gap?.url; url; ) {
      const { feed } = fetchAt(url, {});
      carryOut(planOlderPage(state, { items: toItems(feed), known: known() }, now(), planned.gap.placedAt));
      url = feed.paging?.next;
    }
  }

  const listed = () =>
    entries
      .filter(({ pruned }) => !pruned)
      .sort((a, b) => b.placedAt - a.placedAt || b.datedAt - a.datedAt || b.id - a.id);

  pollNow();
  return {
    clock,
    server: { set: (path, answer) => routes.set(path, answer) },
    /** `occupant` is another subscription, at the address that a redirect leads to. */
    poll(answer, after = HOUR, occupant = undefined) {
      clock.advance(after);
      if (answer !== undefined) routes.set("/feed", answer);
      if (state.status === "active") pollNow(occupant);
    },
    feed: () => ({ ...state, gaps: state.pollState.schedule.gaps ?? [] }),
    entries: () => listed().map((entry) => ({ ...entry, versions: entry.versions.map(({ title }) => title) })),
    mark(mark, ...names) {
      for (const entry of entries) if (names.includes(entry.title)) entry[mark] = true;
    },
    prune() {
      for (const entry of entries) entry.pruned ||= entry.read && !entry.starred;
    },
    grantLease(length) {
      state.pollState.push.lease = { from: now(), to: now() + length };
    },
    notices: () => notices,
    sent: () => sent,
  };
}
