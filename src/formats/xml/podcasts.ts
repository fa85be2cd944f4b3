import type { ItunesEpisode, ItunesShow, PodcastEpisode, PodcastPerson, PodcastShow } from "../model.js";
import { collect, compact, toBoolean, toNumber, toSeconds } from "../values.js";
import { textOf, titleOf } from "./content.js";
import { attribute, type Fields } from "./fields.js";
import { readItunesCategories, readPerson } from "./shared-fields.js";

function readItunes(fields: Fields) {
  return {
    author: fields.first("itunes:author", titleOf),
    subtitle: fields.first("itunes:subtitle", titleOf),
    summary: fields.text("itunes:summary"),
    image: fields.first("itunes:image", (image) =>
      fields.resolve(image, attribute(image, "href") ?? attribute(image, "url") ?? textOf(image)),
    ),
    explicit: toBoolean(fields.text("itunes:explicit")),
    block: toBoolean(fields.text("itunes:block")),
    keywords: collect(fields.text("itunes:keywords")?.split(",") ?? [], (word) => word.trim() || undefined),
  };
}

export function readItunesShow(fields: Fields): ItunesShow | undefined {
  if (!fields.uses("itunes")) return undefined;
  return compact({
    ...readItunes(fields),
    type: fields.text("itunes:type"),
    owner: fields.first("itunes:owner", (owner) => readPerson(fields, owner)),
    categories: readItunesCategories(fields),
  });
}

export function readItunesEpisode(fields: Fields): ItunesEpisode | undefined {
  if (!fields.uses("itunes")) return undefined;
  const episode = {
    title: fields.first("itunes:title", titleOf),
    duration: toSeconds(fields.text("itunes:duration")),
    season: toNumber(fields.text("itunes:season")),
    episode: toNumber(fields.text("itunes:episode")),
    episodeType: fields.text("itunes:episodetype"),
  };
  return compact(Object.assign(readItunes(fields), episode));
}

const readPersons = (fields: Fields): PodcastPerson[] =>
  fields.each("podcast:person", (person) => {
    const name = titleOf(person);
    if (!name) return undefined;
    const [role, group] = [attribute(person, "role"), attribute(person, "group")];
    return compact({ name, role, group, image: fields.urlIn(person, "img"), url: fields.urlIn(person, "href") });
  });

export function readPodcastShow(fields: Fields): PodcastShow | undefined {
  if (!fields.uses("podcast")) return undefined;
  return compact({
    guid: fields.text("podcast:guid"),
    locked: toBoolean(fields.text("podcast:locked")),
    medium: fields.text("podcast:medium"),
    funding: fields.each("podcast:funding", (funding) => {
      const url = fields.urlIn(funding, "url");
      return url ? compact({ url, text: titleOf(funding) }) : undefined;
    }),
    persons: readPersons(fields),
  });
}

export function readPodcastEpisode(fields: Fields): PodcastEpisode | undefined {
  if (!fields.uses("podcast")) return undefined;
  return compact({
    season: toNumber(fields.text("podcast:season")),
    episode: toNumber(fields.text("podcast:episode")),
    chapters: fields.first("podcast:chapters", (chapters) => {
      const url = fields.urlIn(chapters, "url");
      return url ? compact({ url, type: attribute(chapters, "type") }) : undefined;
    }),
    transcripts: fields.each("podcast:transcript", (transcript) => {
      const url = fields.urlIn(transcript, "url");
      const [type, language, rel] = ["type", "language", "rel"].map((name) => attribute(transcript, name));
      return url ? compact({ url, type, language, rel }) : undefined;
    }),
    soundbites: fields.each("podcast:soundbite", (soundbite) => {
      const start = toSeconds(attribute(soundbite, "starttime"));
      const duration = toSeconds(attribute(soundbite, "duration"));
      if (start === undefined || duration === undefined) return undefined;
      return compact({ start, duration, title: titleOf(soundbite) });
    }),
    persons: readPersons(fields),
  });
}
