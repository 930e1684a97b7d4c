// The concepts as a zoomable treemap.
import { useSize } from "./hooks.js";
import { moveFocus } from "./keys.js";
import { lineage } from "./model.js";
import { layOut, legibleHeight } from "./tiles.js";
import { html, useLayoutEffect, useMemo, useRef } from "./vendor/libraries.js";
import { Icon, tint } from "./widgets.js";
import { counted, furtherTerms, number } from "./words.js";

export function MapView({ model, route, go, selection, select }) {
  const zoomed = model.concepts.get(route.zoom);
  const focus = zoomed?.children.length ? zoomed : model.root;
  const [frame, { width, height: available }] = useSize();
  const height = width && Math.floor(Math.max(available, legibleHeight(focus, width)));
  const tiles = useMemo(
    () => (width ? layOut(focus, model.count, width, height) : []),
    [focus, width, height],
  );
  const chosen = selection.concept;
  const stop = tiles.find((tile) => tile.concept === chosen) ?? tiles[0];

  // Zooming removes the tile that has the keyboard's focus.
  const refocus = useRef(false);
  useLayoutEffect(() => {
    if (refocus.current) frame.current.querySelector('[tabindex="0"]')?.focus({ preventScroll: true });
    refocus.current = false;
  }, [focus]);

  function zoom(to, selected = to) {
    refocus.current = frame.current.parentNode.contains(document.activeElement);
    select(selected.id ? selected : null, { zoom: to.id });
  }
  function press({ kind, concept }) {
    if (kind === "more" || (concept === chosen && concept.children.length)) zoom(concept);
    else select(concept, { zoom: focus.id });
  }
  function onKeyDown(event) {
    if (event.key === "Escape" && focus.parent) {
      event.stopPropagation();
      zoom(focus.parent, focus);
    } else moveFocus(event);
  }

  return html`
    <div class="view">
      <div class="view-bar">
        <nav class="crumbs" aria-label="Zoom">
          ${[model.root, ...lineage(focus)].map((step, index) => html`
            ${index > 0 && html`<${Icon} name="right" />`}
            <button aria-current=${step === focus} onClick=${() => zoom(step)}>${step.label}</button>`)}
        </nav>
        ${chosen?.children.length > 0 && chosen !== focus
          ? html`<button class="quiet small" onClick=${() => zoom(chosen)}>
              <${Icon} name="zoom" /> Zoom in
            </button>`
          : html`<span class="hint">Area shows the number of documents</span>`}
      </div>
      <div class="map-frame" ref=${frame} onKeyDown=${onKeyDown}>
        <div class="map" role="group" aria-label="Concepts" style=${{ height: `${height}px` }}>
          ${tiles.map((tile) => html`
            <${Tile} key=${tile.concept.id + (tile.kind === "more" ? "+" : "")} tile=${tile}
              isChosen=${tile.kind !== "more" && tile.concept === chosen} isStop=${tile === stop}
              onPress=${press} />`)}
        </div>
      </div>
    </div>`;
}

function Tile({ tile, isChosen, isStop, onPress }) {
  const { kind, concept, label, x, y, width, height } = tile;
  const name = tile.text
    ? `${tile.text} in ${concept.label}`
    : `${concept.label}, ${counted(concept.size, "document")}`;
  const box = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
  const inner = kind === "group" ? { height: `${tile.head}px` } : { padding: `${tile.padding}px` };
  // A concept too small to show its subtopics as tiles names them instead.
  const details = concept.children.length
    ? concept.children.map((child) => child.label)
    : furtherTerms(concept);
  return html`
    <div class="tile tinted ${kind} ${concept.isOther ? "other" : ""} ${isChosen ? "chosen" : ""}"
      style=${{ ...tint(concept), ...box }}
      onClick=${() => onPress(tile)}>
      <button data-stop tabindex=${isStop ? 0 : -1} aria-pressed=${isChosen} aria-label=${name}
        title=${name} style=${inner}>
        ${label && html`
          <span class="label clamped ${label.whole ? "" : "cut"}" dir="auto"
            style=${{ fontSize: `${label.size}px`, "--lines": `${label.lines + label.whole}` }}>
            ${tile.text ?? concept.label}
          </span>`}
        ${kind !== "more" && (kind === "group" || tile.showsCount) &&
          html`<span class="count">${number(concept.size)}</span>`}
        ${kind !== "more" && tile.termLines > 0 && html`
          <span class="terms clamped" dir="auto" style=${{ "--lines": `${tile.termLines}` }}>
            ${details.slice(0, 8).join(", ")}
          </span>`}
      </button>
    </div>`;
}
