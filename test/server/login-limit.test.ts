import fc from "fast-check";
import { expect, test } from "vitest";
import { createGuesses } from "../../src/server/login-limit.js";

/** The seconds to wait, or 0 where the guess was checked. */
const guess = (guesses, client, name, result = null) =>
  guesses
    .attempt({ client, name }, async () => result)
    .then(
      () => 0,
      ({ seconds }) => seconds,
    );

test("a right password costs nothing, and a wrong one does not touch other names or addresses", async () => {
  const guesses = createGuesses(() => 0);
  for (let i = 0; i < 200; i++) expect(await guess(guesses, "192.0.2.1", "owner", true)).toBe(0);
  for (let i = 0; i < 10; i++) expect(await guess(guesses, "192.0.2.1", "owner")).toBe(0);
  expect(await guess(guesses, "::ffff:192.0.2.1", " Owner")).toBe(30);
  expect(await guess(guesses, "192.0.2.1", "ann")).toBe(0);
  expect(await guess(guesses, "192.0.2.2", "owner")).toBe(0);
});

test("the addresses of one IPv6 network count as one", async () => {
  const guesses = createGuesses(() => 0);
  for (let i = 1; i <= 10; i++) await guess(guesses, `2001:db8::${i}`, "owner");
  expect(await guess(guesses, "2001:db8::ffff", "owner")).toBe(30);
  expect(await guess(guesses, "2001:db8:0:1::1", "owner")).toBe(0);
});

test("however strangers guess, few guesses are checked, and the owner gets in 30 seconds after they stop", async () => {
  const attempts = fc.array(fc.tuple(fc.nat(20), fc.nat(300)), { maxLength: 300, size: "max" });
  const property = fc.asyncProperty(attempts, async (all) => {
    let [now, checked] = [0, 0];
    const guesses = createGuesses(() => now);
    for (const [address, pause] of all) {
      now += pause;
      if ((await guess(guesses, `192.0.2.${address}`, "owner")) === 0) checked++;
    }
    expect(checked).toBeLessThanOrEqual(30 + now / 10_000);
    now += 30_000;
    expect(await guess(guesses, "192.0.2.0", "owner", true)).toBe(0);
  });
  await fc.assert(property, { seed: 5, numRuns: 30 });
});
