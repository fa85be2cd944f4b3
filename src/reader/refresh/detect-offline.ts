// Tells a network that is down from feeds that are, so that no feed is blamed for this machine's trouble.
import { isNetworkDown, reachedNobody } from "../../lifecycle/network.js";
import type { FetchResult } from "../../lifecycle/types.js";
import { answeredSince, healthyUrls } from "../../store/claims.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { hostOf } from "../host-pauses.js";
import { locate } from "../outgoing.js";
import type { FetchResults } from "./announced-moves.js";

const WITNESSES = 3;

type Silent = { subscription: StoredSubscription; result: FetchResult };

/** Holds back each failure that reached nobody until some server of the refresh has answered, or none has. */
export function watchNetwork(context: Context) {
  const silent: Silent[] = [];
  const underWay = new Set<Promise<unknown>>();
  let answered = false;
  let decide: (offline: boolean) => void;
  const verdict = new Promise<boolean>((resolve) => {
    decide = resolve;
  });

  return {
    async watch(subscription: StoredSubscription, fetching: Promise<FetchResults>): Promise<FetchResults> {
      underWay.add(fetching);
      const results = await fetching.finally(() => underWay.delete(fetching));
      const [result] = results;
      if (!reachedNobody(result)) {
        answered ||= result.kind !== "host-paused";
        if (answered) decide(false);
        return results;
      }
      if (!answered) silent.push({ subscription, result });
      return (await verdict) && result.kind === "failure" ? [{ ...result, offline: true }] : results;
    },

    /** To be called once every poll has been started. Gives whether the network is down. */
    async conclude(): Promise<boolean> {
      while (underWay.size > 0) await Promise.allSettled(underWay);
      await new Promise(setImmediate);
      decide(!answered && silent.length > 0 && (await seemsOffline(context, silent).catch(() => false)));
      return verdict;
    },
  };
}

async function seemsOffline(context: Context, silent: Silent[]): Promise<boolean> {
  // Were the network still down, nobody would have answered since these were last excused.
  const excusedAt = silent.reduce(
    (latest, { subscription }) => Math.max(latest, subscription.pollState.health.excusedAt ?? 0),
    0,
  );
  if (excusedAt > 0 && (await answeredSince(context.store, excusedAt))) return false;
  // A refused connection has got past the resolver, which then has nothing to tell.
  const resolved = silent.some(({ result }) => result.kind === "failure" && result.code === "unreachable");
  const hosts = new Map((resolved ? [] : await healthyUrls(context.store, 100)).map((url) => [hostOf(url), url]));
  for (const { result } of silent) hosts.delete(hostOf(result.url));
  const witnesses = [...hosts.values()]
    .slice(0, WITNESSES)
    .map(async (url) => (await locate(context, url)) !== "unknown");
  const failures = silent.map(({ subscription, result }) => ({
    result,
    wasHealthy: !subscription.pollState.health.failure,
  }));
  return isNetworkDown(failures, await Promise.all(witnesses));
}
