import { notices } from "../data/feeds.js";
import { NoticeCard } from "../shell/notice.js";
import { Empty } from "../ui/controls.js";
import { Page } from "./page.js";

export default function Notices() {
  // Questions first: feeds wait on them.
  const sorted = notices.value.toSorted((a, b) => Number(!a.question) - Number(!b.question));
  return (
    <Page title="Notices" group="Feeds">
      <div class="stack">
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
