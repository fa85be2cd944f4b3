// Schemas that only REST needs. Those of its records are in src/model/.
import { z } from "@hono/zod-openapi";
import { count, maybeText } from "../../model/fields.js";
import type { Page } from "../../reader/types.js";

export const idInText = z.coerce.number().int().min(1);

export const failure = z.object({ code: z.string(), message: z.string() }).meta({ id: "Failure" });

export const page = <Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> =>
  z.object({ items: z.array(item), cursor: maybeText, latestId: count });
