// What its publisher has hidden, told from an element's attributes. An entry's body and its excerpt both go by this.

export type Attributes = Partial<Record<string, string>>;

const ATTRIBUTE = /([^\s=>/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/g;

/** The attributes in a start tag's text, with their values as written. For callers that build no tree. */
export function attributesIn(tag: string): Attributes {
  const attributes: Attributes = {};
  for (const [, name = "", double, single, bare] of tag.matchAll(ATTRIBUTE))
    attributes[name.toLowerCase()] ??= double ?? single ?? bare ?? "";
  return attributes;
}

const FOR_SCREEN_READERS = /(?:^|\s)(?:sr-only|screen-reader-text|visually-?hidden)(?:\s|$)/;

export const isHidden = ({ style, hidden }: Attributes): boolean =>
  (hidden !== undefined && hidden !== "until-found") ||
  (style !== undefined && /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i.test(style));

/** Hidden, collapsed as newsletters do with their preview line, or only for screen readers. */
export function isOutOfSight(attributes: Attributes): boolean {
  const { style = "", class: names = "" } = attributes;
  const isCollapsed = /max-height\s*:\s*0(?![.\d])/i.test(style) && /overflow\s*:\s*hidden/i.test(style);
  return isHidden(attributes) || isCollapsed || FOR_SCREEN_READERS.test(names);
}
