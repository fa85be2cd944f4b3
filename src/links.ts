/**
 * A link without what sites spell either way: `http` or `https`, `www.`, the host's case, a slash at the end of the path.
 * Stories are stored by a hash of it, so another result needs a migration.
 */
export const bareLink = (url: string): string =>
  url
    .replace(/^https?:\/\/(?:www\.)?([^/?#]*)/i, (_, host: string) => host.toLowerCase())
    .replace(/^([^?#]*)\/(?=[?#]|$)/, "$1");
