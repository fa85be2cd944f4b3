import { signal, useComputed, useSignalEffect } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { feeds } from "../data/feeds.js";
import { goLive } from "../data/live.js";
import { Article } from "../reading/article.js";
import { showsCards } from "../reading/cards.js";
import { EntryList } from "../reading/entry-list.js";
import { revealMatch } from "../reading/highlight.js";
import { followView, titleOf } from "../reading/list.js";
import { followEntry, opened } from "../reading/open.js";
import { Player } from "../reading/player.js";
import { nameOf, openId, type View, view } from "../reading/view.js";
import { Back, Button, Empty, Loading } from "../ui/controls.js";
import { useLoad } from "../ui/load.js";
import { Toasts } from "../ui/toast.js";
import { listenForKeys } from "./keys.js";
import { address, go, segments } from "./router.js";
import { Sidebar } from "./sidebar.js";

/** By path, where `*` is any one part. None of them is in the first load. */
const pages: Record<string, () => Promise<{ default: ComponentType<{ id: string }> }>> = {
  add: () => import("../pages/add.js"),
  notices: () => import("../pages/notices.js"),
  subscriptions: () => import("../pages/subscriptions.js"),
  "subscriptions/*": () => import("../pages/subscription.js"),
  bandwidth: () => import("../pages/bandwidth.js"),
  rules: () => import("../pages/rules.js"),
  destinations: () => import("../pages/destinations.js"),
  save: () => import("../pages/save.js"),
  published: () => import("../pages/published.js"),
  "published/*": () => import("../pages/publication.js"),
  "settings/data": () => import("../pages/data.js"),
  settings: () => import("../pages/settings.js"),
  "settings/account": () => import("../pages/account.js"),
  "settings/phone": () => import("../pages/phone.js"),
  "settings/users": () => import("../pages/users.js"),
};

function LazyPage() {
  const [first, id = ""] = segments();
  const load = pages[segments().join("/")] ?? pages[`${first}/*`];
  const { value, problem } = useLoad(async () => load?.());
  if (value) return <value.default id={id} />;
  return (
    <main class="pane">
      <header class="bar">
        <Back to="/" />
      </header>
      {!load && (
        <Empty icon="search" title="There is no such page">
          <a class="button" href="/unread">
            Go to Unread
          </a>
        </Empty>
      )}
      {problem && (
        <Empty icon="alert" title="Couldn’t load this page" about="You may be offline, or Godwit has been updated.">
          <Button onClick={() => location.reload()}>Reload</Button>
        </Empty>
      )}
      {load && !problem && <Loading />}
    </main>
  );
}

const narrow = matchMedia("(width < 62rem)");
const isNarrow = signal(narrow.matches);
narrow.onchange = () => {
  isNarrow.value = narrow.matches;
};

function Reading({ shown }: { shown: View }) {
  useLayoutEffect(followView, []);
  useLayoutEffect(followEntry, []);
  useSignalEffect(() => {
    const { summary } = opened.value;
    if (view.value) document.title = `${summary ? nameOf(summary) : titleOf(view.value)} · Godwit`;
  });
  const loadedId = useComputed(() => opened.value.entry?.id).value;
  useEffect(revealMatch, [loadedId, shown]);
  return (
    <main class={showsCards.value ? "reading single cards" : isNarrow.value ? "reading single" : "reading"}>
      <EntryList view={shown} />
      <Article />
    </main>
  );
}

export function App() {
  useLayoutEffect(() => {
    goLive();
    listenForKeys();
    if (/^(setup|reconnect)$/.test(segments().join())) go("/", { replace: true });
    if (view.value?.kind === "home" && !feeds.value.length) go("/add", { replace: true });
  }, []);
  const pane = openId.value ? "article" : view.value?.kind === "home" ? "sidebar" : "list";
  return (
    <div class="app" data-pane={pane}>
      <Sidebar />
      {view.value ? <Reading shown={view.value} /> : <LazyPage key={address.value.pathname} />}
      <Player />
      <Toasts />
    </div>
  );
}
