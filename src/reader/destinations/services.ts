// How each kind of destination is given an entry. The sender makes the requests, and judges their answers.
import { createHmac } from "node:crypto";
import { GodwitError } from "../../errors.js";
import { basicAuthorization } from "../../http/proxy.js";
import { shorten } from "../../lifecycle/items.js";
import type { Secrets } from "../../model/destination.js";
import { splitTopic } from "./checks.js";
import type { Message } from "./message.js";

/** A POST of JSON text or of a form. Without a body it is a GET. */
export interface Call {
  url: URL;
  body?: string | URLSearchParams;
  headers?: Record<string, string>;
  /** A status that is no failure. */
  allow?: number;
}

interface Target extends Secrets {
  url: URL;
  now: number;
  /** Throws unless the answer is a success. Gives its JSON object, or an empty one. */
  call(call: Call): Promise<Record<string, unknown>>;
}

type Service = (message: Message, target: Target) => Promise<unknown>;

const json = JSON.stringify;

function authorization({ token, login }: Secrets, scheme = "Bearer"): Record<string, string> {
  if (token) return { authorization: `${scheme} ${token}` };
  return login ? { authorization: basicAuthorization({ ...login, origin: "" }) } : {};
}

/** A path below a service's address, which the user may have copied from its list of bookmarks or from its API's docs. */
function below(url: URL, path: string): URL {
  const page = /(\/api)?(\/bookmarks|\/entries(\.json)?|\/(unread|all)\/list)?\/?$/;
  return new URL(url.origin + url.pathname.replace(page, "") + path);
}

function linkOf({ link }: Message): string {
  if (!link) throw new GodwitError("unsendable", "The entry has no link to save.");
  return link;
}

/** Standard Webhooks. */
const webhook: Service = ({ id, type, timestamp, entry, feed }, target) => {
  const body = json({ type, timestamp, data: { entry, feed } });
  const seconds = `${Math.floor(target.now / 1000)}`;
  const key = Buffer.from(target.signing?.replace("whsec_", "") ?? "", "base64");
  const signature = createHmac("sha256", key).update(`${id}.${seconds}.${body}`).digest("base64");
  const signed = { "webhook-id": id, "webhook-timestamp": seconds, "webhook-signature": `v1,${signature}` };
  return target.call({ url: target.url, body, headers: { ...signed, ...authorization(target) } });
};

/** Shows nothing, but keeps a service from reading the characters around it as its syntax. */
const BREAK = "\u200b";

/** As JSON, to the server's root, so that no text goes into a header. */
const ntfy: Service = ({ title, summary, link, feed }, target) => {
  const url = new URL(target.url);
  const [root = "/", topic] = splitTopic(url.pathname) ?? [];
  url.pathname = root;
  const message = [summary, feed.title].filter(Boolean).join("\n\n");
  // ntfy decodes =?UTF-8?…?= in a title.
  const body = json({ topic, title: title.replaceAll("=?", `=${BREAK}?`), message, click: link });
  return target.call({ url, body, headers: authorization(target) });
};

const escapeMarkdown = (text: string) => text.replace(/[\\*_~`|<>[\]@#]|:(?=\/)|^-|(?<=^\d+)\./g, "\\$&");

const discord: Service = ({ title, summary, link, feed }, { url, call }) => {
  // Without it Discord answers with success even where it drops the message.
  url.searchParams.set("wait", "true");
  const embed = {
    title: [title, shorten(title, 127)].map(escapeMarkdown).find(({ length }) => length <= 256),
    url: link,
    description: escapeMarkdown(summary) || undefined,
    footer: { text: feed.title },
  };
  return call({ url, body: json({ embeds: [embed], allowed_mentions: { parse: [] } }) });
};

/** Mattermost and others that take Slack's webhooks ping on a bare @channel. */
const withoutMentions = (text: string) => text.replace(/<(?=[!@#])|@(?=\w)/g, `$&${BREAK}`);
const escapeSlack = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Rich text is never parsed. `text` is for notifications. */
const slack: Service = ({ title, summary, link, feed }, { url, call }) => {
  const piece = (text: string, style = {}) => ({ type: "text", text: withoutMentions(text), style });
  const elements = [
    { ...piece(title, { bold: true }), ...(link && { type: "link", url: link }) },
    piece(summary ? `\n${summary}\n` : "\n"),
    piece(feed.title, { italic: true }),
  ];
  const blocks = [{ type: "rich_text", elements: [{ type: "rich_text_section", elements }] }];
  const text = escapeSlack(withoutMentions(title));
  return call({ url, body: json({ text, mrkdwn: false, blocks }) });
};

const linkding: Service = async (message, target) => {
  const [link, headers] = [linkOf(message), authorization(target, "Token")];
  // Posting a link that is bookmarked already would wipe its notes and tags. Early releases have no such check.
  const check = below(target.url, `/api/bookmarks/check/?${new URLSearchParams({ url: link })}`);
  if ((await target.call({ url: check, headers, allow: 404 })).bookmark) return;
  const body = json({ url: link, title: message.title, description: message.summary });
  await target.call({ url: below(target.url, "/api/bookmarks/"), body, headers });
};

const readeck: Service = (message, target) => {
  const body = json({ url: linkOf(message), title: message.title });
  return target.call({ url: below(target.url, "/api/bookmarks"), body, headers: authorization(target) });
};

/** Its tokens last an hour, so each delivery asks for one. It fetches the article itself. */
const wallabag: Service = async (message, { url, login, client, call }) => {
  const body = json({ url: linkOf(message), title: message.title });
  let token: unknown;
  if (login && client) {
    const grant = { grant_type: "password", client_id: client.id, client_secret: client.secret, ...login };
    token = (await call({ url: below(url, "/oauth/v2/token"), body: new URLSearchParams(grant), allow: 400 }))
      .access_token;
    if (typeof token !== "string")
      throw new GodwitError("refused", `${url.host} refused the sign-in. Check the login and the API client.`);
  }
  await call({ url: below(url, "/api/entries.json"), body, headers: authorization({ token: token as string }) });
};

export const SERVICES = { webhook, ntfy, discord, slack, linkding, readeck, wallabag };
