import { api } from "../data/api.js";
import { notices, reloadFeeds } from "../data/feeds.js";
import { dismiss, hasStopped, kinds, NoticeCard } from "../shell/notice.js";
import { Button, Empty } from "../ui/controls.js";
import { number, plural } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { Page } from "./page.js";

export default function Notices() {
  const sorted = Object.keys(kinds).flatMap((kind) => notices.value.filter((notice) => notice.kind === kind));
  const told = sorted.filter(({ question }) => !question);
  const dismissAll = () => Promise.all(told.map(({ id }) => dismiss(id))).finally(reloadFeeds);
  const ended = told.filter(({ kind }) => hasStopped(kind)).map(({ feedId }) => feedId);
  const resumeAll = async () => {
    const resumed = await api("POST /feeds/resume", { body: { ids: ended } });
    toast(`${plural(resumed.length, "feed")} resumed`);
    await Promise.all([reloadFeeds(), api("POST /refresh", { body: { feeds: ended } })]);
  };
  return (
    <Page title="Notices" group="Feeds">
      <div class="stack">
        {told.length > 1 && (
          <div class="row">
            {ended.length > 1 && (
              <Button onClick={resumeAll}>
                {ended.length < sorted.length ? `Resume the ${number(ended.length)} that stopped` : "Resume all"}
              </Button>
            )}
            <Button onClick={dismissAll}>
              {told.length < sorted.length ? `Dismiss the ${number(told.length)} that ask nothing` : "Dismiss all"}
            </Button>
            <p class="soft small">Dismissing leaves the feeds as they are.</p>
          </div>
        )}
        {sorted.map((notice) => (
          <NoticeCard key={notice.id} notice={notice} named />
        ))}
        {!sorted.length && (
          <Empty
            icon="check"
            title="Nothing needs your attention"
            about="When a feed ends, keeps failing or turns into another, you are told here."
          />
        )}
      </div>
    </Page>
  );
}
