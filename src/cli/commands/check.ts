import type { Command } from "commander";
import { examples, isUrl } from "../arguments.js";
import { readInput } from "../files.js";
import { type Line, styled } from "../output.js";
import type { Session } from "../session.js";
import { SOURCE } from "../source.js";
import { count } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("check")
    .description("tell what is wrong with a feed, and for a URL with its server; exit 1 on an error")
    .argument("<source>", SOURCE)
    .option("--url <url>", "where a file will be served")
    .addHelpText("after", examples("check feed.xml", "check https://example.org/feed.xml"))
    .action(async (source: string, { url }: { url?: string }) => {
      const { checkFeed, checkUrl } = await import("../../check/index.js");
      const findings = isUrl(source) ? await checkUrl(source) : checkFeed(await readInput(source), { url });
      const errors = findings.filter(({ level }) => level === "error").length;
      session.print(findings, [
        ...findings.map(({ level, code, message }): Line => {
          return [styled(level === "error" ? "red" : "yellow", level.padEnd(9)), message, styled("dim", ` [${code}]`)];
        }),
        findings.length
          ? `${count(errors, "error")}, ${count(findings.length - errors, "warning")}.`
          : "Nothing wrong was found.",
      ]);
      if (errors) process.exitCode = 1;
    });
}
