import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { EntrySummary } from "../../src/server/api/types.js";
import { isOffline, messageOf } from "../data/api.js";
import { feedsById } from "../data/feeds.js";
import { is, toggle } from "../data/marks.js";
import { withParameter } from "../shell/router.js";
import { Back, Empty, Loading, Tool, ToolLink } from "../ui/controls.js";
import { FeedIcon } from "../ui/feed-icon.js";
import { longDate, webLink } from "../ui/format.js";
import { Highlighted } from "./highlight.js";
import { list } from "./list.js";
import { hasNext, hasPrevious, opened, step } from "./open.js";
import { Attachments } from "./player.js";
import { isRightToLeft, Prose } from "./prose.js";
import { SendTool } from "./send.js";
import { chooseTags, TagLinks } from "./tags.js";
import { Edited } from "./versions.js";
import { dateOf, openId } from "./view.js";
import { fetching, toggleWholeArticle, wholeArticle } from "./whole-article.js";

const outside = { target: "_blank", rel: "noreferrer" };

function Tools({ entry }: { entry: EntrySummary }) {
  const read = is("read", entry);
  const url = webLink(entry.url);
  return (
    <>
      <Tool
        icon={read ? "read" : "unread"}
        label="Keep unread"
        shortcut="m"
        pressed={!read}
        onClick={() => toggle(entry, "read")}
      />
      <Tool
        icon="star"
        label="Star"
        shortcut="s"
        class="star"
        pressed={is("starred", entry)}
        onClick={() => toggle(entry, "starred")}
      />
      <Tool icon="tag" label="Tags…" shortcut="t" onClick={() => chooseTags(entry)} />
      <SendTool entry={entry} />
      {url && (
        <Tool
          icon="article"
          label="Whole article"
          shortcut="w"
          class={fetching.value === entry.id ? "waiting" : ""}
          pressed={Boolean(wholeArticle.value)}
          onClick={toggleWholeArticle}
        />
      )}
      {url && "share" in navigator && (
        <Tool icon="share" label="Share" onClick={() => navigator.share({ title: entry.title, url }).catch(() => {})} />
      )}
      {url && <ToolLink icon="open" label="Open the original" href={url} target="_blank" />}
    </>
  );
}

function Body() {
  const { entry, error } = opened.value;
  if (isOffline(error))
    return (
      <Empty icon="offline" title="This entry isn’t on the device" about="It will open when you are back online." />
    );
  if (error) return <Empty icon="alert" title="Couldn’t open this entry" about={messageOf(error)} />;
  if (!entry) return <Loading />;
  const [url, comments] = [webLink(entry.url), webLink(entry.commentsUrl)];
  return (
    <>
      {entry.edited && <Edited entry={entry} />}
      <Attachments entry={entry} />
      <Prose html={wholeArticle.value ?? entry.html} url={entry.url} image={entry.image} />
      {(url || comments) && (
        <footer class="row">
          {url && (
            <a class="button" href={url} {...outside}>
              Open on {URL.parse?.(url)?.hostname.replace(/^www\./, "") ?? "its site"}
            </a>
          )}
          {comments && (
            <a class="button" href={comments} {...outside}>
              Comments
            </a>
          )}
        </footer>
      )}
    </>
  );
}

/** The other feeds that have this story. */
function AlsoIn({ entry: { alsoIn } }: { entry: EntrySummary }) {
  if (alsoIn.length === 0) return null;
  return (
    <p class="soft small also-in">
      Also in{" "}
      {alsoIn.map(({ id, feedId, feedTitle }, index) => (
        <Fragment key={id}>
          {index > 0 && ", "}
          <a href={`/feed/${feedId}?entry=${id}`}>
            <bdi>{feedsById.value.get(feedId)?.title ?? feedTitle}</bdi>
          </a>
        </Fragment>
      ))}
    </p>
  );
}

function Header({ entry }: { entry: EntrySummary }) {
  const feedTitle = feedsById.value.get(entry.feedId)?.title ?? entry.feedTitle;
  const title = <Highlighted text={entry.title} field="title" />;
  // A title in a right-to-left entry may start with a Latin name.
  const runsRightToLeft = /[\u0590-\u08ff]/.test(entry.title) && isRightToLeft(opened.value.entry?.html ?? "");
  return (
    <header>
      <p class="origin">
        <FeedIcon id={entry.feedId} title={feedTitle} />
        {feedsById.value.has(entry.feedId) ? (
          <a class="cut" dir="auto" href={`/feed/${entry.feedId}`}>
            {feedTitle}
          </a>
        ) : (
          feedTitle
        )}
      </p>
      {entry.title && (
        <h2 dir={runsRightToLeft ? "rtl" : "auto"}>
          {entry.url ? (
            <a href={webLink(entry.url)} {...outside}>
              {title}
            </a>
          ) : (
            title
          )}
        </h2>
      )}
      <p class="soft small">
        {entry.author && entry.author !== entry.feedTitle && (
          <>
            <bdi>
              <Highlighted text={entry.author} field="author" />
            </bdi>{" "}
            ·{" "}
          </>
        )}
        <time dir="auto" dateTime={dateOf(entry)}>
          {longDate(dateOf(entry))}
        </time>
      </p>
      <AlsoIn entry={entry} />
      <TagLinks entry={entry} />
    </header>
  );
}

export function Article() {
  const box = useRef<HTMLDivElement>(null);
  const { summary } = opened.value;
  const id = openId.value;
  // With the focus here, arrow keys scroll the article and a screen reader starts on it.
  useLayoutEffect(() => box.current?.focus({ preventScroll: true }), [id]);
  return (
    <section class="pane article" aria-label="Article">
      <header class="bar">
        <Back to={withParameter("entry", null)} />
        <Tool icon="up" label="Previous entry" shortcut="k" disabled={!hasPrevious.value} onClick={() => step(-1)} />
        <Tool icon="down" label="Next entry" shortcut="j" disabled={!hasNext.value} onClick={() => step(1)} />
        <span class="grow" />
        {summary && <Tools entry={summary} />}
      </header>
      {id ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must reach a region that scrolls
        <div key={id} class="scroll" id="article" tabIndex={0} ref={box}>
          <article class="story">
            {summary && <Header entry={summary} />}
            <Body />
          </article>
        </div>
      ) : (
        list.value.items.length > 0 && (
          <div class="empty">
            <p>
              Press <kbd>j</kbd> to start reading, or <kbd>?</kbd> for all the keys.
            </p>
          </div>
        )
      )}
    </section>
  );
}
