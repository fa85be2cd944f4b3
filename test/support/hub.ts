import { createHmac } from "node:crypto";
import { feedServer } from "./feed-server.js";

const formOf = async (request) => Object.fromEntries(new URLSearchParams(`${Buffer.concat(await request.toArray())}`));

export const sign = (secret, body, method = "sha256") =>
  `${method}=${createHmac(method, secret).update(body).digest("hex")}`;

/**
 * A WebSub hub and an RSS cloud on loopback. Both verify before they answer, which is the hardest order for a
 * subscriber. They call every callback at `origin`, as a reverse proxy would. `links(topic)` and `cloud` go in a feed.
 * `asked` holds the forms that they were sent, and `subscribers` the callbacks that stand.
 */
export async function testHub(origin) {
  const server = await feedServer();
  const at = (callback, query = {}) => `${origin}${new URL(callback).pathname}?${new URLSearchParams(query)}`;
  const echoes = async (url) => (await (await fetch(url)).text()) === "<b>42</b>";
  const hub = {
    server,
    url: server.url("/hub"),
    asked: [],
    subscribers: new Map(),
    lease: 10 * 86_400,
    /** Set it to answer with something else, and verify nothing. */
    answer: undefined,
    links: (topic) => `<link rel="hub" href="${hub.url}"/><link rel="self" href="${topic}"/>`,
    cloud: `<cloud domain="127.0.0.1" port="${new URL(server.origin).port}" path="/notify" registerProcedure="" protocol="http-post"/>`,
    get: (query, callback = hub.asked.at(-1)["hub.callback"]) => fetch(at(callback, query)),
    /** Posts to each subscriber, signed unless `headers` are given, and gives the statuses. */
    async push(body, headers = undefined) {
      const statuses = [];
      for (const [callback, secret] of hub.subscribers) {
        const signed = secret ? { "x-hub-signature": sign(secret, body) } : {};
        const { status } = await fetch(at(callback), { method: "POST", body, headers: headers ?? signed });
        if (status === 410) hub.subscribers.delete(callback);
        statuses.push(status);
      }
      return statuses;
    },
  };

  server.set("/hub", async (request) => {
    const form = await formOf(request);
    hub.asked.push(form);
    if (hub.answer) return hub.answer;
    const { "hub.mode": mode, "hub.topic": topic, "hub.callback": callback } = form;
    const query = {
      "hub.mode": mode,
      "hub.topic": topic,
      "hub.challenge": "<b>42</b>",
      "hub.lease_seconds": hub.lease,
    };
    if (!(await echoes(at(callback, query)))) return 202;
    if (mode === "subscribe") hub.subscribers.set(callback, form["hub.secret"]);
    else hub.subscribers.delete(callback);
    return 202;
  });

  server.set("/notify", async (request) => {
    const form = await formOf(request);
    hub.asked.push(form);
    if (hub.answer) return hub.answer;
    const callback = `http://${form.domain}:${form.port}${form.path}`;
    const success = await echoes(at(callback, { url: form.url1, challenge: "<b>42</b>" }));
    if (success) hub.subscribers.set(callback, undefined);
    return `<notifyResult success="${success}" msg="Thanks."/>`;
  });
  return hub;
}
