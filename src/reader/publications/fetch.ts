// Reads somebody else's feed whole, with the user's rights.
import { type Fetched, fetchDocument, followRedirects, type Requester } from "../../check/fetch.js";
import { parseAddress } from "../../http/url.js";
import type { Context } from "../context.js";
import { request, settlePrivate } from "../outgoing.js";

/** `orPage` takes the feed that a web page there names, as a person would and a polling reader does not. */
export async function fetchAs(context: Context, typed: string, { orPage }: { orPage: boolean }): Promise<Fetched> {
  const { url } = parseAddress(typed);
  const allowPrivate = await settlePrivate(context, url);
  const client: Requester = { request: (to, options) => request(context, to, options) };
  return orPage ? fetchDocument(client, typed, { allowPrivate }) : followRedirects(client, url, { allowPrivate });
}
