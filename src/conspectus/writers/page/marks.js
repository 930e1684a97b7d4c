// Finding terms in a text, and choosing the passage that shows most of them.

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
// Of the scripts that put spaces between words. \p{L} takes far longer to compile, for each card.
const LETTER = String.raw`[0-9a-zÀ-ÖØ-öø-\u0588\u05d0-\u05ea\u0620-\u0669\u066e-\u06d3\u0900-\u0963\u0966-\u0dff\u1e00-\u1fff]`;
const PASSAGE = 230; // characters
const LEAD_IN = 50;

/** A pattern for any of these phrases. Each is a list of words, and each word a list of spellings. */
export function patternOf(phrases) {
  const { spaced = [], unspaced = [] } = Object.groupBy(
    phrases
      .filter((words) => words.length && words.every((spellings) => spellings.length))
      .toSorted((a, b) => b.length - a.length)
      .map((words) => words.map(anyOf).join(String.raw`[\s._\-]*`)),
    (source) => (UNSPACED.test(source) ? "unspaced" : "spaced"),
  );
  const wholeWords = `(?<!${LETTER})(?:${spaced.join("|") || "(?!)"})(?!${LETTER})`;
  return new RegExp([...unspaced, wholeWords].join("|"), "giu");
}

function anyOf(spellings) {
  const longestFirst = spellings.toSorted((a, b) => b.length - a.length);
  return `(?:${longestFirst.map(RegExp.escape).join("|")})`;
}

/** A pattern for these phrases, spelled just so. */
export const literally = (phrases) =>
  patternOf(phrases.map((phrase) => (phrase.match(/\S+/g) ?? []).map((word) => [word])));

/** The distinct matches, as the text first spells them. */
export function matchesIn(text, pattern) {
  const spellings = Map.groupBy(text.match(pattern) ?? [], (match) => match.toLowerCase());
  return [...spellings.values()].map(([first]) => first);
}

/** The text in pieces. Those at odd places are matches, or several with only a space between. */
export function splitAt(text, pattern) {
  const pieces = [];
  let end = 0;
  for (const { 0: match, index } of text.matchAll(pattern)) {
    const between = text.slice(end, index);
    if (end && between === " ") pieces.push(`${pieces.pop()} ${match}`);
    else pieces.push(between, match);
    end = index + match.length;
  }
  return [...pieces, text.slice(end)];
}

export function bestPassage(text, pattern) {
  if (text.length <= PASSAGE + LEAD_IN) return text;
  const found = [...text.matchAll(pattern).take(60)];
  const distinctFrom = (start) => {
    const inside = found.filter(({ index }) => index >= start && index < start + PASSAGE - 20);
    return new Set(inside.map(([match]) => match.toLowerCase())).size;
  };
  let start = 0;
  // The opening says most about a document, so another passage must be clearly better.
  let most = distinctFrom(0) * 2;
  for (const { index } of found) {
    const from = Math.max(0, index - LEAD_IN);
    if (distinctFrom(from) > most) [start, most] = [from, distinctFrom(from)];
  }
  let passage = text.slice(start, start + PASSAGE);
  if (start > 0) passage = `… ${passage.replace(/^\S{0,20}\s/, "")}`;
  if (start + PASSAGE < text.length) passage = `${passage.replace(/\s\S{0,20}$/, "")} …`;
  return passage.toWellFormed();
}
