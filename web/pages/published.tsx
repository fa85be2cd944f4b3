import { useState } from "preact/hooks";
import type { Publication, PublicationSource } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { folders } from "../data/feeds.js";
import { go } from "../shell/router.js";
import { Choice, Field, Form, type Values, verbatim } from "../ui/form.js";
import { fromNow, plural } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { Item, Page, Section, Shown, session } from "./page.js";
import { ShareableCount } from "./sharing.js";

const HOUR = 3_600_000;
const spans = { "6 hours": 6, "1 day": 24, "2 days": 48, "1 week": 168, "30 days": 720, "1 year": 8760 };

/** Choices of a length of time, in milliseconds. */
export const durations = (lead: string) =>
  Object.entries(spans).map(([name, hours]): [string, string] => [String(hours * HOUR), `${lead} ${name}`]);

export const lengthOf = (ms: number) =>
  ms % (24 * HOUR) === 0 ? plural(ms / (24 * HOUR), "day") : plural(Number((ms / HOUR).toFixed(2)), "hour");

const statuses = {
  live: ["Live", "good"],
  moved: ["Moved", "soft"],
  finished: ["Finished", "soft"],
  deleted: ["Deleted", "bad"],
};

export const Status = ({ of }: { of: Publication }) => (
  <span class={`badge ${statuses[of.status][1]}`}>{statuses[of.status][0]}</span>
);

/** Its status for its author, who goes on writing a feed that has only moved to files exported from here. */
export const statusHere = ({ status, movedToExport, endsAt }: Publication) =>
  movedToExport ? (endsAt && Date.parse(endsAt) <= Date.now() ? "finished" : "live") : status;

export const describe = (source: PublicationSource) =>
  source.kind === "folder" ? `The folder ${source.folder}` : { posts: "My own posts", stars: "My stars" }[source.kind];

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
      <ShareableCount source={source} />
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

function Adopt() {
  const adopt = async (values: Values) => {
    const body = { adopt: values("adopt").trim(), name: values("name").trim() };
    go(`/published/${(await api("POST /publications", { body })).name}`);
  };
  return (
    <Form submit="Take over" onSubmit={adopt}>
      <div class="columns">
        <Field label="Its present address" name="adopt" required inputMode="url" autocomplete="off" {...verbatim} />
        <Field
          label="Name in its new address"
          name="name"
          required
          hint="It can never be changed or used again."
          autocomplete="off"
          {...verbatim}
        />
      </div>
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
      <Section
        title="Take over a feed of yours"
        about="Godwit copies the feed with its ids, and lists its latest 200 entries, or more for a podcast. Then have the old address redirect to the new one in the same format, and subscribers see nothing twice."
      >
        <Adopt />
      </Section>
    </Page>
  );
}
