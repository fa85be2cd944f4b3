import type { HttpBindings } from "@hono/node-server";
import type { Hono } from "hono";
import type { Logger } from "pino";
import type { Reader } from "../reader/reader.js";
import type { Activity } from "./activity.js";
import type { ImageLinks } from "./images.js";
import type { Guesses } from "./login-limit.js";
import type { SingleSignOn } from "./single-sign-on.js";

/** What every group of routes is given. */
export interface Services {
  /** The owner's. `reader.as(id)` gives another user's. */
  reader: Reader;
  /** Give errors as `err`. URLs in them are cut down to their origin. */
  log: Logger;
  guesses: Guesses;
  imageLinks: ImageLinks;
  activity: Activity;
  singleSignOn: SingleSignOn;
  /** Aborts when the server begins to stop. */
  stopping: AbortSignal;
}

export interface PublicEnv {
  Bindings: HttpBindings;
  Variables: {
    /** Where the outside world reaches this server, with any path and without a closing slash. */
    origin: string;
    /** The client's IP address. */
    client: string;
    /** The user's name, as a trusted proxy gives it. */
    proxyUser: string | undefined;
  };
}

/** Routes on it are outside the cookie and cross-site checks, and set their own body limits and cache headers. */
export type App = Hono<PublicEnv>;
