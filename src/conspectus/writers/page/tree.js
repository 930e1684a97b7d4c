// The concepts as a tree, with the keys of the ARIA tree pattern.
import { lineage } from "./model.js";
import { html, useEffect, useRef, useState } from "./vendor/libraries.js";
import { Icon, tint } from "./widgets.js";
import { counted, furtherTerms, number, percent } from "./words.js";

const OPEN_UP_TO = 24; // concepts; a tree this small starts unfolded

export function TreeView({ model, route, go, selection, select }) {
  const chosen = selection.concept;
  const unfolded = route.open ? route.open === "all" : model.concepts.size <= OPEN_UP_TO;
  const [flipped, setFlipped] = useState(new Map()); // id: whether it is open
  const path = chosen ? lineage(chosen) : [];
  const isOpen = (concept) => flipped.get(concept.id) ?? (unfolded || path.includes(concept));
  const setOpen = (concept, open) => setFlipped(new Map(flipped).set(concept.id, open));
  const below = (parent) =>
    parent.children.flatMap((concept) => [concept, ...(isOpen(concept) ? below(concept) : [])]);
  const rows = below(model.root);
  const largest = Math.max(...model.root.children.map((concept) => concept.size));
  const stop = rows.includes(chosen) ? chosen : rows[0];

  const list = useRef();
  useEffect(() => {
    // What was opened to show the selection stays open when the selection moves on.
    setFlipped((old) => new Map([...old, ...path.map((concept) => [concept.id, true])]));
    list.current.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
  }, [chosen]);

  function onKeyDown(event, concept, index) {
    const focusOn = (row) => list.current.children[row]?.focus();
    const opens = concept.children.length > 0;
    const action = {
      ArrowDown: () => focusOn(index + 1),
      ArrowUp: () => focusOn(index - 1),
      Home: () => focusOn(0),
      End: () => focusOn(rows.length - 1),
      ArrowRight: () => opens && (isOpen(concept) ? focusOn(index + 1) : setOpen(concept, true)),
      ArrowLeft: () =>
        opens && isOpen(concept) ? setOpen(concept, false) : focusOn(rows.indexOf(concept.parent)),
      Enter: () => select(concept),
      " ": () => select(concept),
    }[event.key];
    if (!action || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  }
  function toggle(event, concept) {
    event.stopPropagation();
    setOpen(concept, !isOpen(concept));
  }
  function toggleAll() {
    setFlipped(new Map());
    go({ open: unfolded ? "none" : "all" }, { replace: true });
  }

  return html`
    <div class="view">
      <div class="view-bar">
        <span class="hint">A document can belong to several concepts</span>
        ${model.subtopicCount > 0 && html`
          <button class="quiet small" onClick=${toggleAll}>
            ${unfolded ? "Fold all" : "Unfold all"}
          </button>`}
      </div>
      <ul class="tree" role="tree" aria-label="Concepts" ref=${list}>
        ${rows.map((concept, index) => html`
          <li key=${concept.id} role="treeitem" class="tinted" aria-level=${concept.depth}
            aria-label="${concept.label}, ${counted(concept.size, "document")}"
            aria-selected=${concept === chosen} tabindex=${concept === stop ? 0 : -1}
            aria-expanded=${concept.children.length ? isOpen(concept) : null}
            style=${{ ...tint(concept), "--depth": `${concept.depth - 1}` }}
            onClick=${() => select(concept)} onKeyDown=${(event) => onKeyDown(event, concept, index)}>
            ${concept.children.length
              ? html`<span class="caret" onClick=${(event) => toggle(event, concept)}>
                  <${Icon} name=${isOpen(concept) ? "down" : "right"} />
                </span>`
              : html`<span />`}
            <span class="name" dir="auto">
              <span class="label">${concept.label}</span>
              <span class="terms">${furtherTerms(concept).slice(0, 6).join(", ")}</span>
            </span>
            <span class="bar"><i style=${{ width: `${(100 * concept.size) / largest}%` }} /></span>
            <span class="count">${number(concept.size)}</span>
            <span class="share">${percent(concept.size, model.count)}</span>
          </li>`)}
      </ul>
    </div>`;
}
