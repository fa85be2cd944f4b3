// Hashes passwords and checks a user's, and makes, compares and signs with random secrets.

import { createHmac, hash, randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";
import PQueue from "p-queue";
import { invalid } from "../../errors.js";
import { sharedSetting } from "../../store/accounts.js";
import { findUser } from "../../store/users.js";
import type { Context } from "../context.js";

// One of OWASP's equivalent costs: 32 MB for each hash.
const COST = [2 ** 15, 8, 3];

/** One at a time, since Node's few threads also serve DNS and compression. */
const hashing = new PQueue({ concurrency: 1 });
const slowHash = promisify<string, string, number, ScryptOptions, Buffer>(scrypt);

async function derive(password: string, salt: string, [N, r, p]: number[]): Promise<string> {
  const key = await hashing.add(() => slowHash(password.normalize("NFKC"), salt, 32, { N, r, p, maxmem: 2 ** 28 }));
  return key.toString("hex");
}

/** In constant time. */
export function isSameSecret(one: string, other: string): boolean {
  const [a, b] = [Buffer.from(one), Buffer.from(other)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** 160 random bits, in hex, as some phone apps split at `=` or do not escape `+`. */
export const newSecret = (): string => randomBytes(20).toString("hex");

/** For random secrets, which need no slow hash. */
export const digest = (secret: string): string => hash("sha256", secret);

export const feverKey = (name: string, password: string): string => hash("md5", `${name}:${password}`);

export async function hashPassword(password: string): Promise<string> {
  if (password.length < 8 || password.length > 1000) {
    throw invalid("A password needs 8 to 1,000 characters.");
  }
  const salt = newSecret();
  return ["scrypt", COST.join(), salt, await derive(password, salt, COST)].join("$");
}

/** The user, if this is their password. It takes as long for an unknown name, so that the time tells no names. */
export async function checkedUser({ store }: Context, name: string, password: string) {
  const row = await findUser(store, name);
  const [, cost = COST.join(), salt = "", key = ""] = row?.passwordHash?.split("$") ?? [];
  return isSameSecret(await derive(password, salt, cost.split(",").map(Number)), key) ? row : undefined;
}

/** Signs text with a key that all processes on the database share. */
export interface Signer {
  sign(text: string): string;
  verify(text: string, signature: string): boolean;
}

export async function signer({ store }: Context, purpose: string): Promise<Signer> {
  const key = await sharedSetting(store, `key:${purpose}`, newSecret());
  const sign = (text: string) => createHmac("sha256", key).update(text).digest("hex").slice(0, 32);
  return { sign, verify: (text, signature) => isSameSecret(sign(text), signature) };
}
