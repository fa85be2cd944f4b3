// Versions, jobs, per-feed settings and traffic by user, with what polls remembered sorted into `PollState`.
import { type InferResult, sql } from "kysely";
import { DAY, MINUTE } from "../../duration.js";
import { leadPicture } from "../../formats/body/lead-picture.js";
import { windowOf } from "../../lifecycle/schedule.js";
import { namesFolder, withNames } from "../../query/parse.js";
import type { Session } from "../store.js";

const OF_ENTRY = `"entryId" bigint not null references entries on delete cascade`;
const COUNTS = `requests, bytes, "requestsAvoided", "savedBySchedule", "savedByValidators", "savedByCompression",
  "savedByDigest", "parsesAvoided", "writesAvoided"`;

/** Sorts the fields of what polls remembered into the parts of `PollState`. Full exports of format 1 have them too. */
export function toPollState(memory: Record<string, unknown>) {
  const part = (names: string) => Object.fromEntries(names.split(" ").map((name) => [name, memory[name]]));
  const { scheduleReason, push, pushedUntil, imported, iconUrl } = memory;
  const awaitsImport = scheduleReason === "When the import has finished." || undefined;
  return {
    http: part("fullAt cache distrust cutShortBy"),
    schedule: { ...part("posts hints ceiling"), reason: scheduleReason, awaitsImport },
    health: part("failure excusedAt sunset stoppedBecause endSeen"),
    identity: part("idChanges formerUrls otherUrls refusedUrls announcedUrl askedAbout"),
    push: { offer: push, lease: pushedUntil && { from: memory.fullAt ?? 0, to: pushedUntil } },
    imported,
    iconUrl,
  };
}

async function convertPollStates({ db }: Session): Promise<void> {
  for (const { id, pollState } of await db.selectFrom("subscriptions").select(["id", "pollState"]).execute()) {
    const converted = toPollState(JSON.parse(pollState));
    // Until a whole document tells, the latest posts are the best guess at how long an entry stays listed.
    const { posts } = converted.schedule as { posts?: number[] };
    const window =
      posts &&
      windowOf(
        posts.slice(-10).map((minute) => ({ published: minute * MINUTE })),
        Infinity,
      );
    const state = JSON.stringify({ ...converted, schedule: { ...converted.schedule, window } });
    await db.updateTable("subscriptions").set({ pollState: state }).where("id", "=", id).execute();
  }
}

/** `folder:World` now also finds News/World. A stored rule must not begin to mark that too, so it gets `folder:/World`. */
export function keepFolderMeaning(query: string, folders: (string | null)[]): string {
  const widens = (name: string) =>
    folders.some((folder) => namesFolder(name, folder) && !namesFolder(`/${name}`, folder));
  return withNames(query, "folder", (name) => (widens(name) ? `/${name}` : undefined));
}

async function convertRules({ db }: Session): Promise<void> {
  const feeds = await db.selectFrom("subscriptions").select(["userId", "folder"]).distinct().execute();
  for (const { id, userId, name, query: before } of await db
    .selectFrom("queries")
    .select(["id", "userId", "name", "query"])
    .execute()) {
    const folders = feeds.flatMap((feed) => (feed.userId === userId ? [feed.folder] : []));
    const query = keepFolderMeaning(before, folders);
    // One without a name of its own goes by its query.
    await db
      .updateTable("queries")
      .set({ query, name: name === before ? query : name })
      .where("id", "=", id)
      .execute();
  }
}

async function findPictures({ db }: Session): Promise<void> {
  const entries = db
    .selectFrom("entries")
    .innerJoin("bodies", "entryId", "id")
    .select(["id", "url", "html", "details"]);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const rows: InferResult<typeof entries> = await entries.where("id", ">", after).orderBy("id").limit(200).execute();
    for (const { id, url, html, details } of rows) {
      const picture = leadPicture({ html, baseUrl: url ?? undefined, ...JSON.parse(details) });
      if (picture) await sql`update entries set picture = ${picture} where id = ${id}`.execute(db);
    }
    after = rows.at(-1)?.id;
  }
}

