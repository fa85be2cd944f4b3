import { htmlToText } from "../../formats/html-line.js";
import { wholeNumber } from "../arguments.js";
import { command } from "../command.js";
import { print } from "../session.js";
import { count } from "../wording.js";

command("article", "fetch an entry's whole article from its page")
  .argument("<entry>", "its id", wholeNumber)
  .examples("article 12", "edit 3 --full-text")
  .withReader(async ({ articles }, id: number) => {
    const entry = await articles.fetch(id);
    const length = count(htmlToText(entry.articleHtml ?? "").length, "character");
    print(entry, [`Kept the whole article, of ${length}. Read it with: godwit show ${entry.id}`]);
  });
