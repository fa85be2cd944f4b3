import type { Publication, PublicationChanges } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { Button, RemoveButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { Choice, Field, Form, type Values } from "../ui/form.js";
import { longDate } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { toast } from "../ui/toast.js";
import { Copyable, Facts, Page, Section, Shown, Status, session } from "./page.js";
import { Posts } from "./posts.js";
import { guideMove } from "./publication-move.js";
import { describe, durations, lengthOf, statusHere } from "./published.js";
import { ShareableCount, SharedFeeds } from "./sharing.js";

interface Props {
  feed: Publication;
  reload: () => void;
}

function Overview({ feed, reload }: Props) {
  const path = [feed.name];
  const address = (url: string, format: string) =>
    feed.status !== "deleted" && (
      <Copyable text={new URL(url, session()?.origin).href} label={`the ${format} address`} />
    );
  const finish = () =>
    ask(
      "Finish this feed?",
      "Its entries stay, and readers are told to stop checking it. Nothing can be added afterwards.",
      "Finish",
      () => api("POST /publications/{name}/finish", { path }).then(reload),
    );
  const undoMove = () =>
    ask(
      "Undo the move?",
      "The feed is served here again. Readers that have followed the move stay at the other address, until you move the feed back from there.",
      "Undo move",
      () => api("POST /publications/{name}/undo-move", { path }).then(reload),
    );
  const status = statusHere(feed);
  const deletion = feed.deletesAt
    ? longDate(feed.deletesAt)
    : feed.status === "live" && feed.deleteAfter && `${lengthOf(feed.deleteAfter)} after it finishes`;
  const remove = () =>
    ask(
      "Delete this feed?",
      "Its posts are erased, readers are told that it is gone, and its name can never be used again.",
      "Delete",
      () => api("DELETE /publications/{name}", { path }).then(reload),
    );
  return (
    <Section title="About" about={describe(feed.source)}>
      <Facts
        kind="facts centred"
        facts={{
          Status: <Status is={feed.status} />,
          "Moved to": feed.movedTo?.atom,
          [status === "live" ? "Finishes" : "Finished"]: feed.endsAt && longDate(feed.endsAt),
          [feed.status === "deleted" ? "Deleted" : "Will be deleted"]: deletion,
          Atom: address(feed.urls.atom, "Atom"),
          RSS: address(feed.urls.rss, "RSS"),
          "JSON Feed": address(feed.urls.json, "JSON Feed"),
          "Permanent id": <code>{feed.id}</code>,
        }}
      />
      {feed.pingError && (
        <div class="problem row">
          <span class="grow">{feed.pingError}</span>
          <Button onClick={() => api("POST /publications/{name}/ping", { path }).then(reload)}>Ping again</Button>
        </div>
      )}
      {status === "live" && <ShareableCount source={feed.source} />}
      {feed.status !== "deleted" && (
        <div class="row">
          {status === "live" && <Button onClick={finish}>Finish…</Button>}
          <Button onClick={() => guideMove(feed, reload)}>Move…</Button>
          {feed.status === "moved" && <Button onClick={undoMove}>Undo move…</Button>}
          <RemoveButton verb="Delete" onClick={remove} />
        </div>
      )}
    </Section>
  );
}

const TEXTS = [
  { name: "description", label: "Description" },
  { name: "siteUrl", label: "Site", placeholder: "https://" },
  { name: "author", label: "Author" },
  { name: "language", label: "Language", placeholder: "en-GB" },
  { name: "hub", label: "WebSub hub", placeholder: "https://" },
  { name: "cloud", label: "RSS cloud", placeholder: "http://" },
] as const;

function Settings({ feed, reload }: Props) {
  const save = async (values: Values) => {
    const body: PublicationChanges = { title: values("title").trim() };
    for (const { name } of TEXTS) body[name] = values(name).trim() || null;
    for (const name of ["endsIn", "deleteAfter"] as const) if (values(name)) body[name] = JSON.parse(values(name));
    await api("PATCH /publications/{name}", { path: [feed.name], body });
    reload();
    toast("Saved");
  };
  /** The empty choice changes nothing. */
  const plan = (planned: boolean, never: string, lead: string): [string, string][] => [
    ["", planned ? "As planned" : never],
    ...(planned ? [["null", never] as [string, string]] : []),
    ...durations(lead),
  ];
  return (
    <Section title="Settings">
      <Form key={`${feed.endsAt} ${feed.deleteAfter}`} submit="Save" onSubmit={save}>
        <Field label="Title" name="title" required defaultValue={feed.title} />
        <div class="columns">
          {TEXTS.map((text) => (
            <Field key={text.name} {...text} defaultValue={feed[text.name] ?? ""} />
          ))}
          {statusHere(feed) === "live" && (
            <Choice label="It finishes" name="endsIn" options={plan(feed.endsAt !== null, "When I say so", "In")} />
          )}
          <Choice
            label="Once finished, delete it"
            name="deleteAfter"
            options={plan(feed.deleteAfter !== null, "Never", "After")}
          />
        </div>
      </Form>
    </Section>
  );
}

export default function PublicationPage({ id }: { id: string }) {
  const loaded = useLoad(() => api("GET /publications/{name}", { path: [id] }));
  return (
    <Page title={loaded.value?.title || id} parent="/published">
      <Shown loaded={loaded}>
        {(feed) => (
          <>
            <Overview feed={feed} reload={loaded.reload} />
            {["live", "finished"].includes(statusHere(feed)) && (
              <>
                <Posts feed={feed} />
                {feed.source.kind !== "posts" && <SharedFeeds name={feed.name} />}
                <Settings feed={feed} reload={loaded.reload} />
              </>
            )}
          </>
        )}
      </Shown>
    </Page>
  );
}
