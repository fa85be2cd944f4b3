// Putting tags on the open entry, and renaming or removing the tag of a list.
import { cleanTag, hasTag, MAX_TAG_LENGTH, tagKey } from "../../src/query/tags.js";
import type { EntrySummary } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { loadQueries } from "../data/feeds.js";
import { setTag, tagsOn } from "../data/marks.js";
import { flush } from "../data/outbox.js";
import { loadTags, tags } from "../data/tags.js";
import { go } from "../shell/router.js";
import { Button, Tool } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { Check, Field, Suggesting } from "../ui/form.js";
import { Icon } from "../ui/icon.js";
import { tagPath } from "./view.js";

export function chooseTags(entry: EntrySummary) {
  const before = tagsOn(entry);
  const names = [...tags.value, ...before.filter((name) => !hasTag(tags.value, name))];
  const fields = (
    <>
      <Suggesting names={names} label="Add a tag" name="new" maxLength={MAX_TAG_LENGTH} />
      {names.map((name, index) => (
        <Check key={name} label={name} name={`tag-${index}`} on={hasTag(before, name)} />
      ))}
    </>
  );
  ask("Tags", fields, "Save", async (values) => {
    const typed = cleanTag(values("new"));
    for (const [index, name] of names.entries()) {
      const on = Boolean(values(`tag-${index}`)) || tagKey(name) === tagKey(typed ?? "");
      if (on !== hasTag(before, name)) await setTag(entry, name, on);
    }
    if (typed && !hasTag(names, typed)) await setTag(entry, typed, true);
  });
}

export function TagLinks({ entry }: { entry: EntrySummary }) {
  const names = tagsOn(entry);
  if (names.length === 0) return null;
  return (
    <ul class="tags" aria-label="Tags">
      {names.map((name) => (
        <li key={name}>
          <a href={tagPath(name)}>
            <Icon name="tag" />
            <bdi class="cut">{name}</bdi>
          </a>
        </li>
      ))}
    </ul>
  );
}

/** The outbox goes first, or a waiting change would bring the old name back. */
async function changeTag(request: () => Promise<unknown>, next: string) {
  await flush();
  await request();
  await Promise.all([loadTags(), loadQueries()]);
  // The question on removing stands above the tag's own dialog.
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  go(next, { replace: true });
}

export function EditTag({ tag }: { tag: string }) {
  const remove = () =>
    ask(
      `Take “${tag}” off all entries?`,
      "Those without a star or another tag are no longer kept.",
      "Take it off",
      () => changeTag(() => api("POST /tags/remove", { body: { tag } }), "/unread"),
    );
  const fields = (
    <>
      <Field label="Name" name="name" defaultValue={tag} maxLength={MAX_TAG_LENGTH} required autocomplete="off" />
      <div class="row">
        <Button class="danger" onClick={remove}>
          Take it off all entries…
        </Button>
      </div>
    </>
  );
  const edit = () =>
    ask("Edit this tag", fields, "Rename", (values) => {
      const name = cleanTag(values("name")) ?? "";
      return changeTag(() => api("POST /tags/rename", { body: { tag, name } }), tagPath(name));
    });
  return <Tool icon="info" label="Edit this tag" onClick={edit} />;
}
