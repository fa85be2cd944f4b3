import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { reachable } from "../data/api.js";

/** A browser has six connections to a host, and entries must not wait behind the pictures of slow sites. */
const AT_ONCE = 3;
/** While rows come quicker than this, the list is flying past, and none of its pictures would be seen. */
const CALM = 60;

/** Whether each picture that has been asked for came. */
const came = new Map<string, boolean>();
const waiting = new Set<HTMLImageElement>();
const loading = new Set<HTMLImageElement>();

// What failed while the server was out of reach gets another try.
reachable.subscribe(() => came.clear());

let settling: ReturnType<typeof setTimeout> | undefined;

function loadWhenCalm() {
  clearTimeout(settling);
  settling = setTimeout(() => {
    settling = undefined;
    loadNext();
  }, CALM);
}

function loadNext() {
  if (settling) return;
  for (const image of waiting) {
    if (loading.size >= AT_ONCE) return;
    waiting.delete(image);
    loading.add(image);
    image.src = image.dataset.src ?? "";
  }
}

/** An entry's small picture, or nothing if it can't be had. A row that is scrolled away gives up its turn. */
export function Thumbnail({ path }: { path: string }) {
  const element = useRef<HTMLImageElement>(null);
  const [failed, setFailed] = useState(came.get(path) === false);
  useLayoutEffect(() => {
    const image = element.current;
    if (!image) return;
    const settle = ({ type }: Event) => {
      came.set(path, type === "load");
      setFailed(type !== "load");
      loading.delete(image);
      loadNext();
    };
    const listening = new AbortController();
    for (const name of ["load", "error"]) image.addEventListener(name, settle, { signal: listening.signal });
    if (came.get(path)) image.src = path;
    else waiting.add(image);
    loadWhenCalm();
    return () => {
      listening.abort();
      waiting.delete(image);
      if (loading.delete(image)) image.removeAttribute("src");
      loadWhenCalm();
    };
  }, []);
  return failed ? null : <img ref={element} class="thumbnail" alt="" decoding="async" data-src={path} />;
}
