/** Lower case and without accents, as the tables here are keyed. */
export const foldName = (name: string): string => name.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");

export const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
export const ENGLISH_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

// Where two languages share a name, the earlier one has it.
const LANGUAGES =
  "en de de-AT fr es it pt nl sv da nb fi pl cs sk hu ro tr el ru uk bg ca id ms hr sl sr sr-Latn et lv lt is he ar hi th";

let months: Map<string, number> | undefined;

function monthNames(): Map<string, number> {
  const names = new Map([["mrz", 3]]);
  const whole: [string, number][] = [];
  for (const language of LANGUAGES.split(" ")) {
    // With a day beside it, a month takes the genitive in many languages.
    for (const options of [{ month: "long" }, { month: "long", day: "numeric" }, { month: "short" }] as const) {
      const format = new Intl.DateTimeFormat(language, { ...options, timeZone: "UTC", calendar: "gregory" });
      for (let month = 1; month <= 12; month++) {
        const part = format.formatToParts(Date.UTC(2001, month - 1, 15)).find(({ type }) => type === "month");
        const name = foldName(part?.value ?? "").match(/(\p{L}+)\P{L}*$/u)?.[1];
        if (name) whole.push([name, month]);
      }
    }
  }
  for (const length of [undefined, 4, 3]) {
    for (const [name, month] of whole) if (!names.has(name.slice(0, length))) names.set(name.slice(0, length), month);
  }
  return names;
}

const ENGLISH = /^(?:jan|febr?|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec)(?:r?uary|ch|il|ust|ember|ober)?$/;

/** 1 to 12 for a folded name of a month in any language. All but the English names come from `Intl`, on first use. */
export function monthNamed(name: string): number | undefined {
  if (ENGLISH.test(name)) return ENGLISH_MONTHS.indexOf(name.slice(0, 3)) + 1;
  months ??= monthNames();
  return months.get(name);
}

// Hours east of Greenwich. An ambiguous name has the meaning that it most often has in feeds.
const ZONES: [number, string][] = [
  [-10, "hst hast"],
  [-9, "akst hdt hadt"],
  [-8, "pst akdt"],
  [-7, "mst pdt"],
  [-6, "cst mdt"],
  [-5, "est cdt cot pet ect"],
  [-4, "ast edt clt vet bot pyt"],
  [-3.5, "nst"],
  [-3, "adt art brt clst uyt"],
  [-2.5, "ndt"],
  [-2, "brst uyst"],
  [0, "z ut utc gmt wet"],
  [1, "cet met mez bst west wat"],
  [2, "cest cedt mest mesz eet sast cat"],
  [3, "eest msk eat idt trt"],
  [3.5, "irst"],
  [4, "msd gst azt samt"],
  [4.5, "aft"],
  [5, "pkt uzt yekt"],
  [5.5, "ist"],
  [5.75, "npt"],
  [6, "btt omst"],
  [6.5, "mmt"],
  [7, "ict wib krat novt"],
  [8, "hkt sgt awst pht myt wita irkt"],
  [9, "jst kst wit yakt"],
  [9.5, "acst"],
  [10, "aest chst vlat"],
  [10.5, "acdt"],
  [11, "aedt"],
  [12, "nzst fjt"],
  [12.75, "chast"],
  [13, "nzdt"],
  [13.75, "chadt"],
];

/** Minutes east of Greenwich, by a zone's abbreviation. */
export const ZONE_OFFSETS = new Map(
  ZONES.flatMap(([hours, names]) => names.split(" ").map((name) => [name, hours * 60] as const)),
);

/** Abbreviations that leave daylight saving to the date. */
const ZONE_REGIONS = new Map([
  ["at", "America/Halifax"],
  ["et", "America/New_York"],
  ["ct", "America/Chicago"],
  ["mt", "America/Denver"],
  ["pt", "America/Los_Angeles"],
]);

const regions = new Map<string, Intl.DateTimeFormat | undefined>();

/** Minutes east of Greenwich in an IANA zone at an instant; undefined for an unknown zone. */
function regionOffset(region: string, instant: number): number | undefined {
  const timeZone = region.toLowerCase();
  if (!regions.has(timeZone)) {
    if (regions.size > 1000) regions.clear();
    try {
      regions.set(timeZone, new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }));
    } catch {
      regions.set(timeZone, undefined);
    }
  }
  const offset = regions
    .get(timeZone)
    ?.format(instant)
    .match(/GMT(?:([+-])(\d\d):(\d\d))?/);
  return offset ? (offset[1] === "-" ? -1 : 1) * (Number(offset[2] ?? 0) * 60 + Number(offset[3] ?? 0)) : undefined;
}

/** Minutes east of Greenwich at a local time, by an abbreviation among `words` or else by an IANA zone. */
export function namedOffset(words: string[], region: string | undefined, local: number): number {
  let zone = region;
  for (const word of words) {
    const offset = ZONE_OFFSETS.get(word);
    if (offset !== undefined) return offset;
    zone ??= ZONE_REGIONS.get(word);
  }
  if (!zone) return 0;
  // The first answer may lie on the other side of a change of the clocks.
  return regionOffset(zone, local - (regionOffset(zone, local) ?? 0) * 60_000) ?? 0;
}
