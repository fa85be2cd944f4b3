import { type Context, lazy } from "../context.js";

/** Pictures, fetched with the address rights of the subscription that names them. */
export function images(context: Context) {
  return {
    /** A picture of at most 15 MB, for a proxy. Fails with `not-an-image`, or with the request's own code. */
    fetch: lazy(context, "fetchImage", () => import("./pictures.js")),
    /**
     * A feed's icon, fetched on first use and kept for a month. Null where there is none.
     * After `patience` milliseconds it gives what is stored, and the fetch goes on.
     */
    icon: lazy(context, "icon", () => import("./icons.js")),
  };
}

export type Images = ReturnType<typeof images>;
