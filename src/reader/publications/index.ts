// The methods of `reader.publications`.
import { late } from "../late.js";
import { sharing } from "./current.js";
import { create, edit, finish, get, list, ping, remove } from "./manage.js";
import { checkMove, move, undoMove } from "./moves.js";
import { editPost, post, posts, preview, removePost } from "./posts.js";

/**
 * The methods of `reader.publications`. What a feed's status rules out fails with the code `conflict`.
 *
 * @example
 * await reader.publications.create({ name: "flood", title: "The flood", authority: "example.org" });
 * await reader.publications.post("flood", { title: "The river has peaked" });
 * await reader.publications.finish("flood");
 */
export const publications = {
  /** Oldest first, deleted ones too. */
  list,
  get,
  /** Starts a feed, or with `adopt` takes one over. It is public from now on. */
  create,
  edit,
  /** Its entries stay, and readers are told that no more will come. */
  finish,
  /** Says what its readers would find at `url`, and changes nothing. */
  checkMove,
  /** Sends its readers to `url`, unless `checkMove` finds an error. */
  move,
  /** Serves the feed here again. Readers that have followed the move stay at the other address. */
  undoMove,
  /** For good: its posts are erased, and its name is never used again. */
  delete: remove,
  /** Tells its hub and cloud now; with `baseUrl`, of the exported files there. A failure is in `pingError`. */
  ping,

  /** Newest first, 50 unless told. Of stars or a folder: what the public sees now. */
  posts,
  /** Adds an entry to a live feed. With a `key`, it is safe to repeat. */
  post,
  /** The entry keeps its permanent id. */
  editPost,
  /** Readers that have fetched the entry keep their copy. */
  removePost,
  /** A post's text or HTML as a reader would show it, safe to put in a page. */
  preview,
  /** For each shareable subscription, whether it is shared whole, and why. A publication's `name` or a `feed` picks some. */
  sharing,

  /** Writes all of the user's feeds into a folder, for a static host that shows it at `baseUrl`. */
  export: late(async () => (await import("./export.js")).exportTo),
  /** Answers anybody's request for any user's feed, by a file name such as `flood.atom`. Nothing where there is none. */
  respond: late(async () => (await import("./serve.js")).respond),
};
