// A seeded model of publishers. Each has a random mix of the bad habits of real feeds, and knows which post is which.
import { hash } from "node:crypto";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const WORDS = Array.from({ length: 2000 }, (_, n) => hash("md5", `${n}`).replace(/\d/g, "").slice(0, 7) || "a");

/** Numbers from 0 up to 1, the same for the same seed. */
export function randomFrom(seed) {
  let count = 0;
  return () => hash("md5", `${seed} ${count++}`, "buffer").readUInt32BE() / 2 ** 32;
}

const tag = (name, text) => (text ? `<${name}>${text}</${name}>` : "");
const rss = (title, items) => `<rss version="2.0"><channel><title>${title}</title>${items.join("")}</channel></rss>`;
const moved = (status, location) => ({ status, headers: { location } });

function habitsOf(pick) {
  const kind = pick("blog", "blog", "blog", "blog", "notices", "weekly", "bulletins", "edition");
  const usual = { kind, guid: "stable", date: "true", validators: pick("honest", "honest", "none", "ahead") };
  const listed = { every: pick(3 * HOUR, 8 * HOUR, DAY), listed: pick(5, 10, 15) };
  if (kind === "edition")
    return { ...usual, guid: pick("link", "none"), every: DAY, listed: 1, oneTitle: pick(true, false) };
  if (kind === "bulletins") return { ...usual, date: "day", every: 8 * HOUR, listed: pick(1, 3), oneTitle: true };
  if (kind !== "blog") return { ...usual, ...listed, date: pick("true", "day"), oneTitle: kind === "weekly" };
  const date = pick("true", "true", "true", "day", "none", "now");
  const guid = pick("stable", "stable", "link", "link", "none", "shared", "fresh");
  const validators = date === "true" ? pick(usual.validators, "frozen") : usual.validators;
  return { kind, guid, date, validators, ...listed, token: pick(false, false, false, true) };
}

/** What tells a stored entry's post: its audio, or else its title and text. */
export const wordingOf = ({ title, text, audio }) => audio ?? `${title}\n${text}`;

export function createPublisher(name, seed, start) {
  const random = randomFrom(`${seed} ${name}`);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const words = (length) => Array.from({ length }, () => WORDS[Math.floor(random() ** 3 * WORDS.length)]).join(" ");
  const habits = habitsOf(pick);
  const { kind } = habits;
  const posts = [];
  /** Each wording that was served, and its post. */
  const wordings = new Map();
  const site = { address: 0, engine: 0, scheme: "http", fetches: 0, nextPost: start - habits.listed * habits.every };
  let mishap;

  function publish(date) {
    const post = { number: posts.length, date, title: habits.oneTitle ? "Update" : `${words(4)} ${words(1)}` };
    post.text = { notices: "Read the full notice on our site.", bulletins: "" }[kind] ?? words(pick(15, 40, 90));
    if (kind === "bulletins") post.audio = `https://${name}.example/${post.number}.mp3`;
    posts.push(post);
  }

  /** Lets time pass: posts, edits, new engines, moves, and mishaps that last for one answer. */
  function live(now, hours) {
    const happens = (perDay) => random() < (perDay * hours) / 24;
    for (; site.nextPost <= now; site.nextPost += habits.every * (kind === "edition" ? 1 : 0.5 + random()))
      publish(Math.floor(site.nextPost / 1000) * 1000);
    const post = pick(...posts.slice(-Math.min(habits.listed, 3)));
    // With no id, link or date that lasts, an edit has nothing left to be known by.
    const editable = post.text.length > 50 && !(habits.date === "now" || habits.date === "none");
    if (editable && happens(0.2)) Object.assign(post, { stale: { ...post }, text: `${post.text} ${words(5)}` });
    else if (editable && !habits.oneTitle && happens(0.05)) post.title += "s";
    if (happens(0.02)) site.scheme = site.scheme === "http" ? "https" : "http";
    if (habits.listed >= 5 && happens(0.02)) site.engine += 1;
    if (happens(0.02)) site.address += 1;
    if (happens(0.3)) mishap = pick("error", "empty", "cut", "blank", "stale", "to-main", "to-empty", "to-stranger");
  }

  function toItem(post, now, fault) {
    const shown = fault === "stale" ? (post.stale ?? post) : post;
    const text = fault === "blank" && !habits.oneTitle ? "" : shown.text;
    wordings.set(wordingOf({ ...shown, text }), post);
    const path = kind === "edition" ? "today" : `${site.engine}/${post.number}`;
    const link = kind !== "bulletins" && `${site.scheme}://${name}.example/${path}`;
    const stable = `${site.scheme}://${name}.example/?p=${site.engine}-${post.number}`;
    const guid = { stable, link, shared: "post", fresh: `${site.fetches}-${post.number}` }[habits.guid];
    const date = { true: post.date + (site.engine % 2) * 5.5 * HOUR, day: post.date - (post.date % DAY), now }[
      habits.date
    ];
    const fields = [
      tag("guid", guid),
      tag("title", shown.title),
      tag("link", habits.token ? `${link}?sid=${site.fetches}` : link),
      tag("pubDate", date && new Date(date).toUTCString()),
      tag("description", text),
      post.audio ? `<enclosure url="${post.audio}" type="audio/mpeg"/>` : "",
    ];
    return tag("item", fields.join(""));
  }

  function answer(address, { headers }, now) {
    const [fault, title] = [mishap, `The ${name} ${kind}`];
    if (address === "empty") return { body: rss(title, []) };
    if (address === "stranger") return { body: rss("Casino", [tag("item", tag("title", "Poker"))]) };
    const listed = posts.slice(-habits.listed).reverse();
    const others = ["Arts", "Tech"].map((section) => tag("item", tag("title", section)));
    if (address === "main") return { body: rss("The whole site", [toItem(listed.at(-1), now), ...others]) };
    if (Number(address) < site.address) return moved(301, `${site.address}`);
    mishap = undefined;
    if (fault?.startsWith("to-")) return moved(fault === "to-stranger" ? 302 : 301, fault.slice(3));
    if (fault === "error") return { status: 500 };
    if (fault === "empty") return { body: rss(title, []) };
    site.fetches += 1;
    const body = rss(
      title,
      listed.map((post) => toItem(post, now, fault)),
    );
    if (fault === "cut") return { body: body.slice(0, -60) };
    // Also those that a false 304 hides.
    for (const post of listed) post.servedAt ??= now;
    const etag = { honest: `"${hash("md5", body)}"`, frozen: '"1"' }[habits.validators];
    if (etag) return { status: headers["if-none-match"] === etag ? 304 : 200, headers: { etag }, body };
    if (habits.validators === "none") return { body };
    const modified = listed[0].date + (now < start + DAY ? 20 * HOUR : 0);
    const status = Date.parse(headers["if-modified-since"]) >= modified ? 304 : 200;
    return { status, headers: { "last-modified": new Date(modified).toUTCString() }, body };
  }

  live(start, 0);
  return { name, habits, posts, wordings, live, answer };
}
