import type { FoundFeed } from "../../src/server/api/types.js";

/** A feed, or a list on a page, with its latest titles to choose it by. */
export const Found = ({ found: { url, title, selector, latest = [] } }: { found: FoundFeed }) => (
  <span class="found grow">
    <bdi>{selector ? "Posts listed on the page" : (title ?? "Untitled feed")}</bdi>
    <small class="soft">{url}</small>
    {latest.map((post, place) => (
      <bdi key={place} class="small post">
        {post}
      </bdi>
    ))}
  </span>
);
