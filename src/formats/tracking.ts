/** Parameters that only say who followed a link, or from where. Names that sites also use for pages are not here. */
const TRACKING =
  /^(?:(?:utm|mtm|pk|hsa|itm)_\w+|at_(?:medium|campaign|campaign_type|custom\d|format|link_\w+|ptr_name|bbc_team)|ns_(?:mchannel|source|campaign|linkname|fee)|(?:fb|g|d|ms|tw|tt|y|ys)clid|[gw]braid|gclsrc|gad_source|srsltid|igshid|mibextid|mc_[ce]id|mc_tc|_hs(?:enc|mi)|__hs(?:sc|tc|fp)|hsctatracking|_ga|_gl|_openstat|_bhlid|mkt_tok|oly_(?:anon|enc)_id|vero_(?:id|conv)|ml_subscriber(?:_hash)?|ck_subscriber_id|rb_clickid|wickedid|wt[_.]z?mc(?:_id)?|xtor|s_cid|sc_cid|ref_src|ref_url|fb_(?:action_ids|action_types|ref|source))(?:=|$)|^(?:ref|source|src|from|via)=(?:rss|atom)(?:$|[-_])/i;
/** A signature covers every parameter, so a link with one breaks if it loses any. */
const SIGNED = /[?&](?:x-amz-signature|x-goog-signature|signature|sig)=/i;

/**
 * A link without its tracking parameters. All else stays exactly as it is written.
 *
 * @example
 * withoutTracking("https://example.org/?p=1&utm_source=rss#top"); // "https://example.org/?p=1#top"
 */
export function withoutTracking(url: string): string {
  const hash = url.indexOf("#");
  if (hash >= 0) {
    // Some sites put them in the fragment: "#xtor=RSS-1".
    const fragment = url.slice(hash + 1);
    const isTracking = fragment.includes("=") && fragment.split("&").every((part) => TRACKING.test(part));
    return withoutTracking(url.slice(0, hash)) + (isTracking ? "" : url.slice(hash));
  }
  const query = url.indexOf("?");
  if (query < 0 || !/^https?:/i.test(url) || SIGNED.test(url)) return url;
  const all = url.slice(query + 1).split("&");
  // A link that was escaped twice has "&amp;" between its parameters.
  const kept = all.filter((parameter) => !TRACKING.test(parameter.replace(/^amp;/, "")));
  if (kept.length === all.length) return url;
  const rest = kept.filter(Boolean).join("&");
  return url.slice(0, query) + (rest && `?${rest}`);
}
