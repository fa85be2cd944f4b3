// What Apple's "A Podcaster's Guide to RSS" asks of a show. Other directories ask the same.
import { type Context, quote } from "./finding.js";
import { child, childrenNamed, type Element } from "./tree.js";

const toTable = (lists: Record<string, string>) =>
  new Map(Object.entries(lists).map(([category, list]) => [category, list.split(/,\s+/)]));

const CATEGORIES = toTable({
  Arts: "Books, Design, Fashion & Beauty, Food, Performing Arts, Visual Arts",
  Business: "Careers, Entrepreneurship, Investing, Management, Marketing, Non-Profit",
  Comedy: "Comedy Interviews, Improv, Stand-Up",
  Education: "Courses, How To, Language Learning, Self-Improvement",
  Fiction: "Comedy Fiction, Drama, Science Fiction",
  Government: "",
  "Health & Fitness": "Alternative Health, Fitness, Medicine, Mental Health, Nutrition, Sexuality",
  History: "",
  "Kids & Family": "Education for Kids, Parenting, Pets & Animals, Stories for Kids",
  Leisure: "Animation & Manga, Automotive, Aviation, Crafts, Games, Hobbies, Home & Garden, Video Games",
  Music: "Music Commentary, Music History, Music Interviews",
  News: "Business News, Daily News, Entertainment News, News Commentary, Politics, Sports News, Tech News",
  "Religion & Spirituality": "Buddhism, Christianity, Hinduism, Islam, Judaism, Religion, Spirituality",
  Science: `Astronomy, Chemistry, Earth Sciences, Life Sciences, Mathematics, Natural Sciences, Nature, Physics,
    Social Sciences`,
  "Society & Culture": "Documentary, Personal Journals, Philosophy, Places & Travel, Relationships",
  Sports: `Baseball, Basketball, Cricket, Fantasy Sports, Football, Golf, Hockey, Rugby, Running, Soccer, Swimming,
    Tennis, Volleyball, Wilderness, Wrestling`,
  Technology: "",
  "True Crime": "",
  "TV & Film": "After Shows, Film History, Film Interviews, Film Reviews, TV Reviews",
});

/** Those of the list before 2019 that are no longer in the same place. */
const FORMER_CATEGORIES = toTable({
  Arts: "Literature",
  "Arts & Entertainment": "",
  Business: "Business News, Management & Marketing, Shopping",
  Education: "Education Technology, Educational Technology, Higher Education, K-12, Language Courses, Training",
  "Games & Hobbies": "",
  "Government & Organizations": "",
  Health: "",
  "News & Politics": "",
  "Religion & Spirituality": "Other",
  "Science & Medicine": "",
  "Society & Culture": "History",
  "Sports & Recreation": "",
  Technology: "Gadgets, Podcasting, Software How-To, Tech News",
});

const REQUIRED = {
  "itunes:image": 'Add <itunes:image href="…"/> with square artwork, a JPEG or PNG of 1400 to 3000 pixels.',
  "itunes:category": 'Add one from its list, such as <itunes:category text="Science"/>.',
  "itunes:explicit": "Add it, with true or false.",
  language: "Add it, such as <language>en</language>.",
};
const PLAYABLE = /^(?:audio\/(?:mpeg|mp4|x-m4a)|video\/(?:mp4|quicktime|x-m4v)|application\/pdf)$/i;
const LONGEST_DESCRIPTION = 4000;

const isMarker = ({ name }: Element) => name === "itunes:complete" || name === "itunes:new-feed-url";
const usesItunes = ({ children }: Element) => children.some((one) => one.name.startsWith("itunes:") && !isMarker(one));
const isEpisode = (item: Element) => /^(?:audio|video)/i.test(child(item, "enclosure")?.attributes.type ?? "");

/** Blog engines add a few iTunes elements to any feed, so those alone make no podcast. */
function isPodcast(channel: Element, items: Element[]): boolean {
  if (child(channel, "itunes:category")) return true;
  const episodes = items.filter(isEpisode);
  return episodes.length * 2 >= Math.max(items.length, 1) && [channel, ...episodes].some(usesItunes);
}

