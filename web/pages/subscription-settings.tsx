import { eachSetting } from "../../src/model/feed-settings.js";
import type { Subscription } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { editFeeds } from "../shell/feed-actions.js";
import { Check, Choice, changesTo, Field, Form, type Values, verbatim } from "../ui/form.js";
import { plural } from "../ui/format.js";
import { FolderField, Section } from "./page.js";
import { SharingFields } from "./sharing.js";

const INTERVALS = [15, 30, 60, 180, 720, 1440, 10_080];
const EXPIRIES = [1440, 4320, 10_080, 43_200];
/** The form saves only these, so it leaves any other setting as it is. */
const WITH_CONTROL = "expireAfter page quiet fullText articleSelector articleOmit shareable publicAddress".split(" ");

function lengthOf(minutes: number) {
  if (minutes % 1440 === 0) return plural(minutes / 1440, "day");
  return minutes % 60 === 0 ? plural(minutes / 60, "hour") : plural(minutes, "minute");
}

/** The usual lengths of time in minutes, and the one that is set. */
const lengths = (usual: number[], set: number | null, lead: string) =>
  [...new Set([...usual, ...(set ? [set] : [])])]
    .sort((a, b) => a - b)
    .map((minutes): [string, string] => [
      String(minutes),
      `${lead} ${lengthOf(minutes)}`.replace("Every 1 ", "Every "),
    ]);

/** What a field's text means, for each kind of setting. */
const READ = {
  flag: Boolean,
  text: (typed: string) => typed.trim() || null,
  minutes: (typed: string) => Number(typed) || null,
};

type Selector = "pageSelector" | "articleSelector" | "articleOmit";

export function Settings({ feed }: { feed: Subscription }) {
  const { title, folder, url, interval, expireAfter, page } = feed;
  const settings = eachSetting.filter(([name]) => WITH_CONTROL.includes(name) || (page && name === "pageSelector"));
  const saved = { title, folder, url, interval, ...Object.fromEntries(settings.map(([name]) => [name, feed[name]])) };
  const save = (values: Values) => {
    const body = changesTo(saved, {
      title: READ.text(values("title")),
      folder: READ.text(values("folder")),
      url: values("url").trim(),
      interval: READ.minutes(values("interval")),
      ...Object.fromEntries(settings.map(([name, { kind }]) => [name, READ[kind](values(name))])),
    });
    return editFeeds(() => api("PATCH /feeds/{id}", { path: [feed.id], body }).then(() => "Saved"));
  };
  const selector = (name: Selector, label: string, hint: string, placeholder = "Found automatically") => (
    <Field {...{ name, label, hint, placeholder }} defaultValue={feed[name] ?? ""} {...verbatim} />
  );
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
            options={[["", "As often as it posts"], ...lengths(INTERVALS, interval, "Every")]}
          />
          <Choice
            label="Mark unread entries read"
            name="expireAfter"
            value={String(expireAfter ?? "")}
            options={[["", "Never"], ...lengths(EXPIRIES, expireAfter, "After")]}
          />
        </div>
        <Field label="Address" name="url" defaultValue={feed.url} required inputMode="url" {...verbatim} />
        <Check
          name="page"
          on={page}
          label="The address is a web page"
          hint="The posts that it lists are followed in place of a feed."
        />
        {page && selector("pageSelector", "Selector for its posts", "CSS, such as article h2 a")}
        <Check name="quiet" on={feed.quiet} label="Quiet" hint="Its entries are left out of Unread and its count." />
        <Check
          name="fullText"
          on={feed.fullText}
          label="Fetch whole articles"
          hint="For a feed that gives only a teaser. Each new entry’s page is fetched and kept."
        />
        <div class="columns">
          {selector("articleSelector", "Article selector", "CSS for the article on its page, such as .post")}
          {selector("articleOmit", "Parts to leave out", "CSS too, such as .related, .newsletter", "None")}
        </div>
        <SharingFields feed={feed} />
      </Form>
    </Section>
  );
}