/** Makes a job that is due at once for each row of `from`. Its payload has one field, whose JSON is `value`. */
const jobs = (kind: string, key: string, userId: string, field: string, value: string, from: string) =>
  `insert into jobs (kind, key, host, "userId", payload, "runAt", failures, revision)
    select '${kind}', cast(${key} as text), '', ${userId}, '{"${field}":' || ${value} || '}', 0, 0, 0 from ${from}`;

export async function* versionsAndJobs(session: Session): AsyncGenerator<string> {
  const { dialect } = session;
  const { id, keyed } = dialect.types;
  yield* [
    `create table versions (id ${id}, ${OF_ENTRY}, title text not null, url text, "bodyHash" text not null,
      "seenAt" bigint not null, kept smallint not null, html text)`,
    `create index versions_entry on versions ("entryId")`,
    `create table "entryChanges" (id ${id}, "userId" bigint not null, ${OF_ENTRY} unique)`,
    `create index entry_changes_user on "entryChanges" ("userId", id)`,
    `alter table entries add edited text`,
    `alter table entries add picture text`,
    `alter table entries add "positionAt" bigint not null default 0`,
    `alter table entries rename sweep to "markAllId"`,

    `create table jobs (id ${id}, kind text not null, key text not null, host text not null,
      "userId" bigint references users on delete cascade,
      payload text not null, "runAt" bigint not null, failures integer not null, revision bigint not null,
      "leaseUntil" bigint, "leaseHolder" text, unique (kind, key))`,
    `create index jobs_due on jobs ("runAt")`,
    `create table "tlsSessions" (host text primary key, data text not null, "verifiedAt" bigint not null)`,

    `alter table subscriptions add "siteHeaders" text`,
    `alter table subscriptions add settings text not null default '{}'`,
    `update subscriptions set settings = '{"shareable":true}' where shareable = 1`,
    `update subscriptions set settings = '{"fullText":true}' where "fullText" = 1`,
    `update subscriptions set settings = '{"shareable":true,"fullText":true}' where shareable = 1 and "fullText" = 1`,
    `alter table subscriptions drop shareable`,
    `alter table subscriptions drop "fullText"`,

    // Traffic now belongs to the user, and outlives its subscription.
    `create table "oldTraffic" as select "userId", traffic.* from traffic join subscriptions on id = "subscriptionId"`,
    "drop table traffic",
    `create table traffic ("userId" bigint not null references users on delete cascade, "subscriptionId" bigint not null,
      day integer not null, ${COUNTS.replaceAll(",", " bigint not null,")} bigint not null, handshakes bigint not null,
      "resumedHandshakes" bigint not null, primary key ("userId", "subscriptionId", day)) ${keyed}`,
    `insert into traffic select "userId", "subscriptionId", day, ${COUNTS}, 0, 0 from "oldTraffic"`,
    `drop table "oldTraffic"`,

    `alter table subscriptions rename memory to "pollState"`,
    jobs("renew-lease", "token", "null", "token", `'"' || token || '"'`, "pushes"),
    jobs("open-lease", "id", `"userId"`, "feedId", "id", `subscriptions where "pollState" like '%"push":{%'`),
    jobs(
      "ping",
      "name",
      `"userId"`,
      "name",
      `'"' || name || '"'`,
      `publications where details like '%"hub":"%' or details like '%"cloud":"%'`,
    ),
    jobs(
      "fetch-article",
      "entries.id",
      `entries."userId"`,
      "entryId",
      "entries.id",
      `entries join bodies on "entryId" = entries.id join subscriptions on subscriptions.id = "subscriptionId"
        where settings like '%fullText%' and read = 0 and "articleText" is null and "placedAt" > "polledAt" - ${7 * DAY}`,
    ),
  ];
  await convertPollStates(session);
  await convertRules(session);
  await findPictures(session);
}
