// Reads Godwit's own full export, of this release or an earlier one.
import { GodwitError } from "../../../errors.js";
import { jsonOrNone } from "../../../formats/values.js";
import { keepRuleMeaning } from "../../../query/upgrade.js";
import { keepFolderMeaning } from "../../../store/migrations/003-versions-and-jobs.js";
import { type ExportRecord, FORMAT, fromFormat1, record, VERSION } from "../export-format.js";
import { checkBytes, checkCount, LIMITS } from "../limits.js";
import type { Intake } from "../staging.js";
import { fields, jsonIn } from "./values.js";

const damaged = (why: string) => new GodwitError("damaged-file", `The export is ${why}. Nothing was imported.`);

/** Node's own reader of lines has no limit on their length. */
async function* linesOf(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let open = "";
  for await (const piece of pieces) {
    const lines = piece.split(/[\r\n]/);
    lines[0] = open + lines[0];
    open = lines.pop() ?? "";
    checkBytes("A line of the file", open.length, LIMITS.document);
    yield* lines.filter((line) => line.trim());
  }
  if (open.trim()) yield open;
}

function versionIn(header: string): number {
  const { format, version } = fields(jsonIn(header));
  if (format !== FORMAT || typeof version !== "number") throw damaged("damaged in its first line");
  if (version <= VERSION) return version;
  throw new GodwitError("export-too-new", "The export was written by a newer release of Godwit. Upgrade to import it.");
}

function parse(line: string, number: number, version: number): ExportRecord {
  const json = jsonOrNone(line);
  if (json === undefined) throw damaged(`cut off or damaged in line ${number}`);
  const { data, error } = record.safeParse(version === 1 ? fromFormat1(fields(json)) : json);
  if (!data) throw damaged(`damaged in line ${number}, at “${error.issues[0]?.path.join(".")}”`);
  return data;
}

async function take(intake: Intake, line: ExportRecord, number: number): Promise<void> {
  if (line.type === "subscription") intake.feed(line.url, { record: line, subscribe: line.role === "feed" });
  else if (line.type === "past") intake.spool.keep(`past ${line.subscriptionId}`, line);
  else if (line.type === "post") intake.spool.keep(`posts ${line.publicationId}`, line);
  else if (line.type === "destination") checkCount("destinations", intake.destinations.push(line), LIMITS.feeds);
  else if (line.type === "query") checkCount("saved queries", intake.queries.push(line), LIMITS.feeds);
  else if (line.type === "publication") checkCount("publications", intake.publications.push(line), LIMITS.feeds);
  else if (line.type !== "end") {
    const { type, id, subscriptionId, keys, title, url, enclosure, published, bodyHash, hash, ...rest } = line;
    const feed = intake.feeds.get(`${subscriptionId}`);
    if (!feed) throw damaged(`damaged in line ${number}, whose subscription is missing`);
    const head = { keys, keyedBy: "id" as const, title, url, enclosure, published, bodyHash, hash };
    const body = { pruned: type === "tombstone", html: "", details: "{}", placedAt: 0, datedAt: 0, ...rest };
    const [read, starred] = type === "entry" ? [line.read === 1, line.starred === 1] : [true, false];
    await intake.stage(feed, `${id}`, id, { read, starred, head, body });
  }
}

export async function readGodwit(intake: Intake, text: AsyncIterable<string>): Promise<"godwit"> {
  let number = 0;
  let ended = false;
  let version = VERSION;
  for await (const line of linesOf(text)) {
    if (++number === 1) {
      version = versionIn(line);
      continue;
    }
    if (ended) throw damaged("followed by more lines than its own");
    const parsed = parse(line, number, version);
    ended = parsed.type === "end";
    if (parsed.type === "end" && parsed.records !== number - 2) throw damaged("not whole: lines were added or removed");
    await take(intake, parsed, number);
  }
  if (!ended) throw damaged("cut off");
  if (version === 1) {
    const folders = [...intake.feeds.values()].map(({ record }) => record?.folder ?? null);
    for (const saved of intake.queries) {
      const query = keepFolderMeaning(saved.action ? keepRuleMeaning(saved.query) : saved.query, folders);
      Object.assign(saved, { query, name: saved.name === saved.query ? query : saved.name });
    }
  }
  return "godwit";
}
