import type { ComponentChildren, RenderableProps } from "preact";
import { useState } from "preact/hooks";
import { goUp } from "../shell/router.js";
import { Icon, type IconName } from "./icon.js";
import { attempt } from "./toast.js";

interface Pressable {
  onClick: () => unknown;
  class?: string;
  disabled?: boolean;
  "aria-label"?: string;
}

/** Takes no second press while its work runs, and says so if that fails. */
export function Button({ onClick, class: extra = "", ...rest }: Pressable & { children: ComponentChildren }) {
  const [busy, setBusy] = useState(false);
  const press = async () => {
    if (busy) return;
    setBusy(true);
    await attempt(onClick);
    setBusy(false);
  };
  return <button type="button" class={`button ${extra}`} aria-busy={busy} onClick={press} {...rest} />;
}

export const RemoveButton = ({ onClick, verb = "Remove" }: Pressable & { verb?: string }) => (
  <Button class="danger" onClick={onClick}>
    {verb}…
  </Button>
);

type Labelled = { icon: IconName; label: string };

export function Tool(props: Pressable & Labelled & { shortcut?: string; pressed?: boolean }) {
  return (
    <button
      type="button"
      class={`tool ${props.class ?? ""}`}
      aria-label={props.label}
      aria-pressed={props.pressed}
      title={props.shortcut ? `${props.label} (${props.shortcut})` : props.label}
      disabled={props.disabled}
      onClick={() => attempt(props.onClick)}
    >
      <Icon name={props.icon} />
    </button>
  );
}

export const ToolLink = ({ icon, label, href, target }: Labelled & { href: string; target?: string }) => (
  <a class="tool" aria-label={label} title={label} href={href} target={target} rel="noreferrer">
    <Icon name={icon} />
  </a>
);

export const Back = ({ to }: { to: string }) => <Tool icon="back" label="Back" class="back" onClick={() => goUp(to)} />;

/** Stands in for what is not there. `children` offer a way on. */
export function Empty(props: RenderableProps<{ icon: IconName; title: string; about?: string }>) {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.about && <p>{props.about}</p>}
      {props.children}
    </div>
  );
}

export const Loading = () => <p class="empty loading">Loading…</p>;

/** Why something has failed, if it has. */
export const Problem = ({ text }: { text?: string | null }) =>
  text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
