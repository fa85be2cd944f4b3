// The methods of `reader.images`.
import { late } from "../late.js";
import { fetchImage, fetchThumbnail } from "./pictures.js";

/** Pictures, fetched with the rights of the subscription that names them. */
export const images = {
  /** A picture of at most 15 MB, for a proxy. Fails with `not-an-image`, or with the request's own code. */
  fetch: fetchImage,
  /** As `fetch`, scaled down to fit 640 by 640 pixels. SVG is never scaled, and comes as it is. */
  thumbnail: fetchThumbnail,
  /**
   * A feed's icon, fetched on first use and kept for a month. Null where there is none.
   * After `patience` milliseconds it gives what is stored, and the fetch goes on.
   */
  icon: late(async () => (await import("./icons.js")).icon),
};
