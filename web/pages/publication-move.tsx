// The steps of moving a published feed: take it along, check its new address, and only then send readers there.
import { useState } from "preact/hooks";
import type { MoveCheck, Publication } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { Button } from "../ui/controls.js";
import { showDialog } from "../ui/dialog.js";
import { Field, Form, type Values, verbatim } from "../ui/form.js";

function Steps({ feed, close, reload }: { feed: Publication; close: () => void; reload: () => void }) {
  const [check, setCheck] = useState<MoveCheck & { url: string }>();
  const path = [feed.name];
  const isReady = check?.errors.length === 0;
  const next = async (values: Values) => {
    const body = { url: values("url").trim() };
    if (!isReady || check.url !== body.url)
      return setCheck({ ...(await api("POST /publications/{name}/check-move", { path, body })), ...body });
    await api("POST /publications/{name}/move", { path, body });
    reload();
    close();
  };
  return (
    <Form submit={isReady ? "Move" : "Check"} onSubmit={next} beside={<Button onClick={close}>Cancel</Button>}>
      <p>
        <strong>1. Put the feed at its new place.</strong> For another Godwit, export{" "}
        <a href="/settings/data" onClick={close}>
          all your data
        </a>{" "}
        and import it there. Any other program must keep the ids of the feed and of its entries.
      </p>
      <p>
        <strong>2. Check that it is there.</strong>
      </p>
      <Field label="New address" name="url" type="url" required onInput={() => setCheck(undefined)} {...verbatim} />
      <div class="stack" role="status">
        {check && !isReady && <p class="problem">{check.errors.join(" ")}</p>}
        {isReady && <p class="good">The feed is there, and subscribers will see nothing twice.</p>}
        {check?.warnings.map((warning) => (
          <p key={warning} class="warn small">
            {warning}
          </p>
        ))}
      </div>
      <p>
        <strong>3. Send readers there.</strong> You can undo this, but readers that have followed by then stay at the
        new address.
      </p>
    </Form>
  );
}

export const guideMove = (feed: Publication, reload: () => void) =>
  showDialog("Move this feed", (close) => <Steps feed={feed} close={close} reload={reload} />);
