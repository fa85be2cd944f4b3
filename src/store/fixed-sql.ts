import { CompiledQuery, sql } from "kysely";
import type { Session } from "./store.js";

const texts = { sqlite: new WeakMap<object, string>(), postgres: new WeakMap<object, string>() };

/** Runs a statement whose only gaps are values, and compiles it once: for every poll that costs more than running it. */
export const fixedSql =
  ({ db, dialect }: Session) =>
  (parts: TemplateStringsArray, ...values: (string | number | null)[]) => {
    const known = texts[dialect.name];
    const text = known.get(parts) ?? sql(parts, ...values).compile(db).sql;
    known.set(parts, text);
    return db.executeQuery(CompiledQuery.raw(text, values));
  };
