// Says how much of each shareable subscription becomes public, and why.
import type { PublicationSource, Subscription } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feeds, lineage } from "../data/feeds.js";
import { Check } from "../ui/form.js";
import { number, plural } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { Item, Section, ShownList } from "./page.js";

/** Says how much of the user's reading a feed of stars or of a folder draws on. */
export function ShareableCount({ source }: { source: PublicationSource }) {
  if (source.kind === "posts") return null;
  const folder = source.kind === "folder" ? source.folder : undefined;
  const within = feeds.value.filter((feed) => !folder || lineage(feed.folder).includes(folder));
  const shared = within.filter((feed) => feed.shareable).length;
  return (
    <p class={shared ? "soft small" : "warn small"}>
      It takes entries only from subscriptions that you have marked shareable: {number(shared)} of{" "}
      {plural(within.length, "feed")}.{" "}
      <a href={`/subscriptions${folder ? `?${new URLSearchParams({ folder })}` : ""}`}>Choose them</a>
    </p>
  );
}

/** The subscriptions that a published feed draws on, those that give only titles first. */
export function SharedFeeds({ name }: { name: string }) {
  const load = () => api("GET /sharing", { query: { name } });
  const loaded = useLoad(async () => (await load()).sort((a, b) => Number(a.whole) - Number(b.whole)));
  if (loaded.value?.length === 0) return null;
  return (
    <Section
      title="Where its entries come from"
      about="A paid feed’s address is its password, and its links may repeat that. So links and texts go out only from feeds whose address is public. If you know that one is, say so in its settings."
    >
      <ShownList loaded={loaded} first={10}>
        {({ feedId, title, whole, reason }) => (
          <Item key={feedId} name={title} href={`/subscriptions/${feedId}`} detail={reason}>
            <span class={`badge ${whole ? "good" : "warn"}`}>{whole ? "Whole" : "Titles only"}</span>
          </Item>
        )}
      </ShownList>
    </Section>
  );
}

/** The fields `shareable` and `publicAddress` of a subscription's form, and what they come to as they are saved. */
export function SharingFields({ feed }: { feed: Subscription }) {
  const { id, url, shareable, publicAddress, login, headers } = feed;
  const loaded = useLoad(
    async () => (shareable ? api("GET /sharing", { query: { feed: id } }) : []),
    [id, url, shareable, publicAddress, login, headers.join()],
  );
  const [sharing] = loaded.value ?? [];
  return (
    <>
      <Check
        name="shareable"
        on={shareable}
        label="Shareable"
        hint="Its entries may appear in feeds that you publish."
      />
      <Check
        key={`${url} ${publicAddress}`}
        name="publicAddress"
        on={publicAddress}
        label="Its address is public"
        hint="Share its links and texts too. Leave this off for a paid or personal feed. It holds for this address only."
      />
      {sharing && <p class={sharing.whole ? "soft small" : "warn small"}>{sharing.reason}</p>}
    </>
  );
}
