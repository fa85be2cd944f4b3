import { exportTo } from "./export.js";
import { create, edit, finish, get, list, move, ping, remove } from "./manage.js";
import { editPost, post, posts, removePost } from "./posts.js";
import { respond } from "./serve.js";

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
  /** Starts a feed. It is public from now on. */
  create,
  edit,
  /** Its entries stay, and readers are told that no more will come. */
  finish,
  /** Sends its readers to `url`. A wrong one is mended by moving again. */
  move,
  /** For good: its posts are erased, and its name is never used again. */
  delete: remove,
  /** Tells its hub and cloud now; with `baseUrl`, of the exported files there. A failure is in `pingError`. */
  ping,

  /** Newest first, 50 unless told. Of stars or a folder: what the public sees now. */
  posts,
  /** Adds an entry to a live feed. */
  post,
  /** The entry keeps its permanent id. */
  editPost,
  /** Readers that have fetched the entry keep their copy. */
  removePost,

  /** Writes all of the user's feeds into a folder, for a static host that shows it at `baseUrl`. */
  export: exportTo,
  /** Answers anybody's request for any user's feed, by a file name such as `flood.atom`. Nothing where there is none. */
  respond,
};
