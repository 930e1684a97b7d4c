// The explorer's source in a report, where everything is in the file.
import { matchesIn, patternOf } from "./marks.js";
import { among } from "./model.js";

/** The report's data, which is gzipped JSON in base 64. */
export function unpack(text) {
  const packed = new Blob([Uint8Array.fromBase64(text)]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();
}

export function embeddedSource({ cards, columns, spellings }, count) {
  const { positions, ids, titles, texts, urls, partial } = cards;
  const rows = new Map(positions.map((position, row) => [position, row]));
  const patterns = new Map();
  let lowered;

  function reasonFor(concept, text) {
    if (!spellings[concept]) return null;
    if (!patterns.has(concept)) patterns.set(concept, spellings[concept].map(patternOf));
    const [terms, synonyms] = patterns.get(concept).map((pattern) => matchesIn(text, pattern));
    return { terms, synonyms: synonyms.filter((synonym) => !terms.includes(synonym)) };
  }
  function card({ position, concept }) {
    const row = rows.get(position);
    const [title, text] = [titles[row], texts[row]];
    const reason = reasonFor(concept, `${title}\n.\n${text}`);
    return { position, id: ids[row], title, text, url: urls[row], partial: partial[row], reason };
  }
  function find(text) {
    lowered ??= titles.map((title, row) => `${title}\n${texts[row]}`.toLowerCase());
    const sought = text.toLowerCase();
    return positions.filter((_, row) => lowered[row].includes(sought));
  }
  return {
    cards: (wanted) => wanted.map(card),
    column: (field) => columns.find(({ name }) => name === field),
    find,
    listable: among(positions, count),
  };
}
