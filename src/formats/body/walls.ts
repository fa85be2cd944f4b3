// Tells a paywall's, sign-in page's or cookie wall's text from an article. A wrong "wall" costs only the whole article,
// which is a click away on its site. A wrong "article" hides the feed's own text.

import { htmlToText } from "../html-line.js";

const anyOf = (lines: string) => new RegExp(lines.trim().replace(/\s*\n\s*/g, "|"), "iu");

/** What only a wall says. */
const DEMAND = anyOf(String.raw`
  \b(?:subscribe|subscription|sign[ -]?(?:in|up)|log[ -]?in|register|upgrade|join|member|account|accept|trial)\b.{0,60}\bto (?:continue|(?:keep|carry on) reading|read (?:on|more|th)|unlock|(?:view|access) (?:this|the full) (?:article|story|post|content))
  to (?:continue|keep) reading|(?:continue|keep) reading (?:with|for)\b|unlock (?:this|the full)|before you continue
  (?:article|story|post|content) is (?:only |available |reserved |exclusive |exclusively )*(?:for|to) .{0,20}(?:subscribers|members)
  (?:subscribers?|members?)[ -]only (?:article|story|post|content)|already (?:a|an) (?:paid )?(?:subscriber|member)|already have an account
  (?:reached|used|read) .{0,40}(?:free (?:articles|stories)|(?:article|monthly) limit)|we value your privacy|we and our .{0,12}partners
  (?:enable|turn on) (?:javascript|js|cookies)|(?:disable|turn off) (?:your|any) ad ?block|(?:verify|confirm|verifying) (?:that )?you(?: are|['’]re) (?:a )?(?:human|not a)|checking your browser
  (?:abo|anmelden|registrier).{0,60}weiter(?:zu)?lesen|weiterlesen mit|(?:schon|bereits) (?:abonnent|ein abo)|nur für abonnenten|wir und unsere .{0,12}partner|mit werbung (?:weiter)?lesen
  réservée? aux abonnés|déjà abonné|abonnez-vous pour|pour lire la suite|nos partenaires.{0,40}cookies
  (?:para )(?:seguir|continuar) (?:leyendo|lendo|a ler)|exclusivo para (?:suscriptores|assinantes)|ya eres suscriptor|já é assinante
  per continuare a leggere|riservat[oa] agli abbonati|già abbonato|om verder te lezen|al abonnee|redan prenumerant|allerede abonnent
  только (?:для )?подписчик|чтобы (?:продолжить чтение|дочитать)|会員限定|有料会員|続きを読むには|订阅后|付费阅读|登录后(?:继续)?阅读`);

/** What the rest of a wall's text is about. */
const SUBJECT = anyOf(String.raw`
  subscri|\b(?:sign|log)[ -]?(?:in|up)\b|cookie|consent|privacy|personali[sz]|advertis|partners|preferences|your (?:data|device|browser|account|choices)
  unlimited|(?:full|digital|instant) access|cancel|\btrial|(?:per |/)(?:month|week|year)|journalism|[$€£] ?\d|\d ?[€£]
  abonn|abbona|suscri|assina|prenumer|einwillig|zustimm|datenschutz|werbung|kündbar|confidentialit|privacidad|подписк`);

/** Characters of its own that a page must have, beside a demand, to be an article. */
const LEAST_ARTICLE = 600;
const LONGEST_WALL = 20_000;

const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu));
const lengthOf = (sentences: string[]) => sentences.reduce((sum, sentence) => sum + sentence.length, 0);

/** Whether what was found on a page is a wall, and not the article that `teaser` is from. `isChosen` by a selector. */
export function isWall(html: string, teaser: string, isChosen: boolean): boolean {
  const text = htmlToText(html.replace(/<\/(?:p|li|div|h\d)>/gi, "¶"));
  if (text.length > LONGEST_WALL) return false;
  const sentences = text.split(/¶|(?<=[.!?。]) /).filter((sentence) => sentence.trim());
  const teased = wordsOf(teaser);
  const found = wordsOf(text);
  const shared = [...teased].filter((word) => found.has(word)).length / (teased.size || 1);
  const rest = sentences.filter((sentence) => !DEMAND.test(sentence) && !SUBJECT.test(sentence));
  const [whole, own] = [lengthOf(sentences), lengthOf(rest)];
  // An article about cookies or subscriptions has a teaser about them too.
  const isOnTopic = shared >= 0.5 && SUBJECT.test(teaser);
  const isOffTopic = own < 0.4 * whole && !isOnTopic;
  if (DEMAND.test(text)) return isOffTopic || (isOnTopic ? whole : own) - shared * teaser.length < LEAST_ARTICLE;
  if (isChosen) return false;
  if (isOffTopic && (shared < 0.5 || teased.size < 3)) return true;
  // In any language: a few lines that have nothing of the teaser.
  return whole < LEAST_ARTICLE / 2 && teased.size >= 5 && shared < 0.15;
}
