import type { Subscription } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { editFeeds } from "../shell/feed-actions.js";
import { Check, Choice, changesTo, Field, Form, type Values, verbatim } from "../ui/form.js";
import { plural } from "../ui/format.js";
import { FolderField, Section } from "./page.js";
import { SharingFields } from "./sharing.js";

function every(minutes: number) {
  if (minutes % 1440 === 0) return plural(minutes / 1440, "day");
  return minutes % 60 === 0 ? plural(minutes / 60, "hour") : plural(minutes, "minute");
}

/** The usual lengths of time in minutes, and the one that is set. */
const lengths = (usual: number[], set: number | null, label: (length: string) => string) =>
  [...new Set([...usual, ...(set ? [set] : [])])]
    .sort((a, b) => a - b)
    .map((minutes): [string, string] => [String(minutes), label(every(minutes))]);

export function Settings({ feed }: { feed: Subscription }) {
  const { title, folder, url, interval, fullText, shareable, articleSelector, articleOmit } = feed;
  const { quiet, expireAfter, publicAddress, page, pageSelector } = feed;
  const saved = {
    ...{ title, folder, url, interval, fullText, shareable, articleSelector, articleOmit },
    ...{ quiet, expireAfter, publicAddress, page, pageSelector },
  };
  const save = (values: Values) => {
    const text = (name: string) => values(name).trim() || null;
    const body = changesTo(saved, {
      title: text("title"),
      folder: text("folder"),
      url: values("url").trim(),
      interval: Number(values("interval")) || null,
      fullText: Boolean(values("fullText")),
      shareable: Boolean(values("shareable")),
      articleSelector: text("articleSelector"),
      articleOmit: text("articleOmit"),
      quiet: Boolean(values("quiet")),
      expireAfter: Number(values("expireAfter")) || null,
      publicAddress: Boolean(values("publicAddress")),
      page: Boolean(values("page")),
      pageSelector: page ? text("pageSelector") : pageSelector,
    });
    return editFeeds(() => api("PATCH /feeds/{id}", { path: [feed.id], body }).then(() => "Saved"));
  };
  return (
    <Section title="Settings">
      {/* The form starts anew when the saved values change, such as from the device's copy to the server's. */}
      <Form key={JSON.stringify(saved)} submit="Save" onSubmit={save}>
        <div class="columns">
          <Field label="Name" name="title" defaultValue={feed.title} placeholder="The publisher’s" />
          <FolderField value={feed.folder} />
          <Choice
            label="Check"
            name="interval"
            value={String(feed.interval ?? "")}
            options={[
              ["", "As often as it posts"],
              ...lengths(
                [15, 30, 60, 180, 720, 1440, 10_080],
                interval,
                (length) => `Every ${length.replace(/^1 /, "")}`,
              ),
            ]}
          />
          <Choice
            label="Mark unread entries read"
            name="expireAfter"
            value={String(expireAfter ?? "")}
            options={[
              ["", "Never"],
              ...lengths([1440, 4320, 10_080, 43_200], expireAfter, (length) => `After ${length}`),
            ]}
          />
        </div>
        <Field label="Address" name="url" defaultValue={feed.url} required inputMode="url" {...verbatim} />
        <Check
          name="page"
          on={page}
          label="The address is a web page"
          hint="The posts that it lists are followed in place of a feed."
        />
        {page && (
          <Field
            label="Selector for its posts"
            name="pageSelector"
            defaultValue={pageSelector ?? ""}
            placeholder="Found automatically"
            hint="CSS, such as article h2 a"
            {...verbatim}
          />
        )}
        <Check name="quiet" on={quiet} label="Quiet" hint="Its entries are left out of Unread and its count." />
        <Check
          name="fullText"
          on={feed.fullText}
          label="Fetch whole articles"
          hint="For a feed that gives only a teaser. Each new entry’s page is fetched and kept."
        />
        <div class="columns">
          <Field
            label="Article selector"
            name="articleSelector"
            defaultValue={articleSelector ?? ""}
            placeholder="Found automatically"
            hint="CSS for the article on its page, such as .post"
            {...verbatim}
          />
          <Field
            label="Parts to leave out"
            name="articleOmit"
            defaultValue={articleOmit ?? ""}
            placeholder="None"
            hint="CSS too, such as .related, .newsletter"
            {...verbatim}
          />
        </div>
        <SharingFields feed={feed} />
      </Form>
    </Section>
  );
}
