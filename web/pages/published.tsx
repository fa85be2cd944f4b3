import { useState } from "preact/hooks";
import type { Publication, PublicationSource } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feeds, folders, lineage } from "../data/feeds.js";
import { go } from "../shell/router.js";
import { Choice, Field, Form, type Values, verbatim } from "../ui/form.js";
import { fromNow, number, plural } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { Item, Page, Section, Shown, session } from "./page.js";

const HOUR = 3_600_000;
const spans = { "6 hours": 6, "1 day": 24, "2 days": 48, "1 week": 168, "30 days": 720, "1 year": 8760 };

/** Choices of a length of time, in milliseconds. */
export const durations = (lead: string) =>
  Object.entries(spans).map(([name, hours]): [string, string] => [String(hours * HOUR), `${lead} ${name}`]);

const statuses = {
  live: ["Live", "good"],
  moved: ["Moved", "soft"],
  finished: ["Finished", "soft"],
  deleted: ["Deleted", "bad"],
};

export const Status = ({ of }: { of: Publication }) => (
  <span class={`badge ${statuses[of.status][1]}`}>{statuses[of.status][0]}</span>
);

export const describe = (source: PublicationSource) =>
  source.kind === "folder" ? `The folder ${source.folder}` : { posts: "My own posts", stars: "My stars" }[source.kind];

/** Says how much of the user's reading a feed of stars or of a folder draws on. */
export function Sharing({ source }: { source: PublicationSource }) {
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

function NewFeed() {
  const [source, setSource] = useState<PublicationSource>({ kind: "posts" });
  const [name, setName] = useState("");
  const sources: PublicationSource[] = [
    { kind: "posts" },
    { kind: "stars" },
    ...folders.value.map((folder) => ({ kind: "folder" as const, folder })),
  ];
  const { hostname } = new URL(session()?.origin ?? location.origin);
  const suggest = (title: string) =>
    setName(
      title
        .normalize("NFD")
        .toLowerCase()
        .replace(/\p{M}/gu, "")
        .match(/[a-z\d]+/g)
        ?.join("-")
        .slice(0, 64) ?? "",
    );
  const publish = async (values: Values) => {
    const endsIn = Number(values("endsIn")) || undefined;
    const body = {
      title: values("title").trim(),
      name: values("name").trim() || name,
      authority: values("authority").trim(),
      source,
      endsIn,
    };
    go(`/published/${(await api("POST /publications", { body })).name}`);
  };
  return (
    <Form submit="Publish" onSubmit={publish}>
      <div class="columns">
        <Field
          label="Title"
          name="title"
          required
          autocomplete="off"
          onInput={(event) => suggest(event.currentTarget.value)}
        />
        <Field
          label="Name in its address"
          name="name"
          placeholder={name}
          required={!name}
          hint="It can never be changed or used again."
          autocomplete="off"
          {...verbatim}
        />
      </div>
      <div class="columns">
        <Choice
          label="It holds"
          options={sources.map((one) => [JSON.stringify(one), describe(one)])}
          onChange={(value) => setSource(JSON.parse(value))}
        />
        <Choice label="It finishes" name="endsIn" options={[["", "When I say so"], ...durations("In")]} />
      </div>
      <Sharing source={source} />
      <Field
        label="Your domain or e-mail address"
        name="authority"
        required
        defaultValue={/\.[a-z]+$/.test(hostname) ? hostname : ""}
        hint="It becomes a public part of the feed’s permanent id, which lets readers follow the feed when it moves."
        {...verbatim}
      />
    </Form>
  );
}

export default function Published() {
  const publications = useLoad(() => api("GET /publications"));
  return (
    <Page title="Published feeds" group="Feeds">
      <Section
        title="Your published feeds"
        about="Publish your own posts, your stars or a folder, as Atom, RSS and JSON Feed. Anyone with the address can read it. Nothing is public until you do."
      >
        <Shown loaded={publications}>
          {(list) => (
            <ul class="items">
              {list.toReversed().map((one) => (
                <Item
                  key={one.name}
                  name={
                    <a class="name" href={`/published/${one.name}`}>
                      {one.title || one.name}
                    </a>
                  }
                  detail={`${one.name} · ${describe(one.source)} · changed ${fromNow(one.updatedAt)}`}
                >
                  <Status of={one} />
                </Item>
              ))}
            </ul>
          )}
        </Shown>
      </Section>
      <Section title="Start a feed">
        <NewFeed />
      </Section>
    </Page>
  );
}
