import { isNetworkDown } from "../../lifecycle/network.js";
import type { Answer } from "../../lifecycle/types.js";
import { answeredSince, healthyUrls } from "../../store/claims.js";
import type { Context } from "../context.js";
import { hostOf } from "../polling/pauses.js";
import type { Group } from "./poll-feed.js";

const WITNESSES = 3;

/** Whether it is this machine's network that is down, where no server of a round has answered. */
export async function seemsOffline(context: Context, silent: { group: Group; answer: Answer }[]): Promise<boolean> {
  // Were the network still down, nobody would have answered since these were last excused.
  const excusedAt = silent.reduce((latest, { group }) => Math.max(latest, group[0].memory.excusedAt ?? 0), 0);
  if (excusedAt > 0 && (await answeredSince(context.store, excusedAt))) return false;
  // A refused connection has got past the resolver, which then has nothing to tell.
  const resolved = silent.some(({ answer }) => answer.kind === "failure" && answer.code === "unreachable");
  const hosts = new Map((resolved ? [] : await healthyUrls(context.store, 100)).map((url) => [hostOf(url), url]));
  for (const { answer } of silent) hosts.delete(hostOf(answer.url));
  const http = await context.http();
  const witnesses = [...hosts.values()].slice(0, WITNESSES).map(async (url) => (await http.locate(url)) !== "unknown");
  const failures = silent.map(({ group, answer }) => ({ answer, wasHealthy: !group[0].memory.failure }));
  return isNetworkDown(failures, await Promise.all(witnesses));
}
