import { type Signal, signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { API } from "../data/api.js";

/** A browser has six connections to a host, and entries must not wait behind the icons of slow sites. */
const AT_ONCE = 2;
/** The server may still be looking for an icon, so a miss is asked about again after these delays. */
const RETRIES = [15_000, 120_000];

interface Wanted {
  path: string;
  found: Signal<boolean>;
  /** Whether to ask for it when it next comes into view. */
  due: Signal<boolean>;
  misses: number;
}

const icons = new Map<number, Wanted>();
const watched = new WeakMap<Element, Wanted>();
const queue: Wanted[] = [];
let running = 0;

async function work() {
  if (running >= AT_ONCE) return;
  running++;
  // The latest first: those are the ones in view.
  for (let icon = queue.pop(); icon; icon = queue.pop()) {
    const { path, found, due } = icon;
    found.value = await fetch(path, { priority: "low" })
      .then((response) => response.blob().then(() => response.status === 200))
      .catch(() => false);
    const delay = found.value ? undefined : RETRIES[icon.misses++];
    if (delay) {
      setTimeout(() => {
        due.value = true;
      }, delay);
    }
  }
  running--;
}

const observer = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes.reverse()) {
    const icon = watched.get(target);
    if (!isIntersecting || !icon?.due.value) continue;
    icon.due.value = false;
    queue.push(icon);
  }
  for (let worker = 0; worker < AT_ONCE; worker++) void work();
});

/** The site's icon, fetched once it is in view. Until then, and without one, the feed's initial. */
export function FeedIcon({ id, title }: { id: number; title: string }) {
  const box = useRef<HTMLSpanElement>(null);
  const icon = icons.get(id) ?? { path: `${API}/feeds/${id}/icon`, found: signal(false), due: signal(true), misses: 0 };
  icons.set(id, icon);
  useEffect(() => {
    const element = box.current;
    if (!element || !icon.due.value) return;
    watched.set(element, icon);
    observer.observe(element);
    return () => observer.unobserve(element);
  }, [icon, icon.due.value]);
  const letter = /[\p{L}\p{N}]/u.exec(title.replace(/^the /i, ""))?.[0].toUpperCase();
  const giveUp = () => {
    icon.found.value = false;
  };
  return (
    <span ref={box} class="feed-icon" data-letter={letter} style={{ "--hue": (id * 67) % 360 }} aria-hidden="true">
      {icon.found.value && <img alt="" src={icon.path} onError={giveUp} />}
    </span>
  );
}
