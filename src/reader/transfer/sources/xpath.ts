// Says in CSS what a simple XPath selects, such as //div[@id="news"]/article.

const LONGEST = 2000;
const NAME = String.raw`[a-z][\w-]*`;
/** Text in quotes has been replaced by its number. */
const TEXT = String.raw`'(\d+)'`;
const ATTRIBUTE = `@(${NAME})`;
const STEP = new RegExp(
  String.raw`(\/\/?)(descendant::|child::|following-sibling::)?(${NAME}|\*)((?:\[[^[\]]*\])*)`,
  "giy",
);
const whole = (pattern: string, text: string) => new RegExp(`^${pattern}$`, "i").exec(text)?.slice(1);
const quoted = (text = "") => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** One condition between square brackets, or one side of its `and`. */
function condition(test: string, texts: string[]): string | undefined {
  const [negated] = whole(String.raw`not\((.*)\)`, test) ?? [];
  if (negated) {
    const inner = condition(negated, texts);
    return inner && `:not(${inner})`;
  }
  if (whole(ATTRIBUTE, test)) return `[${test.slice(1)}]`;
  if (whole(String.raw`(?:\./)?${NAME}`, test)) return `:has(> ${test.replace("./", "")})`;
  if (whole(String.raw`(?:\.//|descendant::)${NAME}`, test)) return `:has(${test.replace(/.*[/:]/, "")})`;
  const forms = {
    "=": `${ATTRIBUTE}=${TEXT}`,
    "*=": String.raw`contains\(${ATTRIBUTE},${TEXT}\)`,
    "^=": String.raw`starts-with\(${ATTRIBUTE},${TEXT}\)`,
    // The usual way to ask for one of several classes.
    "~=": String.raw`contains\(concat\('\d+',(?:normalize-space\()?${ATTRIBUTE}\)?,'\d+'\),${TEXT}\)`,
  };
  for (const [operator, form] of Object.entries(forms)) {
    const [name, number] = whole(form, test) ?? [];
    const text = texts[Number(number)] ?? "";
    if (name && operator !== "~=") return `[${name}${operator}${quoted(text)}]`;
    if (name && /^ \S+ $/.test(text)) return `[${name}~=${quoted(text.trim())}]`;
  }
  return undefined;
}

function pathToCss(path: string, texts: string[]): string | undefined {
  let [css, length] = ["", 0];
  for (const [step, slashes, axis, name = "", brackets = ""] of path.matchAll(STEP)) {
    const isChild = slashes === "/" && axis !== "descendant::";
    const isSibling = axis === "following-sibling::";
    if (isSibling && !(isChild && css)) return undefined;
    const tests = brackets.split(/\]\[|[[\]]/).filter(Boolean);
    const conditions = tests.flatMap((test, index) => {
      // A position counts among the elements that the conditions before it have left.
      const counts = index === 0 && (!axis || axis === "child::");
      const kind = name === "*" ? "child" : "of-type";
      if (counts && /^\d+$/.test(test)) return `:nth-${kind}(${test})`;
      if (counts && test === "last()") return `:last-${kind}`;
      return test.split("&").map((one) => condition(one, texts));
    });
    if (!conditions.every(Boolean)) return undefined;
    css += `${css && (isSibling ? " ~ " : isChild ? " > " : " ")}${name}${conditions.join("")}`;
    length += step.length;
  }
  return css && length === path.length ? css : undefined;
}

/** Nothing where CSS cannot say it, as with a condition on text or a step to the parent. */
export function xpathToCss(xpath: string): string | undefined {
  if (xpath.length > LONGEST) return undefined;
  const texts: string[] = [];
  const bare = xpath
    .replace(/"([^"]*)"|'([^']*)'/g, (_, double, single) => `'${texts.push(double ?? single) - 1}'`)
    .replace(/\sand\s/g, "&")
    .replace(/\s(?:or|div|mod)\s/g, "?")
    .replace(/\s+/g, "");
  const paths = bare.split("|").map((path) =>
    pathToCss(
      path.replace(/^\.(?=\/)|^(?=descendant::)/, (dot) => (dot ? "" : "/")),
      texts,
    ),
  );
  return paths.every(Boolean) ? paths.join(", ") : undefined;
}
