import Database from "better-sqlite3";
import fc from "fast-check";
import { expect, test } from "vitest";
import { foldText } from "../../src/query/fold.js";
import { findMatches } from "../../src/query/highlight.js";
import { indexedText, tokenize, words } from "../../src/query/words.js";

const awkward = fc.constantFrom(
  ..."aZ9 _+#＋-'\0éßİйи\u0306\u0301ς’\u00ad\u200d東京がｶﾞ\u3099한ㅠน้ำकि😀🏽½™№ﬁ",
  "\ud800",
  "plain",
  "c++",
);
const anyText = fc.oneof(fc.string({ unit: awkward, maxLength: 30 }), fc.string({ unit: "binary" }));

test.each([
  ["Crème BRÛLÉE, İstanbul", "creme brulee istanbul"],
  ["Straße STRAẞE Øre Łódź Æon Đà", "strasse strasse ore lodz aeon da"],
  ["ΟΔΟΣ οδός", "οδοσ οδοσ"],
  ["Ёлка МОЙ мои", "елка мой мои"],
  ["ﬁn Ｗｉｄｅ 𝐛𝐨𝐥𝐝 x²", "fin wide bold x2"],
  ["don’t don't donʼt", "don t don t don t"],
  ["a—b\u00a0c\u200bd «e»", "a b c d e"],
  ["hy\u00adphen zero\u200dwidth", "hyphen zerowidth"],
  ["Godwit™ 3½ №5", "godwit 3 1 2 no 5"],
  ["iPhone手机2台。", "iphone 手 机 2 台"],
  ["か が ｶﾞー", "か が ガ ー"],
  ["좋아ㅠㅠ", "좋 아 ㅠ ㅠ"],
  ["กินข้าว", "กิ น ข้ า ว"],
  ["किताब कातिब", "किताब कातिब"],
  ["שָׁלוֹם مُحَمَّد", "שלום محمد"],
  ["go👍🏽now❤️", "go 👍 now ❤"],
])("the words of %j are %j", (text, expected) => {
  expect(words(text).join(" ").normalize()).toBe(expected);
});

test("ASCII is left as it is", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary-ascii" }), (text) => foldText(text) === text),
    { seed: 1 },
  );
});

test("a long text folds like its parts", () => {
  const part = "ガ한и\u0306é😀 ";
  expect(words(part.repeat(3000))).toEqual(Array(3000).fill(words(part)).flat());
});

test("no character's words depend on its case or on how it is composed", () => {
  const differing = [];
  for (let code = 0x80; code < 0x10000; code++) {
    const text = `a${String.fromCharCode(code)}b`;
    // U+0345 is an accent whose capital is a letter.
    const cases = text.normalize("NFD").includes("\u0345") ? [] : [text.toUpperCase(), text.toLowerCase()];
    const forms = [text, text.normalize("NFD"), ...cases];
    if (new Set(forms.map((form) => words(form).join())).size > 1) differing.push(code.toString(16));
  }
  expect(differing).toEqual([]);
});

test("words are exactly the tokens that FTS5 makes of the folded text", () => {
  const db = new Database(":memory:");
  db.exec("create virtual table t using fts5(x, tokenize=ascii); create virtual table v using fts5vocab(t, instance)");
  const property = fc.property(anyText, (text) => {
    db.exec("delete from t");
    db.prepare("insert into t values (?)").run(indexedText(text));
    expect(db.prepare("select term from v order by offset").pluck().all()).toEqual(tokenize(indexedText(text)));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  db.close();
});

test("every word of a text is highlighted at a place that holds it", () => {
  const property = fc.property(anyText, (text) => {
    for (const word of words(text)) {
      const ranges = findMatches([[{ kind: "text", negated: false, words: [word] }]], text);
      expect(ranges.length).toBeGreaterThan(0);
      // A sign is a word only after its letter.
      if (/[‡†]/.test(word)) continue;
      for (const [start, end] of ranges) expect(tokenize(indexedText(text.slice(start, end)))).toContain(word);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
