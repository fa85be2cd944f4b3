import { signal } from "@preact/signals";
import type { FullEntry } from "../../src/server/api/types.js";
import { post, stamp } from "../data/outbox.js";
import { prefer, preferences } from "../data/preferences.js";
import { Button, Tool } from "../ui/controls.js";
import { clock, size, webLink } from "../ui/format.js";
import { Icon } from "../ui/icon.js";
import { toast } from "../ui/toast.js";
import { nameOf } from "./view.js";

const SAVE_EVERY = 15;

const playing = signal<{ entry: FullEntry; url: string } | undefined>(undefined);
/** Places reached in this tab, the latest first. They are newer than an entry in hand that holds one of them. */
const places = signal<Record<number, number[]>>({});

function placeIn({ id, position }: FullEntry) {
  const own = places.value[id];
  return own?.includes(position) ? (own[0] ?? 0) : position;
}

function save(entry: FullEntry, media: HTMLMediaElement | null, gap = 1) {
  if (!media?.readyState) return;
  const seconds = media.ended ? 0 : Math.floor(media.currentTime);
  if (Math.abs(seconds - placeIn(entry)) < gap) return;
  places.value = { ...places.value, [entry.id]: [seconds, entry.position, ...new Set(places.value[entry.id])] };
  post({ ids: [entry.id], seconds, at: stamp() }).catch(() => {});
}

type MediaEvent = { currentTarget: HTMLMediaElement };

/** Makes an `audio` or `video` element start where the user left off, and note where they get to. */
const remembering = (entry: FullEntry) => ({
  onLoadedMetadata({ currentTarget }: MediaEvent) {
    currentTarget.currentTime = placeIn(entry);
  },
  onTimeUpdate: ({ currentTarget }: MediaEvent) => save(entry, currentTarget, currentTarget.paused ? 1 : SAVE_EVERY),
  onPlay: noteSound,
  onPause({ currentTarget }: MediaEvent) {
    noteSound();
    save(entry, currentTarget);
  },
  onError: () => toast("This recording can’t be played. Its site may be out of reach."),
});

let audio: HTMLAudioElement | null = null;
const sounding = signal(false);

function play(next: typeof playing.value) {
  if (playing.value) save(playing.value.entry, audio);
  if (next?.url === playing.value?.url) return audio?.error ? audio.load() : audio?.play();
  sounding.value = false;
  playing.value = next;
  if (next && navigator.mediaSession) {
    navigator.mediaSession.metadata = new MediaMetadata({ title: nameOf(next.entry), artist: next.entry.feedTitle });
  }
}

function noteSound() {
  sounding.value = audio?.paused === false;
}

document.addEventListener("visibilitychange", () => playing.value && save(playing.value.entry, audio));

/** Stands below all panes, so a podcast goes on while other things are read. */
export function Player() {
  if (!playing.value) return null;
  const { entry, url } = playing.value;
  const { speed } = preferences.value;
  const attach = (element: HTMLAudioElement | null) => {
    audio = element;
    if (element) Object.assign(element, { defaultPlaybackRate: Number(speed), playbackRate: Number(speed) });
  };
  return (
    <section class="player" aria-label="Player">
      <a class="grow cut" href={`/feed/${entry.feedId}?entry=${entry.id}`}>
        {nameOf(entry)}
      </a>
      <audio key={url} ref={attach} src={url} controls autoplay {...remembering(entry)} />
      <select aria-label="Speed" value={speed} onChange={(event) => prefer({ speed: event.currentTarget.value })}>
        {["0.75", "1", "1.25", "1.5", "1.75", "2"].map((rate) => (
          <option key={rate} value={rate}>
            {rate}×
          </option>
        ))}
      </select>
      <Tool icon="close" label="Close the player" onClick={() => play(undefined)} />
    </section>
  );
}

function kindOf({ url, type }: FullEntry["enclosures"][number]) {
  const path = url.replace(/[?#].*/, "");
  if (type?.startsWith("audio/") || /\.(mp3|m4a|aac|ogg|oga|opus|wav|flac)$/i.test(path)) return "audio";
  if (/\.(mp4|m4v|webm|mov)$/i.test(path) || /^video\/(mp4|webm|ogg|quicktime|x-m4v)/.test(type ?? "")) return "video";
  // Pictures are shown in the article, and nothing plays Flash.
  return !type || /^image|flash/.test(type) || /\.(jpe?g|png|gif|webp|avif)$/i.test(path) ? undefined : "file";
}

export function Attachments({ entry }: { entry: FullEntry }) {
  const place = placeIn(entry);
  return (
    <div class="stack">
      {entry.enclosures.map((enclosure) => {
        const [url, kind, bytes] = [webLink(enclosure.url), kindOf(enclosure), enclosure.length ?? 0];
        if (!url || !kind) return null;
        if (kind === "video")
          return <video key={url} class="film" src={url} controls preload="none" {...remembering(entry)} />;
        const isOn = sounding.value && playing.value?.url === url;
        return (
          <div key={url} class="attachment">
            {kind === "audio" && (
              <Button class="primary" onClick={() => (isOn ? audio?.pause() : play({ entry, url }))}>
                <Icon name={isOn ? "pause" : "play"} />
                {isOn ? "Pause" : place ? `Resume at ${clock(place)}` : "Play"}
              </Button>
            )}
            <a class="grow cut soft" href={url} target="_blank" rel="noreferrer">
              {url
                .replace(/[?#].*/, "")
                .split("/")
                .findLast(Boolean)}
            </a>
            {bytes > 1000 && <span class="soft">{size(bytes)}</span>}
          </div>
        );
      })}
    </div>
  );
}
