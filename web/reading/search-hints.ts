import { namesFolder, parseQuery, tokensOf } from "../../src/query/parse.js";

/** Why a search may not do what the user meant, and perhaps one that would. */
export interface Hint {
  reason: string;
  meant?: string;
}

/** `title: word` is the two words "title" and "word". */
function spaceAfterColon(query: string): Hint[] {
  const tokens = tokensOf(query).map(({ text }) => text);
  const joined = tokens.map((token, index) => {
    const term = /^-?[a-z]+:$/i.test(token) && parseQuery(token + (tokens[index + 1] ?? ""))[0]?.[0];
    return term && (term.kind !== "text" || term.field) ? token : `${token} `;
  });
  if (joined.every((token) => token.endsWith(" "))) return [];
  return [{ reason: "Leave out the space after the colon.", meant: joined.join("").trim() }];
}

function unknownFolders(query: string, folders: string[]): Hint[] {
  const names = parseQuery(query)
    .flat()
    .flatMap((term) => (term.kind === "folder" ? term.value : []));
  const unknown = [...new Set(names)].filter((name) => !folders.some((folder) => namesFolder(name, folder)));
  return unknown.map((name) => ({ reason: `No folder is called “${name}”.` }));
}

/** The language itself guesses nothing, since rules use it too. */
export const hintsFor = (query: string, folders: string[]) => [
  ...spaceAfterColon(query),
  ...unknownFolders(query, folders),
];
