// Keeps an `audio` or `video` element and its entry's saved place in step.
import type { EntrySummary } from "../../src/server/api/types.js";
import { reachable } from "../data/api.js";
import { mark, placeIn, savePlace } from "../data/marks.js";
import { clock } from "../ui/format.js";
import { attempt, toast } from "../ui/toast.js";
import { fetchEntry } from "./open.js";

/** Seconds of playing between two saves. */
const SAVE_EVERY = 15;
/** Few listen to the closing music: an episode is finished this many seconds before its end, or a twentieth if less. */
const CLOSING = 30;
const PATIENCE = 5000;

function canSeek({ seekable }: HTMLMediaElement, seconds: number) {
  return Array.from({ length: seekable.length }).some(
    (_, range) => seekable.start(range) <= seconds && seconds <= seekable.end(range),
  );
}

/** Makes `media` play from the newest place of any device, and save where it gets to. Gives the function that ends that. */
export function followPlace(media: HTMLMediaElement, entry: EntrySummary) {
  /** Where the element was when it last saved, or was put. Only moving on from there is news. */
  let noted = 0;
  /** The saved place that the element has last heard of. */
  let heard = 0;
  /** A place that it has yet to get to. Until then nothing is saved, as that would overwrite the place. */
  let target: number | undefined;
  let checking = 0;
  /** Once is enough, so that the user can still mark it read while it plays. */
  let markedUnread = false;

  function seek() {
    if (target === undefined || !media.readyState) return;
    // The file may have been replaced by a shorter one.
    if (target >= media.duration) target = 0;
    if (!target || canSeek(media, target)) media.currentTime = target;
    else if (media.currentTime < target) return;
    noted = target;
    target = undefined;
  }

  function goToPlace() {
    const place = placeIn(entry);
    if (place !== heard) target = place;
    heard = place;
    seek();
  }

  function save(gap = 1) {
    const { currentTime, duration, readyState } = media;
    if (!readyState || checking || target !== undefined) return;
    if (currentTime === noted || (Math.abs(currentTime - noted) < gap && !media.ended)) return;
    noted = currentTime;
    const isFinished = Number.isFinite(duration) && duration - currentTime <= Math.min(CLOSING, duration / 20);
    const place = isFinished ? 0 : Math.floor(currentTime);
    heard = place;
    void attempt(async () => {
      if (place !== placeIn(entry)) await savePlace(entry, place);
      // An episode that has been begun stays in Unread until it is finished.
      if (isFinished || (place && !markedUnread)) {
        markedUnread = !isFinished;
        await mark([entry], "read", isFinished);
      }
    });
  }

  async function onPlay() {
    goToPlace();
    if (!reachable.value) return;
    // It plays meanwhile, since a phone lets only a tap start it.
    checking++;
    await fetchEntry(entry.id, PATIENCE).catch(() => {});
    checking--;
    goToPlace();
    if (media.paused) save();
  }

  let warned: number | undefined;

  function onTime() {
    seek();
    save(media.paused ? 1 : SAVE_EVERY);
    if (target === undefined || target === warned || !media.currentTime) return;
    warned = target;
    toast(`Its site doesn’t allow skipping to ${clock(target)}. Your place is kept until you pass it.`);
  }

  const listening = new AbortController();
  const { signal } = listening;
  const listeners = {
    play: onPlay,
    loadedmetadata: seek,
    timeupdate: onTime,
    pause: () => save(),
    // Loading again, after an error, starts from nothing.
    emptied: () => {
      [noted, heard] = [0, 0];
    },
    error: () => toast("This recording can’t be played. Its site may be out of reach."),
  };
  for (const [name, listener] of Object.entries(listeners)) media.addEventListener(name, listener, { signal });
  document.addEventListener("visibilitychange", () => save(), { signal });
  goToPlace();
  return () => {
    save();
    listening.abort();
  };
}
