import { signal } from "@preact/signals";
import type { Failure, Routes } from "../../src/server/api/types.js";
import { BASE } from "./base.js";

/** Absolute, so that no link to it gets the base twice. */
export const API = `${location.origin}${BASE}/api/v1`;
const PATIENCE = 20_000;

/** Whether the last request got an answer from Godwit. */
export const reachable = signal(true);
/** The server has refused this browser's session. */
export const refused = signal(false);

/** A proxy in front of the server wants its own sign-in, which only loading a page from it can show. */
export const diverted = signal(false);

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** 0 where there was no answer. */
    readonly status = 0,
  ) {
    super(message);
  }
}

export const isOffline = (error: unknown) => error instanceof ApiError && error.code === "unreachable";
export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

interface Request<Route extends Routes[keyof Routes]> {
  /** The values of the route's `{…}` parts, in order. */
  path?: (string | number)[];
  query?: Route["query"];
  body?: Route["body"];
  file?: Blob;
  /** Milliseconds to wait. Without it, reading waits a while and anything else for as long as it takes. */
  timeout?: number;
}

/** Calls one route of the REST API. Fails with an `ApiError`. */
export async function api<Name extends keyof Routes>(
  route: Name,
  { path = [], query, body, file, timeout }: Request<Routes[Name]> = {},
): Promise<Routes[Name]["answer"]> {
  const [method, pattern = ""] = route.split(" ");
  const parts = [...path];
  const given = Object.entries(query ?? {}).filter(([, value]) => value !== undefined);
  const search = given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
  const wait = timeout ?? (method === "GET" ? PATIENCE : 0);
  let status = 0;
  let answer: unknown;
  try {
    const address = pattern.replace(/{\w+}/g, () => encodeURIComponent(parts.shift() ?? ""));
    const response = await fetch(API + address + search, {
      method,
      headers: method === "GET" ? {} : { "Content-Type": file ? "application/octet-stream" : "application/json" },
      body: file ?? (method === "GET" || method === "DELETE" ? null : JSON.stringify(body ?? {})),
      redirect: "manual",
      signal: wait ? AbortSignal.timeout(wait) : null,
    });
    status = response.status;
    diverted.value = response.type === "opaqueredirect";
    const text = await response.text();
    answer = text ? JSON.parse(text) : undefined;
    if (!response.ok && !(answer as Failure | undefined)?.code) throw new Error("Not Godwit's answer");
  } catch {
    if (status === 413) throw new ApiError("too-large", "That is more than the server's proxy lets through.", status);
    // No answer, or a proxy's or a Wi-Fi portal's page in place of one.
    reachable.value = false;
    throw new ApiError("unreachable", "Godwit’s server can’t be reached. Try again when you are back online.");
  }
  reachable.value = true;
  if (status < 400) return answer as Routes[Name]["answer"];
  const { code, message } = answer as Failure;
  if (status === 401 && route !== "POST /session" && route !== "POST /setup") refused.value = true;
  throw new ApiError(code, message, status);
}
