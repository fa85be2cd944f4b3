import { dirname, join } from "node:path";
import type { Finding } from "../../check/index.js";
import { invalid } from "../../errors.js";
import { isUrl } from "../arguments.js";
import { command } from "../command.js";
import { readInput } from "../files.js";
import { type Line, styled } from "../output.js";
import { print } from "../session.js";
import { FETCHING, SOURCE } from "../source.js";
import { count } from "../wording.js";

/** Stands for the folder of a page that is a file, while its links are resolved. */
const FOLDER = "http://folder.invalid";

async function check(source: string, url: string | undefined): Promise<Finding[]> {
  const { checkFeed, checkUrl } = await import("../../check/index.js");
  if (isUrl(source)) return checkUrl(source, FETCHING);
  const bytes = await readInput(source);
  const findings = checkFeed(bytes, { url });
  if (findings[0]?.code !== "not-a-feed") return findings;

  const { discoverFeeds } = await import("../../formats/discover.js");
  const [named] = discoverFeeds(bytes, { url: url ?? FOLDER });
  if (!named) return findings;
  const { origin, pathname, href } = Object.assign(new URL(named.url), { username: "", password: "" });
  if (origin !== FOLDER) {
    FETCHING.onPage(origin + pathname);
    return checkUrl(href, FETCHING);
  }
  const file = join(dirname(source), pathname.replaceAll("%20", " "));
  FETCHING.onPage(file);
  return checkFeed(await readInput(file));
}

async function compare(source: string, against: string, url: string | undefined): Promise<Finding[]> {
  if (source === "-" && against === "-") throw invalid("Only one of the two feeds can come from standard input.");
  const { rehearse } = await import("../../check/rehearse.js");
  const side = async (name: string, url?: string) => (isUrl(name) ? name : { bytes: await readInput(name), url });
  return rehearse(await side(against), await side(source, url), FETCHING);
}

const linesOf = ({ level, code, message, repeats = [] }: Finding): Line[] => [
  [styled(level === "error" ? "red" : "yellow", level.padEnd(9)), message, styled("dim", ` [${code}]`)],
  ...repeats.map(({ oldId, newId }): Line => [`${" ".repeat(9)}keep ${oldId}`, styled("dim", `  not ${newId}`)]),
];

command("check", "tell what is wrong with a feed, and for a URL with its server; exit 1 on an error")
  .argument("<source>", SOURCE)
  .option("--against <old>", "tell instead what subscribers of this feed would see; a file or a URL")
  .option("--url <url>", "where a file will be served")
  .examples(
    "check feed.xml",
    "check https://example.org/feed.xml",
    "check public/index.xml --against https://example.org/feed/",
  )
  .action(async (source: string, { against, url }: { against?: string; url?: string }) => {
    if (against === "") throw invalid("--against is empty. Give the old feed's file or URL.");
    const findings = await (against ? compare(source, against, url) : check(source, url));
    const errors = findings.filter(({ level }) => level === "error").length;
    const allWell = against ? "Subscribers will see no entry twice." : "Nothing wrong was found.";
    print(findings, () => [
      ...findings.flatMap(linesOf),
      findings.length ? `${count(errors, "error")}, ${count(findings.length - errors, "warning")}.` : allWell,
    ]);
    if (errors) process.exitCode = 1;
  });