/** `channel` is RSS 2.0's, or Atom's `<feed>`, which Apple does not take. */
export function checkPodcast(channel: Element, context: Context): void {
  const { report } = context;
  const items = childrenNamed(channel, "item");
  for (const category of childrenNamed(channel, "itunes:category")) checkCategory(category, context);
  if (channel.name !== "channel" || !isPodcast(channel, items)) {
    const marker = usesItunes(channel) ? undefined : child(channel, "itunes:complete");
    const mend = 'Write <podcast:updateFrequency complete="true"> instead.';
    if (marker) report("unknown-element", marker.place, `The W3C's validator rejects <itunes:complete>. ${mend}`);
    return;
  }
  for (const [name, mend] of Object.entries(REQUIRED)) {
    if (child(channel, name)) continue;
    report("podcast-field", channel.place, `The podcast has no <${name}>, which Apple Podcasts requires. ${mend}`);
  }
  const description = child(channel, "description");
  if (description?.text === "" && description.children.length === 0) {
    const { place } = description;
    report("podcast-field", place, "Apple Podcasts requires a <description> that is not empty. Fill it in.");
  }
  for (const owner of [channel, ...items]) checkPresentation(owner, context);
  checkEpisodes(channel, items, context);
}

function checkCategory(category: Element, { report }: Context): void {
  const judge = ({ attributes: { text }, place }: Element, present: string[], former: string[], kind: string) => {
    if (text === undefined || present.includes(text)) return;
    const choices = present.filter(Boolean);
    const mend = choices.length > 0 ? `Write one of ${choices.join(", ")}.` : "Remove it.";
    if (former.includes(text)) report("podcast-advice", place, `${quote(text)} is no longer an Apple ${kind}. ${mend}`);
    else report("invalid-category", place, `${quote(text)} is not an Apple Podcasts ${kind}. ${mend}`);
  };
  judge(category, [...CATEGORIES.keys()], [...FORMER_CATEGORIES.keys()], "category");
  const name = category.attributes.text ?? "";
  const present = CATEGORIES.get(name);
  if (!present) return;
  for (const inner of childrenNamed(category, "itunes:category")) {
    judge(inner, present, FORMER_CATEGORIES.get(name) ?? [], `subcategory of ${name}`);
  }
}

function checkPresentation(owner: Element, { report }: Context): void {
  const advise = ({ place }: Element, message: string) => report("podcast-advice", place, message);
  const [description, image, explicit] = ["description", "itunes:image", "itunes:explicit"].map((name) =>
    child(owner, name),
  );
  const bytes = Buffer.byteLength(description?.text ?? "");
  if (description && bytes > LONGEST_DESCRIPTION) {
    advise(description, `<description> has ${bytes} bytes, and Apple allows ${LONGEST_DESCRIPTION}. Shorten it.`);
  }
  if (image && /^[^?#]*\.(?:gif|webp|svg|avif|bmp|tiff?)(?:[?#]|$)/i.test(image.attributes.href ?? "")) {
    advise(image, "Apple Podcasts takes only JPEG and PNG artwork. Convert this picture.");
  }
  if (explicit && /^(?:yes|no|clean|explicit)$/i.test(explicit.text)) {
    advise(explicit, `<itunes:explicit> ${quote(explicit.text)} is an old spelling. Write true or false.`);
  }
}

function checkEpisodes(channel: Element, items: Element[], { report }: Context): void {
  // Apple passes over an item with no file, and refuses a show that has none at all.
  const noFile = items.some((item) => child(item, "enclosure")) ? "podcast-advice" : "podcast-field";
  const isSerial = child(channel, "itunes:type")?.text.toLowerCase() === "serial";
  const files = new Set<string | undefined>();
  for (const item of items) {
    const enclosure = child(item, "enclosure");
    if (!enclosure) {
      report(noFile, item.place, "<item> has no <enclosure>, so Apple Podcasts does not list it. Add its audio file.");
      continue;
    }
    if (!child(item, "title")?.text) {
      report("podcast-field", item.place, "The episode has no <title>, which Apple Podcasts requires. Add one.");
    }
    const { url, type } = enclosure.attributes;
    const advise = (message: string) => report("podcast-advice", enclosure.place, message);
    if (url && files.has(url)) advise("Another episode has this file, and Apple Podcasts lists only one. Correct it.");
    files.add(url);
    if (type && !PLAYABLE.test(type)) {
      advise(`Apple Podcasts does not list the type ${quote(type)}. Use audio/mpeg or audio/x-m4a.`);
    }
    const isFull = (child(item, "itunes:episodeType")?.text.toLowerCase() ?? "full") === "full";
    if (isSerial && isFull && !child(item, "itunes:episode")) {
      report("podcast-advice", item.place, "The episode of a serial show has no number. Add <itunes:episode>.");
    }
  }
}
