import { useState } from "preact/hooks";
import type { FullEntry } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { Loading } from "../ui/controls.js";
import { longDate } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import type { Change } from "./changes.js";
import { Prose } from "./prose.js";

const Words = ({ changes }: { changes: Change[] }) =>
  changes.map(({ value, added, removed }, index) =>
    added ? <ins key={index}>{value}</ins> : removed ? <del key={index}>{value}</del> : value,
  );

/** Each edit, the latest first. */
async function loadEdits(id: number) {
  const [versions, { editsBetween }] = await Promise.all([
    api("GET /entries/{id}/versions", { path: [id] }),
    import("./changes.js"),
  ]);
  return { latest: versions.at(-1), edits: editsBetween(versions).reverse() };
}

function Edits({ entry }: { entry: FullEntry }) {
  const { value, problem } = useLoad(() => loadEdits(entry.id), [entry.id, entry.html, entry.title]);
  if (problem) return <p role="alert">{problem}</p>;
  if (!value) return <Loading />;
  const { latest, edits } = value;
  return (
    <>
      {entry.edited === "withheld" && latest && (
        <section>
          <h3 class="soft small">The publisher’s text now</h3>
          <p dir="auto">
            <strong>{latest.title}</strong>
          </p>
          <Prose html={latest.html} url={null} image={null} />
        </section>
      )}
      {edits.map(({ seenAt, title, text }, index) => (
        <section key={index}>
          <h3 class="soft small">Changes seen on {longDate(seenAt)}</h3>
          {title.length > 0 && (
            <p dir="auto">
              <strong>
                <Words changes={title} />
              </strong>
            </p>
          )}
          {text.length > 0 && (
            <p dir="auto">
              <Words changes={text} />
            </p>
          )}
          {title.length + text.length === 0 && <p>The words are the same.</p>}
        </section>
      ))}
    </>
  );
}

/** Says that the publisher has edited an entry and, when it is opened, how. */
export function Edited({ entry }: { entry: FullEntry }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="edited" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="soft">
        {entry.edited === "withheld"
          ? "The publisher has rewritten this entry. Below is the text that you kept. Show the rewrite"
          : "Edited by the publisher. Show what changed"}
      </summary>
      {isOpen && <Edits entry={entry} />}
    </details>
  );
}
