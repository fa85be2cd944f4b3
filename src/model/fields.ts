// The schemas in this folder give the library its types and REST its description. Import them with `import type`
// wherever that is enough: zod is slow to load.
import { z } from "zod";

export const id = z.int().min(1);
export const count = z.int();
export const maybeText = z.string().nullable();
export const maybeDate = z.date().nullable();

/** Text that a client sends. PostgreSQL cannot store NUL. Its length is the reader's to check, for the library too. */
export const text = z.string().refine((value) => !value.includes("\0"), "must not contain NUL");

/** A record that the OpenAPI document lists under a name of its own. */
export const named = <Shape extends z.ZodRawShape>(name: string, shape: Shape) => z.object(shape).meta({ id: name });
