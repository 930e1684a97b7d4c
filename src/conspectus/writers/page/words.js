// Numbers and names as the page writes them.

const numbers = new Intl.NumberFormat("en");

export const number = (value) => numbers.format(value);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function percent(part, whole) {
  const share = whole ? (100 * part) / whole : 0;
  return share > 0 && share < 1 ? "<1%" : `${Math.round(share)}%`;
}

export const languageName = (code) => new Intl.DisplayNames("en", { type: "language" }).of(code);

/** A concept's terms, without those that only repeat its label or an earlier term. */
export function furtherTerms({ label, terms }) {
  const singular = (text) => ` ${text.toLowerCase()} `.replaceAll("s ", " ");
  const said = [singular(label)];
  return terms.filter((term) => !said.some((text) => text.includes(singular(term))) && said.push(singular(term)));
}
