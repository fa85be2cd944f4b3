import { type Context, lazy } from "../context.js";
import type * as P from "./types.js";

/**
 * The feeds that the user publishes. What a feed's status rules out fails with the code `conflict`.
 *
 * @example
 * await reader.publications.create({ name: "flood", title: "The flood", authority: "example.org" });
 * await reader.publications.post("flood", { title: "The river has peaked" });
 * await reader.publications.finish("flood");
 */
export interface Publications {
  /** Oldest first, deleted ones too. */
  list(): Promise<P.Publication[]>;
  get(name: string): Promise<P.Publication>;
  /** Starts a feed. It is public from now on. */
  create(publication: P.NewPublication): Promise<P.Publication>;
  edit(name: string, changes: P.PublicationChanges): Promise<P.Publication>;
  /** Its entries stay, and readers are told that no more will come. */
  finish(name: string): Promise<P.Publication>;
  /** Sends its readers to `url`. A wrong one is mended by moving again. */
  move(name: string, url: string, options?: P.MoveOptions): Promise<P.Publication>;
  /** For good: its posts are erased, and its name is never used again. */
  delete(name: string): Promise<P.Publication>;
  /** Tells its hub and cloud now; with `baseUrl`, of the exported files there. A failure is in `pingError`. */
  ping(name: string, options?: { baseUrl?: string }): Promise<P.Publication>;

  /** Newest first, 50 unless told. Of stars or a folder: what the public sees now. */
  posts(name: string, paging?: { limit?: number; cursor?: string }): Promise<P.PostPage>;
  /** Adds an entry to a live feed. */
  post(name: string, post: P.NewPost): Promise<P.Post>;
  /** The entry keeps its permanent id. */
  editPost(name: string, id: number, changes: P.PostChanges): Promise<P.Post>;
  /** Readers that have fetched the entry keep their copy. */
  removePost(name: string, id: number): Promise<void>;

  /** Writes all of the user's feeds into a folder, for a static host that shows it at `baseUrl`. */
  export(folder: string, options: { baseUrl: string }): Promise<P.Exported>;
  /** Answers anybody's request for any user's feed, by a file name such as `flood.atom`. Nothing where there is none. */
  respond(file: string, request: Request): Promise<Response | undefined>;
}

const life = () => import("./manage.js");
const posts = () => import("./posts.js");

export function publications(context: Context): Publications {
  return {
    list: lazy(context, "list", life),
    get: lazy(context, "get", life),
    create: lazy(context, "create", life),
    edit: lazy(context, "edit", life),
    finish: lazy(context, "finish", life),
    move: lazy(context, "move", life),
    delete: lazy(context, "remove", life),
    ping: lazy(context, "ping", life),
    posts: lazy(context, "posts", posts),
    post: lazy(context, "post", posts),
    editPost: lazy(context, "editPost", posts),
    removePost: lazy(context, "removePost", posts),
    export: lazy(context, "exportTo", () => import("./export.js")),
    respond: lazy(context, "respond", () => import("./serve.js")),
  };
}
