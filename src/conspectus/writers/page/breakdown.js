// The concepts by year or another field: a row of bars for each concept.
import { moveFocus } from "./keys.js";
import { among, holds } from "./model.js";
import { html, useLayoutEffect, useMemo, useRef } from "./vendor/libraries.js";
import { Empty, Failure, Segments, tint } from "./widgets.js";
import { counted, number, percent } from "./words.js";

const MEASURES = { count: "Documents", share: "Share" };

export function BreakdownView({ model, route, go, selection, select, column }) {
  if (!model.fields.length) {
    return html`
      <${Empty} title="No field to compare by">
        <p>When documents have a year, a date or a category, this shows each concept across it.</p>
      <//>`;
  }
  const measure = route.measure === "share" ? "share" : "count";
  return html`
    <div class="view">
      <div class="view-bar">
        <label class="inline">
          Concepts by
          <select onChange=${(event) => go({ field: event.target.value, value: null })}>
            ${model.fields.map((name) => html`
              <option value=${name} selected=${name === selection.field}>${name}</option>`)}
          </select>
        </label>
        <${Segments} label="Measure" choices=${MEASURES} value=${measure}
          onChange=${(choice) => go({ measure: choice }, { replace: true })} />
      </div>
      ${column.error && html`<${Failure} error=${column.error} />`}
      ${column.value && html`
        <${Table} ...${{ model, measure, selection, select }} column=${column.value} />`}
    </div>`;
}

function Table({ model, column, measure, selection, select }) {
  // The subtopics of the selected concept unfold beneath it.
  const below = (parent) =>
    parent.children.flatMap((c) => [c, ...(holds(c, selection.concept) ? below(c) : [])]);
  const concepts = below(model.root);
  const counts = useMemo(() => {
    const filters = column.values.map(({ members }) => among(members, model.count));
    const rows = new Map();
    return (concept) => {
      if (!rows.has(concept)) rows.set(concept, filters.map((keep) => keep(concept.members).length));
      return rows.get(concept);
    };
  }, [model, column]);
  const totals = column.values.map(({ members }) => members.length);
  const amounts = (c) => counts(c).map((n, i) => (measure === "share" ? n / (totals[i] || 1) : n));
  // Bars share a scale with those of their siblings.
  const families = Map.groupBy(concepts, (concept) => concept.parent);
  const scales = new Map();
  for (const [parent, siblings] of families) {
    scales.set(parent, siblings.flatMap(amounts).reduce((a, b) => Math.max(a, b), 0) || 1);
  }

  // Where the years do not all fit, the latest matter most.
  const frame = useRef();
  useLayoutEffect(() => {
    frame.current.scrollLeft = column.ordered ? frame.current.scrollWidth : 0;
  }, [column]);

  const cell = (concept, amount, index) => {
    const [count, { label }] = [counts(concept)[index], column.values[index]];
    const share = percent(count, totals[index]);
    const name = `${concept.label}, ${label}: ${counted(count, "document")} (${share})`;
    return html`
      <td>
        <button data-stop tabindex="-1" aria-label=${name} title=${name}
          aria-pressed=${concept === selection.concept && label === selection.value}
          style=${{ "--amount": `${amount / scales.get(concept.parent)}` }}
          onClick=${() => select(concept, { value: label })}>
          ${count > 0 && html`<span>${measure === "share" ? share : number(count)}</span><i />`}
        </button>
      </td>`;
  };
  return html`
    <div class="table-frame" ref=${frame} onKeyDown=${moveFocus}>
      <table class="breakdown ${column.ordered ? "ordered" : "nominal"}">
        <thead>
          <tr>
            <td />
            ${column.values.map(({ label }, index) => html`
              <th scope="col">
                <button data-stop tabindex="-1" title=${label}
                  aria-pressed=${!selection.concept && label === selection.value}
                  onClick=${() => select(null, { value: label })}>
                  <span class="clamped">${label}</span>
                  <small>${number(totals[index])}</small>
                </button>
              </th>`)}
          </tr>
        </thead>
        <tbody>
          ${concepts.map((concept) => html`
            <tr key=${concept.id} class="tinted ${concept.depth > 1 ? "sub" : ""}"
              style=${{ ...tint(concept), "--depth": `${concept.depth - 1}` }}>
              <th scope="row">
                <button data-stop tabindex=${concept === (selection.concept ?? concepts[0]) ? 0 : -1}
                  aria-pressed=${concept === selection.concept && !selection.value}
                  onClick=${() => select(concept)}>
                  <span class="clamped" dir="auto">${concept.label}</span>
                </button>
              </th>
              ${amounts(concept).map((amount, index) => cell(concept, amount, index))}
            </tr>`)}
        </tbody>
      </table>
      ${column.partial && html`<p class="hint">Only the commonest values are shown.</p>`}
    </div>`;
}
