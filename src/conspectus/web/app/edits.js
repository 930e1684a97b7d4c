// What can be done with one concept: rename, merge, hide, and cluster its documents afresh.
import { html, useLayoutEffect, useRef, useState } from "../page/vendor/libraries.js";
import { tint } from "../page/widgets.js";
import { number } from "../page/words.js";
import { COLLECTION, overviewPath, post } from "./api.js";

export function Edits({ concept, model, route, go, work, onEdited }) {
  const [dialog, setDialog] = useState(null);
  const stored = model.origin === COLLECTION;
  const concepts = stored ? "concepts" : `${overviewPath(model.id)}/concepts`;
  const own = `${concepts}/${encodeURIComponent(concept.id)}`;
  const siblings = concept.parent.children.filter((other) => other !== concept && !other.isOther);

  // An edit of an uploaded overview makes a new one, so Back undoes it.
  async function edit(path, body) {
    const made = await post(path, body);
    go({ overview: made.overview, concept: made.concept }, { replace: stored });
    onEdited();
  }
  const hide = () => edit(`${own}/hide`);
  const recluster = () =>
    work.start("Finding concepts", `${overviewPath(model.id)}/recluster`, { concept: concept.id }, { view: route.view });
  const action = (label, onClick, title, disabled = false) =>
    html`<button class="plain small" ...${{ onClick, title, disabled }}>${label}</button>`;
  const onClose = () => setDialog(null);

  return html`
    <div class="actions">
      ${action("Re-cluster", recluster, "Find concepts among these documents alone")}
      ${!concept.isOther && [
        action("Rename", () => setDialog("rename")),
        action("Merge", () => setDialog("merge"), "Join it with others", !siblings.length),
        action("Hide", () => (stored ? setDialog("hide") : work.perform("Hiding", hide))),
      ]}
    </div>
    ${dialog === "rename" && html`
      <${Dialog} title="Rename this concept" verb="Rename" onClose=${onClose}
        onSubmit=${(form) => edit(`${own}/rename`, { label: form.get("label") })}>
        <${LabelField} concept=${concept} />
      <//>`}
    ${dialog === "merge" && html`
      <${Dialog} title="Merge “${concept.label}” with" verb="Merge" onClose=${onClose}
        onSubmit=${(form) =>
          edit(`${concepts}/merge`, { concepts: [concept.id, ...form.getAll("with")], label: form.get("label") })}>
        <div class="choices">
          ${siblings.map((other) => html`
            <label class="tinted" style=${tint(other)}>
              <input type="checkbox" name="with" value=${other.id} />
              <span dir="auto">${other.label}</span><span class="hint count">${number(other.size)}</span>
            </label>`)}
        </div>
        <${LabelField} concept=${concept} />
      <//>`}
    ${dialog === "hide" && html`
      <${Dialog} title="Hide “${concept.label}”?" verb="Hide" onClose=${onClose} onSubmit=${hide}>
        <p class="lead">The collection keeps its documents, but stops showing this concept.</p>
      <//>`}`;
}

const LabelField = ({ concept }) => html`
  <label class="field">
    Label
    <input name="label" required maxlength="200" autocomplete="off" defaultValue=${concept.label}
      onFocus=${({ target }) => target.select()} />
  </label>`;

function Dialog({ title, verb, onSubmit, onClose, children }) {
  const dialog = useRef();
  const [{ error, busy }, setState] = useState({});
  useLayoutEffect(() => dialog.current.showModal(), []);
  async function submit(event) {
    event.preventDefault();
    setState({ busy: true });
    try {
      await onSubmit(new FormData(event.target));
      dialog.current?.close();
    } catch (failure) {
      setState({ error: failure });
    }
  }
  return html`
    <dialog ref=${dialog} aria-label=${title} onClose=${onClose}>
      <form onSubmit=${submit}>
        <h2>${title}</h2>
        ${children}
        ${error && html`<p class="problem" role="alert">${error.message}</p>`}
        <footer>
          <button type="button" class="quiet" onClick=${() => dialog.current.close()}>Cancel</button>
          <button class="primary" disabled=${busy}>${verb}</button>
        </footer>
      </form>
    </dialog>`;
}
