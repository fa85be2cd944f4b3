// Describes a REST route once, for its checks, the OpenAPI document and the types of its clients.

import { type OpenAPIHono, type RouteConfig, z } from "@hono/zod-openapi";
import type { Context, MiddlewareHandler } from "hono";
import type { Identity } from "../../reader/accounts/issue.js";
import type { Reader } from "../../reader/reader.js";
import { sendText } from "../compression.js";
import { failure } from "../failures.js";
import type { PublicEnv } from "../services.js";

export interface ApiEnv extends PublicEnv {
  Variables: PublicEnv["Variables"] & {
    /** The signed-in user's. */
    reader: Reader;
    identity: Identity & { kind: "session" | "app" | "proxy" };
  };
}

/** The routes under `/api/v1`. Bodies are limited to 1 MB, but under `/import`, where each route sets its own limit. */
export type Api = OpenAPIHono<ApiEnv>;

interface Description<Query, Body, Answer> {
  query?: z.ZodType<Query> & z.ZodObject;
  body?: z.ZodType<Body>;
  /** The body is a file, which the handler reads from `c.req`. */
  upload?: boolean;
  answer?: z.ZodType<Answer>;
  /** The media type of an answer that is not JSON. */
  answerType?: string;
  middleware?: MiddlewareHandler<ApiEnv>[];
  /** Changes only what the OpenAPI document says. */
  public?: boolean;
  /** Its result is sent as JSON, nothing as 204, and a `Response` as it is. */
  handle: (call: Call<Query, Body>) => Promise<NoInfer<Answer> | Response>;
}

interface Call<Query, Body> {
  c: Context<ApiEnv>;
  reader: Reader;
  /** The path's `{id}`. */
  id: number;
  /** The path's `{name}`. */
  name: string;
  query: Query;
  body: Body;
}

export const idInText = z.coerce.number().int().min(1);
export const counted = z.object({ count: z.int() });

/** A filter in the wrong place must not be ignored, and so widen a change. */
const NO_QUERY = z.strictObject({});

const json = (schema: z.ZodType) => ({ "application/json": { schema } });
const file = (type: string) => ({ [type]: { schema: { type: "string", format: "binary" } as const } });

/** A route, with the types that a client sends and gets. */
export interface Route<Name = string, Query = unknown, Body = unknown, Answer = unknown> {
  name: Name;
  addTo(api: Api): void;
  /** Never set. */
  types?: { query: Query; body: Body; answer: Answer };
}

/**
 * A validated route, with its description for the OpenAPI document.
 *
 * @example
 * route("GET /feeds/{id}", "One feed", { answer: subscription, handle: ({ reader, id }) => reader.feed(id) });
 */
export function route<
  Name extends `${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`,
  Query = undefined,
  Body = undefined,
  Answer = void,
>(
  name: Name,
  summary: string,
  { query, body, upload, answer, answerType, middleware, handle, ...rest }: Description<Query, Body, Answer>,
): Route<Name, Query, Body, Answer> {
  const [method = "", path = ""] = name.split(" ");
  const names = [...path.matchAll(/\{(\w+)\}/g)].map(([, key]) => key);
  const params = z.object(Object.fromEntries(names.map((key) => [key, key === "id" ? idInText : z.string()])));
  const sent = body ? json(body) : upload && file("*/*");
  const content = answer ? json(answer) : answerType && file(answerType);
  const config: RouteConfig = {
    method: method.toLowerCase() as RouteConfig["method"],
    path,
    summary,
    middleware,
    ...(rest.public && { security: [] }),
    request: {
      ...(names.length > 0 && { params }),
      query: query ?? (method === "GET" ? undefined : NO_QUERY),
      ...(sent && { body: { required: true, content: sent } }),
    },
    responses: {
      ...(content ? { 200: { description: summary, content } } : { 204: { description: "Done" } }),
      default: { description: "A failure", content: json(failure) },
    },
  };
  const handler = async (c: Context<ApiEnv>) => {
    const valid = <Value>(part: string) => c.req.valid(part as never) as Value;
    const inPath = { id: Number(c.req.param("id")), name: c.req.param("name") ?? "" };
    const result = await handle({ c, reader: c.var.reader, ...inPath, query: valid("query"), body: valid("json") });
    if (result instanceof Response) return result;
    return result === undefined ? c.body(null, 204) : sendText(c, JSON.stringify(result));
  };
  // The library infers a handler's type from a literal description, which this is not.
  return { name, addTo: (api) => void api.openapi(config, handler as never) };
}
