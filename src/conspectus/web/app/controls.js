// What can be done with a whole overview: coarser or finer, another method, and export.
import { html, useRef } from "../page/vendor/libraries.js";
import { Icon } from "../page/widgets.js";
import { COLLECTION, download, overviewPath, post } from "./api.js";

const METHODS = { auto: "Auto method", lingo: "Lingo", kmeans: "K-means", stc: "Suffix tree" };
const FORMATS = {
  html: ["Report", "this page as one file"],
  xlsx: ["Excel workbook", "documents and concepts"],
  csv: ["CSV", "a row for each document"],
  tsv: ["TSV", "the same, with tabs"],
  json: ["JSON", "for programs"],
  markdown: ["Markdown", "an outline"],
  tree: ["Text", "the tree"],
  skos: ["SKOS", "a thesaurus"],
  owl: ["OWL", "the ontology"],
  dot: ["Graphviz", "a diagram"],
};

export function Controls({ site, model, route, work, onEdited }) {
  const detail = model.options.detail ?? 0;
  const [coarsest, finest] = site.details;
  const { view, field, query, source, mode } = route;
  const path = overviewPath(model.id);
  const recluster = (options) =>
    work.start("Finding concepts", `${path}/recluster`, options, { view, field, query, source, mode });
  // A change of detail drops the count, which the collection would otherwise keep.
  const keep = () =>
    work.start("Refitting the collection", "refit", { count: null, ...model.options }, { view, field });

  return html`
    <div class="controls">
      ${model.trial && html`
        <button class="primary" title="Make these the collection’s concepts" onClick=${keep}>Keep these</button>`}
      ${model.origin === COLLECTION && html`
        <button class="plain" title="Try concepts found afresh, as after adding documents on new subjects"
          onClick=${() => recluster({})}>Refit</button>`}
      ${model.hidden.length > 0 && html`<${Hidden} concepts=${model.hidden} ...${{ work, onEdited }} />`}
      <div class="joined" role="group" aria-label="Detail">
        <button class="plain" disabled=${detail <= coarsest} onClick=${() => recluster({ detail: detail - 1 })}>
          <${Icon} name="minus" /> Coarser
        </button>
        <button class="plain" disabled=${detail >= finest} onClick=${() => recluster({ detail: detail + 1 })}>
          <${Icon} name="plus" /> Finer
        </button>
      </div>
      <select aria-label="Method" title="Method" value=${work.status ? undefined : model.method}
        onChange=${({ target }) => recluster({ method: target.value })}>
        ${site.methods.map((method) => html`<option value=${method}>${METHODS[method] ?? method}</option>`)}
      </select>
      <${Export} ...${{ site, model, route, work }} />
    </div>`;
}

function Hidden({ concepts, work, onEdited }) {
  const menu = useRef();
  function unhide({ id }) {
    menu.current.hidePopover();
    work.perform("Showing it again", () => post(`concepts/${encodeURIComponent(id)}/unhide`).then(onEdited));
  }
  return html`
    <button class="quiet" popovertarget="hidden">${concepts.length} hidden</button>
    <div id="hidden" class="menu" popover="auto" ref=${menu}>
      ${concepts.map((concept) => html`
        <button onClick=${() => unhide(concept)}>${concept.label} <span class="hint">show again</span></button>`)}
    </div>`;
}

function Export({ site, model, route, work }) {
  const menu = useRef();
  // A field goes into a file only if the user has chosen to see it.
  const shown = route.field ?? (route.view === "fields" ? model.fields[0] : undefined);
  function save({ name: format, extension, counts }) {
    menu.current.hidePopover();
    const query = new URLSearchParams({ format, ...(counts && shown && { by: shown }) });
    const stem = model.name.replace(/\.\w{1,5}$/, "").match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "overview";
    const path = `${overviewPath(model.id)}?${query}`;
    work.perform("Writing the file", (signal) => download(path, `${stem}-concepts${extension}`, signal));
  }
  const order = Object.keys(FORMATS);
  const formats = site.formats.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  return html`
    <button class="plain" popovertarget="formats"><${Icon} name="download" /> Export</button>
    <div id="formats" class="menu" popover="auto" ref=${menu}>
      ${formats.map((format) => {
        const [label, hint] = FORMATS[format.name] ?? [format.name, ""];
        return html`<button onClick=${() => save(format)}>${label} <span class="hint">${hint}</span></button>`;
      })}
    </div>`;
}
