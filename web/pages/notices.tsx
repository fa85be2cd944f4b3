import { notices, reloadFeeds } from "../data/feeds.js";
import { dismiss, kinds, NoticeCard } from "../shell/notice.js";
import { Button, Empty } from "../ui/controls.js";
import { number } from "../ui/format.js";
import { Page } from "./page.js";

export default function Notices() {
  const sorted = Object.keys(kinds).flatMap((kind) => notices.value.filter((notice) => notice.kind === kind));
  const told = sorted.filter(({ question }) => !question);
  const dismissAll = () => Promise.all(told.map(({ id }) => dismiss(id))).finally(reloadFeeds);
  return (
    <Page title="Notices" group="Feeds">
      <div class="stack">
        {told.length > 1 && (
          <div class="row">
            <Button onClick={dismissAll}>
              {told.length < sorted.length ? `Dismiss the ${number(told.length)} that ask nothing` : "Dismiss all"}
            </Button>
            <p class="soft small">The feeds stay as they are.</p>
          </div>
        )}
        {sorted.map((notice) => (
          <NoticeCard key={notice.id} notice={notice} named />
        ))}
        {!sorted.length && (
          <Empty icon="check" title="Nothing needs your attention">
            When a feed ends, keeps failing or turns into another, you are told here.
          </Empty>
        )}
      </div>
    </Page>
  );
}
