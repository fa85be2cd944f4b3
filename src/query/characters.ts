/** What one character becomes in the index. */
export interface Fold {
  text: string;
  /** A `single` is a word of its own. A `mark` belongs to whatever precedes it, and may have no text. */
  kind: "plain" | "single" | "mark";
}

// Scripts that put no spaces between words, and Korean, which glues particles to them.
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Bopomofo}\p{sc=Yi}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}\p{sc=Tai_Tham}\p{sc=Javanese}\p{sc=Balinese}]/u;
const EMOJI = /(?![ℹⓂ])[\p{Extended_Pictographic}\p{Regional_Indicator}]/u;
// The zero-width space, and signs that trail a name.
const SEPARATOR = /[\u200b©®™℠]/u;
const APOSTROPHE = /[\u2018\u2019\u02b9-\u02bf\u00b4\uff07]/u;
const SIGNS: Record<string, string> = { "＋": "+", "＃": "#", "♯": "#" };
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}\u0640]/u;
const ACCENT = /(?=\p{M})[\p{sc=Inherited}\p{sc=Cyrillic}\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}]/u;
// Japanese voicing marks, and the vowels and finals of a Korean syllable.
const SYLLABLE_PART = /[\u1160-\u11ff\ud7b0-\ud7ff]|\u3099|\u309a/u;

// Letters that Unicode does not take apart.
const LETTERS: Record<string, string> = {
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  þ: "th",
  ħ: "h",
  ŧ: "t",
  ى: "ي",
  ی: "ي",
  ک: "ك",
};

const SPACE: Fold = { text: " ", kind: "plain" };
const NOTHING: Fold = { text: "", kind: "mark" };

function foldPart(part: string): Fold {
  if (SEPARATOR.test(part) || APOSTROPHE.test(part)) return SPACE;
  if (SYLLABLE_PART.test(part)) return { text: part, kind: "mark" };
  if (INVISIBLE.test(part) || ACCENT.test(part)) return NOTHING;
  if (/\p{M}/u.test(part)) return { text: part, kind: "mark" };
  if (EMOJI.test(part)) return { text: ` ${part}`, kind: "single" };
  if (!/[\p{L}\p{N}]/u.test(part)) return SPACE;
  if (UNSPACED.test(part)) return { text: ` ${part}`, kind: "single" };
  // By way of upper case, ß becomes ss, and ς and ı join σ and i.
  const lower = part.toLowerCase().toUpperCase().toLowerCase();
  return { text: LETTERS[lower] ?? lower, kind: "plain" };
}

function foldAnew(character: string): Fold {
  const punctuation = APOSTROPHE.test(character) ? "'" : SIGNS[character];
  if (punctuation) return { text: punctuation, kind: "plain" };
  // To its readers й is a letter, not an и with an accent.
  if (character === "й" || character === "Й") return { text: "й", kind: "plain" };
  // Korean letters typed by themselves, as in ㅠㅠ, are no part of the syllable before them.
  if (/[\u3131-\u3163\u3165-\u318e]/.test(character)) return { text: ` ${character}`, kind: "single" };
  const whole = SEPARATOR.test(character) || EMOJI.test(character);
  const decomposed = whole ? character : character.normalize("NFKD");
  const parts = [...decomposed].map(foldPart);
  const text = parts.map((part) => part.text).join("");
  if (parts.every((part) => part.kind === "mark")) return { text, kind: "mark" };
  // Signs such as № and ½ must not run into the number beside them.
  const isSign = /(?!\p{Alphabetic})\p{S}/u.test(character) || decomposed.includes("⁄");
  if (parts.some((part) => part.kind === "single") && !isSign) return { text: ` ${text.trim()}`, kind: "single" };
  return { text: isSign && text !== " " ? ` ${text} ` : text, kind: "plain" };
}

const basic = new Array<Fold | undefined>(0x10000);
const astral = new Map<number, Fold>();
const MAX_ASTRAL = 10_000;

/** Folds one code point, the same wherever it stands. */
export function foldCharacter(code: number): Fold {
  let fold = code < 0x10000 ? basic[code] : astral.get(code);
  if (fold) return fold;
  fold = foldAnew(String.fromCodePoint(code));
  if (code < 0x10000) basic[code] = fold;
  else if (astral.size < MAX_ASTRAL) astral.set(code, fold);
  return fold;
}
