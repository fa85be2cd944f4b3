import { useLayoutEffect, useRef } from "preact/hooks";
import { inert } from "../data/html.js";
import { highlightIn, query } from "./highlight.js";
import { playButton, videoAt } from "./video.js";

interface ProseProps {
  /** Made safe by the server. */
  html: string;
  url: string | null;
  image: string | null;
}

/** Pixels. */
const LARGE = 64;

function prepare({ html, url, image }: ProseProps) {
  // Nothing in a template loads, so pictures can be changed first.
  const { content } = inert(html);
  highlightIn(content);
  const players = new Set<string>();
  for (const link of content.querySelectorAll("a[data-embed]")) {
    const video = videoAt(link.getAttribute("href"));
    if (video) {
      players.add(video.player);
      link.replaceWith(playButton(video));
    }
  }
  const own = videoAt(url);
  if (own && !players.has(own.player)) {
    // The video's thumbnail, which is the entry's image, goes behind its button.
    const poster = [...content.querySelectorAll("figure > img")].find((one) => one.getAttribute("src") === image);
    poster?.parentElement?.remove();
    content.prepend(playButton(own, poster));
  }
  for (const picture of content.querySelectorAll("img")) {
    picture.setAttribute("alt", picture.alt);

    // Only `src` is kept for reading offline.
    if (picture.hasAttribute("src")) picture.removeAttribute("srcset");
    // A picture gets a line of its own, unless it is an icon or a formula within a sentence.
    const place = (width: number, height: number) =>
      picture.toggleAttribute("data-large", Math.min(width, height) >= LARGE && !picture.closest("td, .embed"));
    const [width, height] = ["width", "height"].map((side) => Number(picture.getAttribute(side)));
    place(width ?? 0, height ?? 0);
    picture.onload = () => place(width || picture.naturalWidth, height || width || picture.naturalHeight);
    picture.onerror = () => picture.toggleAttribute("data-failed", true);
  }
  for (const source of content.querySelectorAll("picture source")) source.remove();

  for (const wide of content.querySelectorAll<HTMLElement>("pre, table")) wide.tabIndex = 0;
  return content;
}

/** A footnote's link scrolls within the article, and leaves the address alone. */
function followFootnote(event: MouseEvent) {
  const href = (event.target as Element).closest("a")?.getAttribute("href");
  if (!href?.startsWith("#")) return;
  event.preventDefault();
  const targets = (event.currentTarget as Element).querySelectorAll("[id]");
  [...targets]
    .find(({ id }) => href === `#${id}` || href === `#${encodeURIComponent(id)}`)
    ?.scrollIntoView({ block: "center" });
}

/** The server wraps such a text, after any picture that leads it. `dir="auto"` would skip the wrapper. */
export const isRightToLeft = (html: string) => /^(?:<figure>.*?<\/figure>)?<div dir="rtl">/s.test(html);

export function Prose(props: ProseProps) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    box.current?.replaceChildren(prepare(props));
    box.current?.addEventListener("click", followFootnote);
  }, [props.html, props.url, props.image, query.value]);
  return <div class="prose" dir={isRightToLeft(props.html) ? "rtl" : "auto"} ref={box} />;
}
