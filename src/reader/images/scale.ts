// Scales a picture down to a WebP thumbnail. Import it late: sharp brings a large native library.
import PQueue from "p-queue";
import sharp from "sharp";
import { GodwitError, messageOf } from "../../errors.js";
import type { Picture } from "./pictures.js";

/** Pixels: enough for a card across a phone's screen. */
const SIDE = 640;
/** A file of a few kilobytes can unpack to gigabytes. This lets through a photo of 8,000 by 6,000. */
const MOST_PIXELS = 50_000_000;

// One at a time bounds the memory, and leaves Node's other threads free for files and name lookups.
const queue = new PQueue({ concurrency: 1 });

/** A small copy of a picture, upright and without its metadata. Of an animation, the first frame. */
export async function scaleDown({ bytes }: Picture): Promise<Picture> {
  const scale = () =>
    sharp(bytes, { limitInputPixels: MOST_PIXELS, failOn: "error", autoOrient: true })
      .resize(SIDE, SIDE, { fit: "inside", withoutEnlargement: true })
      .flatten({ background: "#fff" })
      .webp({ quality: 72, effort: 2 })
      .timeout({ seconds: 10 })
      .toBuffer();
  try {
    return { type: "image/webp", bytes: await queue.add(scale) };
  } catch (cause) {
    if (/pixel limit/.test(messageOf(cause)))
      throw new GodwitError("too-large", `That picture has more than ${MOST_PIXELS / 1e6} million pixels.`);
    throw new GodwitError("not-an-image", "That picture is damaged, and cannot be scaled.", { cause });
  }
}
