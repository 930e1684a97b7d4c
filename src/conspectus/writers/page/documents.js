// The selected documents, a page at a time, each with its matches marked and its reason.
import { useLoaded } from "./hooks.js";
import { bestPassage, literally, splitAt } from "./marks.js";
import { holds } from "./model.js";
import { html, useMemo, useState } from "./vendor/libraries.js";
import { Chip, Failure, Icon } from "./widgets.js";
import { counted, number } from "./words.js";

const PAGE = 20;
const MOST_CHIPS = 3;

/** `conceptFor(position)` is the concept whose reason to show for a document, if any. */
export function DocumentList({ positions, source, ...props }) {
  const listed = useMemo(() => source.listable?.(positions) ?? positions, [positions]);
  const [pages, setPages] = useState(1);
  const remaining = listed.length - pages * PAGE;
  const absent = positions.length - listed.length;
  return html`
    <ol class="documents" aria-label="Documents">
      ${Array.from({ length: pages }, (_, page) => html`
        <${Page} listed=${listed} start=${page * PAGE} source=${source} ...${props} />`)}
    </ol>
    ${remaining > 0 && html`
      <button class="plain more" onClick=${() => setPages(pages + 1)}>
        Show ${Math.min(PAGE, remaining)} more of ${number(remaining)}
      </button>`}
    ${remaining <= 0 && absent > 0 && html`
      <p class="hint closing">This report leaves out ${counted(absent, "more document")}.</p>`}`;
}

function Page({ listed, start, source, conceptFor, ...props }) {
  const positions = listed.slice(start, start + PAGE);
  const { value: cards, error } = useLoaded(
    () => source.cards(positions.map((at) => ({ position: at, concept: conceptFor(at)?.id }))),
    [listed, start],
  );
  if (error) return html`<li><${Failure} error=${error} /></li>`;
  if (!cards) return positions.slice(0, 5).map(() => html`<li class="waiting" aria-hidden="true" />`);
  return cards.map((card) => html`
    <${Card} key=${card.position} card=${card} concept=${conceptFor(card.position)} ...${props} />`);
}

function Card({ card, concept, model, sought, select, selected, onSimilar }) {
  const [whole, setWhole] = useState(false);
  const { terms = [], synonyms = [], search = [] } = card.reason ?? {};
  const pattern = useMemo(
    () => literally([...terms, ...synonyms, ...(card.marks ?? []), sought ?? ""]),
    [card, sought],
  );
  const marked = (text) =>
    splitAt(text, pattern).map((piece, index) => (index % 2 ? html`<mark>${piece}</mark>` : piece));
  const passage = useMemo(() => bestPassage(card.text, pattern), [pattern]);
  const link = webAddress(card.url);
  // A subtopic stands for its parent, whose colour it has.
  const own = model.conceptsOf(card.position);
  const others = own.filter((one) => !holds(one, selected) && !own.some(({ parent }) => parent === one));

  return html`
    <li>
      ${card.title && html`<h3 dir="auto">${marked(card.title)}</h3>`}
      ${card.text && html`
        <p class="text ${card.title ? "" : "alone"} ${whole ? "whole" : ""}" dir="auto">
          ${marked(whole ? card.text : passage)}${" "}
          ${passage !== card.text && html`
            <button class="textual" aria-expanded=${whole} onClick=${() => setWhole(!whole)}>
              ${whole ? "Less" : "Read on"}
            </button>`}
        </p>`}
      ${!card.title && !card.text && html`<p class="text">This document has no text.</p>`}
      <div class="facts">
        <${Reason} ...${{ concept, selected, terms, synonyms, search }} partial=${card.partial} />
        ${others.slice(0, MOST_CHIPS).map((other) => html`<${Chip} concept=${other} onSelect=${select} />`)}
        <span class="origin">
          ${card.id && html`<span class="id" title=${card.id}>${card.id}</span>`}
          ${onSimilar && html`<button class="textual" onClick=${() => onSimilar(card.id)}>Similar</button>`}
          ${link && html`
            <a href=${link.href} target="_blank" rel="noopener noreferrer">
              ${link.hostname.replace(/^www\./, "")}<${Icon} name="link" />
            </a>`}
        </span>
      </div>
    </li>`;
}

function Reason({ concept, selected, terms, synonyms, search, partial }) {
  const parts = [...search];
  if (terms.length) parts.push(`uses ${terms.slice(0, 6).join(", ")}`);
  if (synonyms.length) parts.push(`by thesaurus, ${synonyms.slice(0, 4).join(", ")}`);
  if (concept && !parts.length) {
    const absent = partial ? "the part in this report has none" : "it has none";
    parts.push(concept.isOther ? "fits no concept" : `resembles the others; ${absent} of the terms`);
  }
  const lead = concept && concept !== selected ? `Why in ${concept.label}` : "Why";
  return parts.length > 0 && html`<p class="reason"><b>${lead}:</b> ${parts.join("; ")}</p>`;
}

/** Only web addresses become links: `javascript:` and its like stay out of the page. */
function webAddress(text) {
  const url = text && URL.parse(text);
  return url && ["http:", "https:"].includes(url.protocol) ? url : null;
}
