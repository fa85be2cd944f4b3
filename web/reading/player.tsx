import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FullEntry } from "../../src/server/api/types.js";
import { placeIn } from "../data/marks.js";
import { prefer, preferences } from "../data/preferences.js";
import { Button, Tool } from "../ui/controls.js";
import { clock, size, webLink } from "../ui/format.js";
import { Icon } from "../ui/icon.js";
import { followPlace } from "./playback.js";
import { nameOf } from "./view.js";

type Recording = { entry: FullEntry; url: string };

const playing = signal<Recording | undefined>(undefined);
const sounding = signal(false);
let audio: HTMLAudioElement | null = null;

function play(next: Recording) {
  if (audio && next.url === playing.value?.url && next.entry.id === playing.value.entry.id) {
    if (audio.error) audio.load();
    // A failure is told by the element's own event.
    return audio.play().catch(() => {});
  }
  playing.value = next;
  if (navigator.mediaSession) {
    navigator.mediaSession.metadata = new MediaMetadata({ title: nameOf(next.entry), artist: next.entry.feedTitle });
  }
}

function close() {
  playing.value = undefined;
}

function noteSound() {
  sounding.value = audio?.paused === false;
}

function Sound({ entry, url }: Recording) {
  const element = useRef<HTMLAudioElement>(null);
  const speed = Number(preferences.value.speed);
  useLayoutEffect(() => {
    audio = element.current;
    const stop = audio && followPlace(audio, entry);
    return () => {
      stop?.();
      sounding.value = false;
    };
  }, []);
  useLayoutEffect(
    () => void Object.assign(element.current ?? {}, { defaultPlaybackRate: speed, playbackRate: speed }),
    [speed],
  );
  // biome-ignore lint/a11y/useMediaCaption: feeds give none
  return <audio ref={element} src={url} controls autoplay onPlay={noteSound} onPause={noteSound} />;
}

function Film({ entry, url }: Recording) {
  const element = useRef<HTMLVideoElement>(null);
  useLayoutEffect(() => (element.current ? followPlace(element.current, entry) : undefined), [entry.id]);
  // biome-ignore lint/a11y/useMediaCaption: feeds give none
  return <video ref={element} class="film" src={url} controls preload="none" />;
}

/** Stands below all panes, so a podcast goes on while other things are read. */
export function Player() {
  if (!playing.value) return null;
  const { entry, url } = playing.value;
  const { speed } = preferences.value;
  return (
    <section class="player row" aria-label="Player">
      <a class="grow cut" href={`/feed/${entry.feedId}?entry=${entry.id}`}>
        {nameOf(entry)}
      </a>
      <Sound key={`${entry.id} ${url}`} entry={entry} url={url} />
      <select aria-label="Speed" value={speed} onChange={(event) => prefer({ speed: event.currentTarget.value })}>
        {["0.75", "1", "1.25", "1.5", "1.75", "2"].map((rate) => (
          <option key={rate} value={rate}>
            {rate}×
          </option>
        ))}
      </select>
      <Tool icon="close" label="Close the player" onClick={close} />
    </section>
  );
}

export function Attachments({ entry }: { entry: FullEntry }) {
  const place = placeIn(entry);
  return (
    <div class="stack">
      {entry.attachments.map(({ url: address, kind, name, length: bytes = 0 }) => {
        const url = webLink(address);
        if (!url) return null;
        if (kind === "video") return <Film key={url} entry={entry} url={url} />;
        const isOn = sounding.value && playing.value?.url === url && playing.value.entry.id === entry.id;
        return (
          <div key={url} class="attachment">
            {kind === "audio" && (
              <Button class="primary" onClick={() => (isOn ? audio?.pause() : play({ entry, url }))}>
                <Icon name={isOn ? "pause" : "play"} />
                {isOn ? "Pause" : place ? `Resume at ${clock(place)}` : "Play"}
              </Button>
            )}
            <a class="grow cut soft" href={url} target="_blank" rel="noreferrer">
              {name}
            </a>
            {bytes > 1000 && <span class="soft">{size(bytes)}</span>}
          </div>
        );
      })}
    </div>
  );
}
