// The concepts as a zoomable treemap.
import { useLoaded, useSize } from "./hooks.js";
import { moveFocus } from "./keys.js";
import { lineage } from "./model.js";
import { MOST_SAMPLES, layOut, legibleHeight } from "./tiles.js";
import { html, useLayoutEffect, useMemo, useRef } from "./vendor/libraries.js";
import { Icon, tint } from "./widgets.js";
import { counted, number } from "./words.js";

const MOST_CARDS = 100; // that the server gives at once

export function MapView({ model, source, route, selection, select }) {
  const zoomed = model.concepts.get(route.zoom);
  const focus = zoomed?.children.length ? zoomed : model.root;
  const [frame, { width, height: available }] = useSize();
  const height = width && Math.floor(Math.max(available, legibleHeight(focus, width)));
  const tiles = useMemo(
    () => (width ? layOut(focus, model.count, width, height) : []),
    [focus, width, height],
  );
  const roomy = tiles.filter((tile) => tile.samples).map((tile) => tile.concept);
  const samples = useLoaded(() => samplesOf(roomy, source), [model, roomy.map(({ id }) => id).join()]);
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
              samples=${samples.value?.get(tile.concept)?.slice(0, tile.samples ?? 0)} onPress=${press} />`)}
        </div>
      </div>
    </div>`;
}

/** For each concept, the titles of its best documents. */
async function samplesOf(concepts, source) {
  const each = Math.min(MOST_SAMPLES, Math.floor(MOST_CARDS / concepts.length));
  const best = concepts.map(({ members }) => members.slice(0, each));
  const positions = source.listable?.(best.flat()) ?? best.flat();
  const cards = positions.length ? await source.cards(positions.map((position) => ({ position }))) : [];
  const titles = new Map(cards.map((card) => [card.position, card.title || card.text.slice(0, 200)]));
  const distinct = (members) => [...new Set(members.map((at) => titles.get(at)).filter(Boolean))];
  return new Map(concepts.map((concept, index) => [concept, distinct(best[index])]));
}

function Tile({ tile, samples, isChosen, isStop, onPress }) {
  const { kind, concept, label, x, y, width, height } = tile;
  const name = tile.text
    ? `${tile.text} in ${concept.label}`
    : `${concept.label}, ${counted(concept.size, "document")}`;
  const box = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
  const inner = kind === "group" ? { height: `${tile.head}px` } : { padding: tile.padding };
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
        ${(kind === "group" || tile.showsCount) && html`<span class="count">${number(concept.size)}</span>`}
        ${tile.terms && html`<span class="terms" dir="auto">${tile.terms}</span>`}
        ${samples?.length > 0 && html`
          <span class="samples">${samples.map((title) => html`<span dir="auto">${title}</span>`)}</span>`}
      </button>
    </div>`;
}
