// What is selected: its description, what can be done with it, and its documents.
import { DocumentList } from "./documents.js";
import { useLoaded } from "./hooks.js";
import { among, ancestry, lineage, membersOf } from "./model.js";
import { html, useLayoutEffect, useMemo, useRef } from "./vendor/libraries.js";
import { Chip, Empty, Failure, Icon, tint } from "./widgets.js";
import { counted, furtherTerms, percent } from "./words.js";

const TYPING_PAUSE = 250; // milliseconds
const MOST_CHIPS = 12;

export function Panel({ model, source, route, go, selection, select, selectNode, column, ...added }) {
  const { actions, onSimilar } = added;
  const { concept, node, field, value } = selection;
  const sought = route.find;
  const found = useLoaded(() => (sought ? source.find(sought) : null), [source, sought]);
  const slice = column.value?.values.find(({ label }) => label === value)?.members;
  const members = concept?.members ?? (node ? membersOf(node) : model.everything);
  const positions = useMemo(
    () => [slice, found.value].reduce((kept, only) => (only ? among(only, model.count)(kept) : kept), members),
    [members, slice, found.value],
  );
  const listKey = useMemo(() => Symbol(), [positions]);
  const conceptFor = (position) =>
    concept ?? (node && model.conceptsOf(position).find((other) => node.reach.has(other)));

  const panel = useRef();
  useLayoutEffect(() => void panel.current.scrollTo(0, 0), [concept?.id, node?.id, value]);
  const typing = useRef();
  const box = useRef();
  useLayoutEffect(() => {
    if (box.current.value.trim() !== (sought ?? "")) box.current.value = sought ?? "";
  }, [sought]);
  function onInput({ target }) {
    clearTimeout(typing.current);
    const find = () => go({ find: target.value.trim() }, { replace: true });
    typing.current = setTimeout(find, TYPING_PAUSE);
  }

  return html`
    <aside class="panel" id="documents" aria-label="Selection" ref=${panel}>
      <header class="tinted ${concept ? "coloured" : ""}" style=${tint(concept)}>
        ${(concept || node) && html`
          <button class="quiet square clear" aria-label="Clear the selection" onClick=${() => select(null)}>
            <${Icon} name="close" />
          </button>`}
        ${concept
          ? html`<${AboutConcept} ...${{ model, concept, select, selectNode }} />`
          : node
            ? html`<${AboutNode} ...${{ node, select, selectNode }} />`
            : html`<h2>${model.ranked ? "Best matches first" : "All documents"}</h2>
                <p class="lead">Select a concept to see what is in it, and why.</p>`}
        ${concept && actions?.(concept)}
      </header>
      <div class="list-bar">
        <span class="tally" role="status">
          <b>${counted(positions.length, "document")}</b>
          ${positions.length < model.count && ` · ${percent(positions.length, model.count)}`}
        </span>
        ${slice && html`
          <button class="chip filter" title="Remove this filter" onClick=${() => go({ value: null })}>
            <span>${field}: ${value}</span><${Icon} name="close" />
          </button>`}
        <label class="field small">
          <${Icon} name="search" />
          <input type="search" placeholder="Filter" aria-label="Filter the documents by text"
            maxlength="200" ref=${box} onInput=${onInput} />
        </label>
      </div>
      ${found.error
        ? html`<${Failure} error=${found.error} />`
        : positions.length
          ? html`<${DocumentList} key=${listKey} selected=${concept}
              ...${{ positions, model, source, sought, select, conceptFor, onSimilar }} />`
          : html`<${Empty} title="No documents">
              ${sought && html`<p>None of these has “${sought}” in its title or text.</p>`}
            <//>`}
    </aside>`;
}

const Trail = ({ steps, onSelect }) =>
  steps.map((step, index) => html`
    ${index > 0 && html`<${Icon} name="right" />`}
    <button class="textual" title=${step.definition} onClick=${() => onSelect(step)}>${step.label}</button>`);

const Fact = ({ name, children }) => html`<dt>${name}</dt><dd dir="auto">${children}</dd>`;

function AboutConcept({ model, concept, select, selectNode }) {
  const node = model.nodes.get(concept.node);
  const terms = furtherTerms(concept);
  return html`
    <p class="kicker">
      ${concept.depth > 1
        ? html`Subtopic of <${Trail} steps=${lineage(concept.parent)} onSelect=${select} />`
        : concept.isOther ? "Not a concept" : "Concept"}
    </p>
    <h2 dir="auto">${concept.label}</h2>
    ${concept.isOther && html`<p class="lead">These documents fit none of the concepts.</p>`}
    <dl>
      ${terms.length > 0 && html`<${Fact} name="Terms">${terms.join(", ")}<//>`}
      ${concept.synonyms.length > 0 && html`<${Fact} name="Also">${concept.synonyms.join(", ")}<//>`}
      ${node && html`
        <${Fact} name="Ontology">
          <${Trail} steps=${ancestry(node).slice(-3)} onSelect=${selectNode} />
          ${node.definition && html`<span class="definition">${node.definition}</span>`}
        <//>`}
    </dl>`;
}

function AboutNode({ node, select, selectNode }) {
  const concepts = [...node.reach];
  return html`
    <p class="kicker">From ${node.source === "wordnet" ? "WordNet" : node.source}</p>
    <h2 dir="auto">${node.label}</h2>
    ${node.definition && html`<p class="lead definition">${node.definition}</p>`}
    <dl>
      ${node.synonyms.length > 0 && html`<${Fact} name="Also">${node.synonyms.join(", ")}<//>`}
      ${node.parents.map((parent) => html`
        <${Fact} name=${node.relation === "is-a" ? "Is a" : "Broader"}>
          <${Trail} steps=${ancestry(parent).slice(-3)} onSelect=${selectNode} />
        <//>`)}
      <${Fact} name="Concepts">
        <span class="chips">
          ${concepts.slice(0, Math.max(MOST_CHIPS, node.concepts.length)).map((concept) => html`
            <${Chip} concept=${concept} onSelect=${select} />`)}
          ${concepts.length > Math.max(MOST_CHIPS, node.concepts.length) && "…"}
        </span>
      <//>
    </dl>`;
}
