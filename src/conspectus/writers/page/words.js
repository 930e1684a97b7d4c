// Numbers and names as the page writes them.

const numbers = new Intl.NumberFormat("en");

export const number = (value) => numbers.format(value);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function percent(part, whole) {
  const share = whole ? (100 * part) / whole : 0;
  return share > 0 && share < 1 ? "<1%" : `${Math.round(share)}%`;
}

export const languageName = (code) => new Intl.DisplayNames("en", { type: "language" }).of(code);

/** A concept's terms, without those that only repeat its label. */
export function furtherTerms({ label, terms }) {
  const said = ` ${label.toLowerCase()} `;
  return terms.filter((term) => !said.includes(` ${term.toLowerCase()} `));
}
