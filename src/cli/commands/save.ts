import { command } from "../command.js";
import { print } from "../session.js";

command("save", "keep any page's article as a starred entry")
  .argument("<url>", "the page")
  .examples("save https://example.org/essay", "entries --starred")
  .withReader(async (reader, url: string) => {
    const entry = await reader.save(url);
    print(entry, [
      entry.html
        ? `Saved “${entry.title}”. Read it with: godwit show ${entry.id}`
        : `Saved only the link to “${entry.title}”, as entry ${entry.id}: the page gave no article. It may need a sign-in or scripts.`,
    ]);
  });
