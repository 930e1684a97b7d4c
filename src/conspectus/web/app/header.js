// The bar at the top: search, and the ways to the other screens.
import { html, useState } from "../page/vendor/libraries.js";
import { Icon, Logo, ThemeButton } from "../page/widgets.js";
import { COLLECTION } from "./api.js";

export const HITS = 200; // grouped for each search
const MODES = { semantic: "By meaning", keyword: "By keyword" };

export function Header({ site, route, go, work, onStart }) {
  const open = (destination) => () => go(destination, { fresh: true });
  return html`
    <header class="top">
      <button class="brand" aria-label="Conspectus: home" onClick=${open({})}><${Logo} /> Conspectus</button>
      ${site && (site.collection || site.sources.length > 0) &&
        html`<${Search} key=${route.overview} ...${{ site, route, work }} />`}
      <nav>
        ${site?.collection && html`
          <button class="quiet" onClick=${open({ overview: COLLECTION })}>Collection</button>`}
        ${site && !onStart && html`
          <button class="quiet" onClick=${open({ new: "1" })}><${Icon} name="plus" /> New</button>`}
        <${ThemeButton} />
      </nav>
    </header>`;
}

function Search({ site, route, work }) {
  // The collection's place in this list is "".
  const places = [...(site.collection ? [""] : []), ...site.sources];
  const [place, setPlace] = useState(places.includes(route.source) ? route.source : places[0]);
  const [query, setQuery] = useState(route.query ?? "");
  const [mode, setMode] = useState(route.mode === "keyword" ? "keyword" : "semantic");
  const nameOf = (source) => source || site.collection.name;

  function onSubmit(event) {
    event.preventDefault();
    if (!query.trim()) return;
    const path = place ? `sources/${encodeURIComponent(place)}` : "search/overview";
    const asked = { query, ...(!place && { mode }) };
    const destination = { ...asked, source: place, view: route.view };
    work.start(`Searching ${nameOf(place)}`, path, { ...asked, limit: HITS }, destination);
  }
  return html`
    <form role="search" onSubmit=${onSubmit}>
      <label class="field">
        <${Icon} name="search" />
        <input type="search" aria-label="Search" placeholder="Search ${nameOf(place)}" value=${query}
          onInput=${({ target }) => setQuery(target.value)} />
      </label>
      ${places.length > 1 && html`
        <select aria-label="Where to search" onChange=${({ target }) => setPlace(target.value)}>
          ${places.map((one) => html`<option value=${one} selected=${one === place}>${nameOf(one)}</option>`)}
        </select>`}
      ${!place && html`
        <select aria-label="How to search" onChange=${({ target }) => setMode(target.value)}>
          ${Object.entries(MODES).map(([one, label]) => html`
            <option value=${one} selected=${one === mode}>${label}</option>`)}
        </select>`}
    </form>`;
}
