import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { reachable } from "../data/api.js";

/** A browser has six connections to a host, and entries must not wait behind the pictures of slow sites. */
const AT_ONCE = 3;

/** Whether each picture that has been asked for came. */
const came = new Map<string, boolean>();
const waiting = new Set<HTMLImageElement>();
const loading = new Set<HTMLImageElement>();

// What failed while the server was out of reach gets another try.
reachable.subscribe(() => came.clear());

function loadNext() {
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
    const release = () => {
      waiting.delete(image);
      loading.delete(image);
      // Not at once, since the rows that are next in turn may be leaving too.
      queueMicrotask(loadNext);
    };
    const settle = ({ type }: Event) => {
      came.set(path, type === "load");
      setFailed(type !== "load");
      release();
    };
    const listening = new AbortController();
    for (const name of ["load", "error"]) image.addEventListener(name, settle, { signal: listening.signal });
    if (came.get(path)) image.src = path;
    else waiting.add(image);
    loadNext();
    return () => {
      listening.abort();
      if (loading.has(image)) image.removeAttribute("src");
      release();
    };
  }, []);
  return failed ? null : <img ref={element} class="thumbnail" alt="" decoding="async" data-src={path} />;
}
