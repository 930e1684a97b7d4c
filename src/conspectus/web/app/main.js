// Starts the app, and chooses its screen from the route.
import { Explorer } from "../page/explorer.js";
import { useLoaded } from "../page/hooks.js";
import { fontsReady } from "../page/labels.js";
import { buildModel } from "../page/model.js";
import { useRoute } from "../page/route.js";
import { html, render, useState } from "../page/vendor/libraries.js";
import { Empty } from "../page/widgets.js";
import { COLLECTION, get, overviewPath, remoteSource, setToken } from "./api.js";
import { Controls } from "./controls.js";
import { Edits } from "./edits.js";
import { HITS, Header } from "./header.js";
import { Start, useDrop } from "./start.js";
import { Notice, Progress, useWork } from "./work.js";

function App() {
  const [route, go] = useRoute();
  const [attempt, setAttempt] = useState(0);
  const { value: site, error } = useLoaded(() => get("info"), [attempt]);
  if (site) return html`<${Screens} ...${{ site, route, go }} />`;
  const retry = () => setAttempt(attempt + 1);
  return html`
    <${Header} ...${{ route, go }} />
    ${error?.status === 401
      ? html`<${SignIn} refused=${attempt > 0} onDone=${retry} />`
      : error && html`<${Stuck} error=${error} action="Try again" onClick=${retry} />`}`;
}

function Screens({ site, route, go }) {
  const [revision, setRevision] = useState(0); // of the collection, which keeps its id as it changes
  const [warnings, setWarnings] = useState([]);
  const [files, setFiles] = useState(null);
  const [reading, setReading] = useState({});
  const onEdited = () => setRevision((old) => old + 1);
  const work = useWork(route, go, (job) => {
    onEdited();
    setFiles(null);
    setReading({});
    setWarnings(job.warnings);
  });

  function onFiles(chosen) {
    const form = new FormData();
    for (const file of chosen) form.append("files", file);
    for (const [name, value] of Object.entries(reading)) if (value) form.append(name, value);
    setFiles(chosen);
    if (id) go({ new: "1" }, { fresh: true });
    work.start(`Reading ${chosen.length > 1 ? `${chosen.length} files` : chosen[0].name}`, "uploads", form);
  }
  const dragging = useDrop(onFiles);
  const id = route.overview ?? (site.collection?.documents && !route.new ? COLLECTION : null);

  return html`
    <${Header} ...${{ site, route, go, work }} onStart=${!id} />
    ${id
      ? html`<${Opened} ...${{ id, site, route, go, work, onEdited }}
          revision=${id === COLLECTION ? revision : 0} />`
      : html`<${Start} ...${{ site, work, files, reading, setReading, onFiles }} />`}
    <div class="toasts">
      ${work.status && html`<${Progress} status=${work.status} onCancel=${work.cancel} />`}
      ${work.error && html`
        <${Notice} alert title="That didn’t work" lines=${[work.error.message]} onClose=${work.dismiss} />`}
      ${warnings.length > 0 && html`
        <${Notice} title="Worth knowing" lines=${warnings} onClose=${() => setWarnings([])} />`}
    </div>
    ${dragging && html`<div class="dragging"><h2>Drop to find the concepts</h2></div>`}`;
}

function Opened({ id, revision, site, route, go, work, onEdited }) {
  const { value, error, loading } = useLoaded(async () => {
    const view = await get(`${overviewPath(id)}/view`);
    return { model: buildModel({ ...view, origin: id }), source: remoteSource(view.id) };
  }, [id, revision]);
  if (error) {
    return html`<${Stuck} error=${error} action="Start again" onClick=${() => go({ new: "1" }, { fresh: true })} />`;
  }
  if (!value) return html`<p class="empty opening" role="status">Opening…</p>`;
  const { model, source } = value;
  const controls = model.count > 0 && html`<${Controls} ...${{ site, model, route, work, onEdited }} />`;
  const actions = (concept) =>
    html`<${Edits} key=${concept.id} ...${{ concept, model, route, go, work, onEdited }} />`;
  const similar = (like) =>
    work.start("Finding similar documents", "search/overview", { like, limit: HITS }, { view: route.view });
  return html`<${Explorer} ...${{ model, source, route, go, controls, actions }} busy=${loading}
    onSimilar=${model.collected ? similar : null} />`;
}

const Stuck = ({ error, action, onClick }) => html`
  <main class="alone">
    <${Empty} alert title=${error.code === "not_found" ? "This overview is gone" : "That didn’t load"}>
      <p>${error.message}</p>
      <button class="primary" onClick=${onClick}>${action}</button>
    <//>
  </main>`;

function SignIn({ refused, onDone }) {
  function onSubmit(event) {
    event.preventDefault();
    setToken(new FormData(event.target).get("token"));
    onDone();
  }
  return html`
    <main class="alone">
      <${Empty} title="This server needs its token">
        <p>Whoever started it chose the token.</p>
        <form class="controls" onSubmit=${onSubmit}>
          <label class="field"><input name="token" type="password" aria-label="Token" required autofocus /></label>
          <button class="primary">Continue</button>
        </form>
        ${refused && html`<p class="problem" role="alert">That is not the token.</p>`}
      <//>
    </main>`;
}

await fontsReady();
render(html`<${App} />`, document.getElementById("page"));
