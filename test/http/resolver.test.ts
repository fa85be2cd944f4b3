import dgram from "node:dgram";
import dns from "node:dns/promises";
import { once } from "node:events";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { resolveName } from "../../src/http/resolver.js";
import { connect, serve } from "./setup.js";

const { Resolver } = dns;
const error = (code) => Object.assign(new Error(code), { code });
async function until(condition) {
  while (!condition()) await new Promise(setImmediate);
}
afterEach(() => void vi.restoreAllMocks());

/**
 * Puts a name server on loopback in the place of the system's. It knows names that start with `good`, fails those with
 * `dead` after three seconds of a fake clock, and denies all others. The system's resolver answers from `known`, and hangs
 * on other names with `dead` until the test ends.
 */
async function network(known = {}) {
  const asked = { dns: [], system: [] };
  const server = dgram.createSocket("udp4", (query, from) => {
    const end = query.indexOf(0, 12) + 5;
    const name = query.toString("latin1", 13, 13 + query[12]);
    asked.dns.push(name);
    const found = name.startsWith("good") && query.readUInt16BE(end - 4) === 1;
    const status = name.startsWith("good") ? 0 : name.startsWith("dead") ? 2 : 3;
    const head = [query[0], query[1], 0x81, 0x80 + status, 0, 1, 0, Number(found), 0, 0, 0, 0];
    const record = found ? [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1] : [];
    const answer = () =>
      server.send(Buffer.from([...head, ...query.subarray(12, end), ...record]), from.port, from.address);
    if (status === 2) setTimeout(answer, 3000);
    else answer();
  });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  await once(server.bind(0, "127.0.0.1"), "listening");
  function LoopbackResolver(options) {
    const resolver = new Resolver(options);
    resolver.setServers([`127.0.0.1:${server.address().port}`]);
    return resolver;
  }
  vi.spyOn(dns, "Resolver").mockImplementation(LoopbackResolver);
  let release: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  vi.spyOn(dns, "lookup").mockImplementation(async (name) => {
    asked.system.push(name);
    if (known[name]) return [{ address: known[name], family: 4 }];
    if (name.startsWith("dead")) await released;
    throw error("ENOTFOUND");
  });
  onTestFinished(() => {
    release();
    vi.useRealTimers();
    server.close();
  });
  return { asked, release };
}

test.runIf(process.platform === "linux")("dead names hold up no other, however many they are", async () => {
  const { asked } = await network({ "wiki.vpn.test": "10.0.0.1", nas: "10.0.0.2" });
  const dead = Array.from({ length: 50 }, (_, n) => resolveName(`dead${n}.test`).catch(({ code }) => code));
  await until(() => asked.dns.length === 100);
  vi.advanceTimersByTime(1000);
  await until(() => asked.system.length > 0);
  const found = await Promise.all(["good.test", "wiki.vpn.test", "nas"].map((name) => resolveName(name)));
  expect(found.flat()).toEqual(["127.0.0.1", "10.0.0.1", "10.0.0.2"]);
  vi.advanceTimersByTime(2000);
  expect(await Promise.all(dead)).toEqual(Array(50).fill("EAI_AGAIN"));
  expect(asked.system).toEqual([expect.stringMatching(/^dead/), "nas", "wiki.vpn.test"]);
});

test("local names go to the system alone", async () => {
  const { asked } = await network({ localhost: "127.0.0.1", good: "10.0.0.1", "good.local": "10.0.0.2" });
  const found = await Promise.all(["localhost", "good", "good.local"].map((name) => resolveName(name)));
  expect([found.flat(), asked.dns]).toEqual([["127.0.0.1", "10.0.0.1", "10.0.0.2"], []]);
});

test("a name on which DNS fails is found if the system knows it, and is unknown if both deny it", async () => {
  await network({ "dead.vpn.test": "10.0.0.1" });
  const slow = resolveName("dead.vpn.test");
  vi.advanceTimersByTime(1000);
  expect(await slow).toEqual(["10.0.0.1"]);
  await expect(resolveName("nothing.test")).rejects.toMatchObject({ code: "ENOTFOUND" });
});

test("the wait for one of the system's threads does not count against a request's time", async () => {
  const { asked, release } = await network({ nas: "127.0.0.1" });
  const { port } = await serve((_, response) => response.end());
  const { get } = connect({ resolve: undefined });
  const results = ["dead1.local", "dead2.local", "nas"].map((name) => get(`http://${name}:${port}`));
  await until(() => asked.system.length === 2);
  vi.advanceTimersByTime(60_000);
  release();
  expect(await Promise.all(results)).toMatchObject([{ code: "timeout" }, { code: "timeout" }, { status: 200 }]);
});
