import { useState } from "preact/hooks";
import { HOUR } from "../../src/duration.js";
import type { Publication, PublicationSource, Routes } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { folders } from "../data/feeds.js";
import { go } from "../shell/router.js";
import { Choice, Field, Form, typedOnce, type Values, verbatim, webAddress } from "../ui/form.js";
import { fromNow, plural } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { Item, Page, Section, ShownList, Status, session } from "./page.js";
import { ShareableCount } from "./sharing.js";

const spans = { "6 hours": 6, "1 day": 24, "2 days": 48, "1 week": 168, "30 days": 720, "1 year": 8760 };

/** Choices of a length of time, in milliseconds. */
export const durations = (lead: string) =>
  Object.entries(spans).map(([name, hours]): [string, string] => [String(hours * HOUR), `${lead} ${name}`]);

export const lengthOf = (ms: number) =>
  ms % (24 * HOUR) === 0 ? plural(ms / (24 * HOUR), "day") : plural(Number((ms / HOUR).toFixed(2)), "hour");

/** Its status for its author, who goes on writing a feed that has only moved to files exported from here. */
export const statusHere = ({ status, movedToExport, endsAt }: Publication) =>
  movedToExport ? (endsAt && Date.parse(endsAt) <= Date.now() ? "finished" : "live") : status;

export const describe = (source: PublicationSource) =>
  source.kind === "folder" ? `The folder ${source.folder}` : { posts: "My own posts", stars: "My stars" }[source.kind];

function nameFor(title: string) {
  const unaccented = title.normalize("NFD").toLowerCase().replace(/\p{M}/gu, "");
  return (unaccented.match(/[a-z\d]+/g) ?? []).join("-").slice(0, 64);
}

const nameField = { name: "name", hint: "It can never be changed or used again.", ...typedOnce };

async function start(body: Routes["POST /publications"]["body"]) {
  go(`/published/${(await api("POST /publications", { body })).name}`);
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
  const publish = (values: Values) =>
    start({
      title: values("title").trim(),
      name: values("name").trim() || name,
      authority: values("authority").trim(),
      source,
      endsIn: Number(values("endsIn")) || undefined,
    });
  return (
    <Form submit="Publish" onSubmit={publish}>
      <div class="columns">
        <Field
          label="Title"
          name="title"
          required
          autocomplete="off"
          onInput={(event) => setName(nameFor(event.currentTarget.value))}
        />
        <Field label="Name in its address" placeholder={name} required={!name} {...nameField} />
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
  const adopt = (values: Values) => start({ adopt: values("adopt").trim(), name: values("name").trim() });
  return (
    <Form submit="Take over" onSubmit={adopt}>
      <div class="columns">
        <Field label="Its present address" name="adopt" {...webAddress} />
        <Field label="Name in its new address" required {...nameField} />
      </div>
    </Form>
  );
}

export default function Published() {
  const publications = useLoad(async () => (await api("GET /publications")).reverse());
  return (
    <Page title="Published feeds" group="Feeds">
      <Section
        title="Your published feeds"
        about="Publish your own posts, your stars or a folder, as Atom, RSS and JSON Feed. Anyone with the address can read it. Nothing is public until you do."
      >
        <ShownList loaded={publications}>
          {(one) => (
            <Item
              key={one.name}
              name={one.title || one.name}
              href={`/published/${one.name}`}
              detail={`${one.name} · ${describe(one.source)} · changed ${fromNow(one.updatedAt)}`}
            >
              <Status is={one.status} />
            </Item>
          )}
        </ShownList>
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
