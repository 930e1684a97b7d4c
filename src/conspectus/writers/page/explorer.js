// An overview's views beside its documents. The app, the report and the notebook all show this.
//
// `source` supplies what is too large to hold in the model:
//   cards([{ position, concept }]), column(field), find(text), and optionally listable(positions).
// The app adds `controls` for the whole overview, `actions(concept)` for one concept, and
// `onSimilar(id)` for one document.
import { BreakdownView } from "./breakdown.js";
import { useLoaded } from "./hooks.js";
import { MapView } from "./map.js";
import { OntologyView } from "./ontology.js";
import { Panel } from "./panel.js";
import { TreeView } from "./tree.js";
import { html, useEffect } from "./vendor/libraries.js";
import { Empty, Icon } from "./widgets.js";
import { counted, languageName } from "./words.js";

const VIEWS = [
  { name: "map", label: "Map", View: MapView },
  { name: "tree", label: "Tree", View: TreeView },
  { name: "ontology", label: "Ontology", View: OntologyView },
  { name: "fields", label: "By field", View: BreakdownView },
];

export function Explorer({ model, source, route, go, controls, actions, onSimilar, busy }) {
  const view = VIEWS.find(({ name }) => name === route.view) ?? VIEWS[0];
  const field = model.fields.includes(route.field) ? route.field : model.fields[0];
  const concept = model.concepts.get(route.concept);
  const selection = { concept, node: model.nodes.get(route.node), field, value: route.value };
  const wanted = field !== undefined && (view.name === "fields" || Boolean(route.value));
  const column = useLoaded(() => (wanted ? source.column(field) : null), [source, field, wanted]);
  useEffect(() => void (document.title = `${model.name} · Conspectus`), [model]);

  function select(chosen, changes) {
    // The map shows two levels, and should show this concept when the user returns to it.
    const shown = [chosen, chosen?.parent, chosen?.parent.parent].map((step) => step?.id);
    const zoom = !chosen || shown.includes(route.zoom ?? null) ? route.zoom : chosen.parent.id;
    go({ concept: chosen?.id, node: null, value: null, zoom, ...changes });
  }
  const selectNode = (node) => go({ concept: null, node: node.id, value: null });
  function onKeyDown({ key, target }) {
    if (key === "Escape" && !target.closest("input, select, dialog")) select(null);
  }

  const props = { model, source, route, go, selection, select, selectNode, column };
  const chosen = concept ?? selection.node;
  return html`
    <main class="explorer" aria-busy=${Boolean(busy)} onKeyDown=${onKeyDown}>
      <section class="stage">
        <header>
          <div class="heading">
            <h1 dir="auto" title=${model.name}>${model.name}</h1>
            <p>${summary(model)}</p>
          </div>
          ${controls}
        </header>
        <${Tabs} view=${view} go=${go} />
        <div class="view-frame" role="tabpanel" aria-label=${view.label}>
          ${model.topCount ? html`<${view.View} ...${props} />` : html`<${NoConcepts} model=${model} />`}
        </div>
        ${chosen && html`
          <button class="jump" onClick=${() => document.getElementById("documents").scrollIntoView()}>
            <span>${chosen.label}</span> See documents <${Icon} name="down" />
          </button>`}
      </section>
      <${Panel} ...${props} actions=${actions} onSimilar=${onSimilar} />
    </main>`;
}

function summary({ name, count, topCount, subtopicCount, language }) {
  const subtopics = subtopicCount > 0 && counted(subtopicCount, "subtopic");
  const documents = counted(count, "document");
  const facts = [!name.includes(documents) && documents, counted(topCount, "concept"), subtopics];
  return [...facts, count > 0 && languageName(language)].filter(Boolean).join(" · ");
}

function Tabs({ view, go }) {
  function onKeyDown({ key, currentTarget, altKey, metaKey }) {
    const step = { ArrowLeft: VIEWS.length - 1, ArrowRight: 1 }[key];
    if (!step || altKey || metaKey) return;
    const index = (VIEWS.indexOf(view) + step) % VIEWS.length;
    go({ view: VIEWS[index].name });
    currentTarget.children[index].focus();
  }
  return html`
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown=${onKeyDown}>
      ${VIEWS.map(({ name, label }) => html`
        <button role="tab" aria-selected=${name === view.name} tabindex=${name === view.name ? 0 : -1}
          onClick=${() => go({ view: name })}>
          <${Icon} name=${name} />${label}
        </button>`)}
    </div>`;
}

const NoConcepts = ({ model }) =>
  model.count
    ? html`<${Empty} title="No concepts stand out">
        <p>A concept needs at least two documents with something in common. Try more documents.</p>
      <//>`
    : html`<${Empty} title=${model.query ? "Nothing found" : "No documents"}>
        <p>${model.query ? "Try other or fewer words." : "There is nothing here to group."}</p>
      <//>`;
