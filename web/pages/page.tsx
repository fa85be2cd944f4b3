import type { ComponentChildren, RenderableProps } from "preact";
import { useEffect, useState } from "preact/hooks";
import { folders } from "../data/feeds.js";
import { access } from "../data/session.js";
import { address } from "../shell/router.js";
import { Back, Button, Loading, Tool } from "../ui/controls.js";
import { Suggesting } from "../ui/form.js";
import { number } from "../ui/format.js";
import type { Loaded } from "../ui/load.js";
import { toast } from "../ui/toast.js";

export const session = () => (access.value.state === "signed-in" ? access.value.session : undefined);

const groups = {
  Feeds: [
    ["/subscriptions", "Subscriptions"],
    ["/notices", "Notices"],
    ["/rules", "Rules"],
    ["/destinations", "Destinations"],
    ["/published", "Published"],
    ["/bandwidth", "Bandwidth"],
  ],
  Settings: [
    ["/settings", "Reading"],
    ["/settings/phone", "Phone apps"],
    ["/settings/data", "Your data"],
    ["/settings/account", "Account"],
    ["/settings/users", "Users"],
  ],
};

interface PageProps {
  title: string;
  /** The group whose tabs it stands under. */
  group?: keyof typeof groups;
  /** The page above it. */
  parent?: string;
  children: ComponentChildren;
}

export function Page({ title, group, parent, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Godwit`;
    document.querySelector(".tabs [aria-current=page]")?.scrollIntoView({ inline: "center", block: "nearest" });
  }, [title]);
  const tabs = group && groups[group].filter(([, name]) => name !== "Users" || session()?.user.owner);
  return (
    <main class="pane">
      <header class={parent ? "bar nested" : "bar"}>
        <Back to={parent ?? "/"} />
        <h1 class="cut" dir="auto">
          {group ?? title}
        </h1>
      </header>
      {tabs && (
        <nav class="tabs" aria-label={`${group} pages`}>
          {tabs.map(([href, name]) => (
            <a key={href} href={href} data-replace aria-current={href === address.value.pathname && "page"}>
              {name}
            </a>
          ))}
        </nav>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must reach a region that scrolls */}
      <div class="scroll" tabIndex={0}>
        <div class="stack page">{children}</div>
      </div>
    </main>
  );
}

export const Section = ({ title, about, children }: RenderableProps<{ title: string; about?: ComponentChildren }>) => (
  <section class="stack">
    <header>
      <h2>{title}</h2>
      {about && <p>{about}</p>}
    </header>
    {children}
  </section>
);

type Draws<Value> = { children: (value: Value) => ComponentChildren };

/** Shows what is loaded, or why it is not. */
export function Shown<Value>({ loaded, children }: { loaded: Loaded<Value> } & Draws<Value>) {
  if (loaded.value !== undefined) return <>{children(loaded.value)}</>;
  if (!loaded.problem) return <Loading />;
  return (
    <div class="problem row" role="alert">
      <span class="grow">{loaded.problem}</span>
      <Button onClick={loaded.reload}>Try again</Button>
    </div>
  );
}

type ItemProps = RenderableProps<{ name: string; href?: string; detail?: ComponentChildren }>;

/** A row of a list: a name, which may be a link, a line below it, and buttons. */
export const Item = ({ name, href, detail, children }: ItemProps) => (
  <li>
    <div class="grow">
      <p class="name">
        <bdi>
          {href ? (
            <a class="name" href={href}>
              {name}
            </a>
          ) : (
            name
          )}
        </bdi>
      </p>
      {detail && <p class="soft small">{detail}</p>}
    </div>
    {children}
  </li>
);

/** A list. Its rows past the `first` wait for a press. */
export function List<Row>({ rows, first = Infinity, children }: { rows: Row[]; first?: number } & Draws<Row>) {
  const [whole, setWhole] = useState(false);
  return (
    <>
      <ul class="items">{(whole ? rows : rows.slice(0, first)).map(children)}</ul>
      {!whole && rows.length > first && <Button onClick={() => setWhole(true)}>Show all {number(rows.length)}</Button>}
    </>
  );
}

export const ShownList = <Row,>({ loaded, ...list }: { loaded: Loaded<Row[]>; first?: number } & Draws<Row>) => (
  <Shown loaded={loaded}>{(rows) => <List rows={rows} {...list} />}</Shown>
);

const TONES = {
  good: ["healthy", "live"],
  warn: ["failing", "held", "pending"],
  bad: ["gone", "missing", "failed", "deleted"],
};

export const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** The status of a subscription, a published feed or a delivery. */
export function Status({ is }: { is: string }) {
  const [tone = "soft"] = Object.entries(TONES).find(([, statuses]) => statuses.includes(is)) ?? [];
  return <span class={`badge ${tone}`}>{capitalised(is)}</span>;
}

/** Leaves out the facts that have no value. */
export const Facts = ({ facts, kind = "facts" }: { facts: Record<string, ComponentChildren>; kind?: string }) => (
  <dl class={kind}>
    {Object.entries(facts).map(
      ([name, value]) =>
        value && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

export const Copyable = ({ text, label }: { text: string; label: string }) => (
  <span class="copy">
    <code class="grow">{text}</code>
    {navigator.clipboard && (
      <Tool
        icon="copy"
        label={`Copy ${label}`}
        onClick={() => navigator.clipboard.writeText(text).then(() => toast("Copied"))}
      />
    )}
  </span>
);

export const FolderField = ({ value }: { value?: string | null }) => (
  <Suggesting names={folders.value} label="Folder" name="folder" placeholder="None" defaultValue={value ?? ""} />
);
