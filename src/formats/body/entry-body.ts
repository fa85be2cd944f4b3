import { escapeHtml } from "../escape.js";
import { htmlToText } from "../html-line.js";
import { type SafeHtmlOptions, toSafeHtml } from "../safe-html.js";
import { type Attachment, attachmentsOf, type Described } from "./enclosures.js";
import { leadPicture, type Pictured } from "./lead-picture.js";
import { attachedPictures, isDecoration, pictureKey } from "./pictures.js";

/** An entry as it is stored. */
interface BodySource extends Pictured {
  /** The entry's link. */
  url?: string | null | undefined;
  title?: string | undefined;
  /** Whether `html` is the whole article from the entry's page, whose own pictures are enough. */
  isArticle?: boolean | undefined;
}

interface BodyOptions extends Pick<SafeHtmlOptions, "rewriteImage"> {
  /** Ends the HTML with the attachments, for readers that show nothing else. */
  attachments?: boolean | undefined;
}

export interface Body {
  /** Safe to put in a page: the text, with every picture of the entry once. */
  html: string;
  attachments: Attachment[];
}

function figure({ url, description = "" }: Described, text: () => string): string {
  // Without a description of its own, an entry has its picture's.
  const isSaid = !description || text().includes(description.replace(/\s+/g, " "));
  const caption = isSaid ? "" : `<figcaption>${escapeHtml(description)}</figcaption>`;
  return `<figure><img src="${escapeHtml(url)}" alt="${escapeHtml(description)}">${caption}</figure>`;
}

function attachment({ url, kind, name }: Attachment): string {
  const address = escapeHtml(url);
  const player = kind === "file" ? "" : `<${kind} src="${address}"></${kind}><br>`;
  return `<p>${player}<a href="${address}">${escapeHtml(name)}</a></p>`;
}

/** Some feeds open the text with the title, which stands above it already. */
function withoutTitle(html: string, title: string | undefined): string {
  const heading = /^\s*<h[12]\b[^<>]*>([^<]*)<\/h[12]>(?=\s*\S)/i.exec(html);
  return heading && htmlToText(heading[1] ?? "") === title ? html.slice(heading[0].length) : html;
}

/** Works out what is shown of an entry. The app, the command, every API and shared feeds all show this. */
export function entryBody(source: BodySource, { rewriteImage, attachments: withAttachments }: BodyOptions = {}): Body {
  const { image, title, enclosures = [] } = source;
  const shown: string[] = [];
  const text = toSafeHtml(withoutTitle(source.html, title), {
    baseUrl: source.baseUrl ?? undefined,
    url: source.url ?? undefined,
    title,
    rewriteImage(url) {
      shown.push(url);
      return rewriteImage ? rewriteImage(url) : url;
    },
  });
  const players = enclosures.length > 0 ? [...text.matchAll(/<(?:audio|video|source) [^<>]*?src="([^"]+)/g)] : [];
  // WordPress numbers its players, as in "talk.mp4?_=1".
  const playing = new Set(players.map(([, url = ""]) => url.replace(/\?_=\d+$/, "")));
  const isInText = ({ url }: Attachment) => playing.has(escapeHtml(url));
  // Audio stays, since the app's own player remembers its place.
  const attachments = attachmentsOf(enclosures).filter((one) => one.kind !== "video" || !isInText(one));
  const safe = (parts: string[]) => (parts.length > 0 ? toSafeHtml(parts.join(""), { rewriteImage }) : "");
  const attached = attachedPictures(enclosures);
  let pictures = attached.length === 0 && image && !isDecoration(image) ? [{ url: image }] : attached;
  // Emoji, icons and avatars do not count.
  const hasPicture =
    pictures.length > 0 && shown.length > 0 && !!leadPicture({ html: source.html, baseUrl: source.baseUrl });
  // A thumbnail, like the pictures of an entry whose whole article is here, is most often one of those in the text.
  if (hasPicture && (source.isArticle || attached.length === 0)) pictures = [];
  const keys = new Set(pictures.length > 0 ? shown.map(pictureKey) : []);
  pictures = pictures.filter(({ url }) => !keys.has(pictureKey(url)));
  let words: string | undefined;
  const figures = pictures.map((picture) => figure(picture, () => (words ??= `${title} ${htmlToText(text)}`)));
  // An article opens with its picture. A post without a title, as on Mastodon, has its pictures below.
  const lead = title && !hasPicture ? figures.splice(0, 1) : [];
  const files = withAttachments ? attachments.filter((one) => !isInText(one)) : [];
  return { html: safe(lead) + text + safe([...figures, ...files.map(attachment)]), attachments };
}
