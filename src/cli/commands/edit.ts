import { MINUTE, parseDuration } from "../../duration.js";
import { invalid } from "../../errors.js";
import { eachSetting } from "../../model/feed-settings.js";
import type { FeedRef, SubscriptionChanges } from "../../reader/types.js";
import { FEED, feedRef } from "../arguments.js";
import { command } from "../command.js";
import { type AccessOptions, readAccess, withAccessOptions } from "../feed-options.js";
import { failureLines } from "../polling.js";
import { getReader, print } from "../session.js";
import { feedName } from "../wording.js";

type Options = Omit<SubscriptionChanges, "interval" | "login"> & AccessOptions & { interval?: string };

const minutes = (text: string, bareUnit?: "m") => Math.round(parseDuration(text, bareUnit) / MINUTE);

const edit = command("edit", "change a subscription")
  .argument("<feed>", FEED, feedRef)
  .option("--title <title>", `your name for it; "" goes back to the publisher's`)
  .option("--folder <name>", 'its folder; "" for none')
  .option("--url <url>", "a new address, which is polled at once; entries and marks stay")
  .option("--interval <time>", 'the time between polls, such as 90m or 1d; "auto" lets Godwit choose');
for (const [name, { kind, about }] of eachSetting) {
  const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (kind === "flag") edit.option(`--${flag}`, about).option(`--no-${flag}`, "turn that off");
  else if (kind === "text") edit.option(`--${flag} <text>`, `${about}; "" for none`);
  else edit.option(`--${flag} <time>`, `${about}, such as 7d; "never" turns that off`);
}
withAccessOptions(edit)
  .examples('edit 3 --title "Bird news" --folder Nature', "edit 3 --interval 2h", 'edit 3 --header "Cookie: id=1"')
  .action(async (ref: FeedRef, options: Options) => {
    if (!Object.keys(options).length) throw invalid("Say what to change, such as --title, --folder or --url.");
    const { interval, header, userAgent, login, ...rest } = options;
    const changes: SubscriptionChanges = { ...rest, ...(await readAccess(options)) };
    if (interval !== undefined) changes.interval = interval === "auto" ? null : minutes(interval, "m");
    for (const [name, { kind }] of eachSetting) {
      const text = kind === "minutes" && options[name];
      if (typeof text === "string") Object.assign(changes, { [name]: text === "never" ? null : minutes(text) });
    }
    const reader = await getReader();
    const { id } = await reader.edit(ref, changes);
    const hasNewSource = (changes.url ?? changes.page ?? changes.pageSelector) !== undefined;
    const failures = hasNewSource ? (await reader.refresh({ feeds: [id] })).failures : [];
    const feed = await reader.feed(id);
    print(feed, [`Changed ${feedName(feed)}.`, ...failures.flatMap(failureLines)]);
  });
