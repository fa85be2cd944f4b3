// `godwit entries` and `search`.

import { command } from "../command.js";
import { type ListOptions, printEntries, withListOptions } from "../entry-list.js";
import { remark } from "../output.js";

withListOptions(command("entries", "list entries, newest first (N is unread, * is starred)"))
  .examples("entries --unread", "entries --feed 3 --limit 10", "entries --starred --json")
  .withReader((reader, options: ListOptions) => printEntries(reader, options));

withListOptions(command("search", "find entries by their full text"))
  .argument("<query...>", 'words, "a phrase", word*, title:/pattern/, url:, tag:, or -word to leave entries out')
  // So that -word is part of the query.
  .allowUnknownOption()
  .examples("search bird migration", `search '"arctic tern"' -puffin --unread`)
  .withReader(async (reader, words: string[], options: ListOptions) => {
    await printEntries(reader, options, words.join(" "));
    const dashed = words.find((word) => /^--\w/.test(word));
    for (const warning of await reader.queries.warnings(words.join(" "))) remark(warning);
    if (dashed) remark(`${dashed} is not an option, so it was searched for. See: godwit help search`);
  });
