// Long work: starting it, following it, cancelling it, and saying how it goes.
import { html, useEffect, useRef, useState } from "../page/vendor/libraries.js";
import { Icon } from "../page/widgets.js";
import { number } from "../page/words.js";
import { get, post, remove } from "./api.js";

const POLL_SECONDS = 0.25;

/** One piece of work at a time. A job's id is in the route, so a reload goes on following it. */
export function useWork(route, go, onDone) {
  const [status, setStatus] = useState(null);
  const [error, setError] = useState(null);
  const running = useRef();

  /** Run `steps(signal)`, showing `title` meanwhile, and any failure afterwards. */
  async function perform(title, steps) {
    running.current?.abort();
    const controller = (running.current = new AbortController());
    setError(null);
    setStatus({ title });
    try {
      await steps(controller.signal);
    } catch (failure) {
      if (!controller.signal.aborted) setError(failure);
    } finally {
      if (running.current === controller) setStatus(null);
    }
  }

  async function follow(job, title, signal, destination) {
    const path = `jobs/${encodeURIComponent(job.id)}`;
    signal.addEventListener("abort", () => job.state === "running" && remove(path).catch(() => {}));
    go({ job: job.id }, { replace: true });
    try {
      while (job.state === "running") {
        job = await get(`${path}?wait=${POLL_SECONDS}`, signal);
        setStatus({ title, ...job });
      }
    } finally {
      go({ job: null }, { replace: true });
    }
    if (job.error) throw Object.assign(new Error(job.error.message), job.error);
    if (job.state !== "done") return;
    go({ overview: job.overview, ...destination }, { fresh: true });
    onDone(job);
  }

  useEffect(() => {
    const job = { id: route.job, state: "running" };
    if (job.id) perform("Working", (signal) => follow(job, "Working", signal));
  }, []);

  return {
    status,
    error,
    perform,
    start: (title, path, body, destination) =>
      perform(title, async (signal) => follow(await post(path, body, signal), title, signal, destination)),
    cancel: () => running.current.abort(),
    dismiss: () => setError(null),
  };
}

export function Progress({ status: { title, stage, done, total }, onCancel }) {
  const amount = total ? ` ${number(done)} of ${number(total)}` : done ? ` ${number(done)}` : "";
  return html`
    <div class="toast progress">
      <div>
        <b role="status">${title}</b>
        <span class="hint stage-name">${stage ? stage + amount : "working"}…</span>
      </div>
      <button class="plain small" onClick=${onCancel}>Cancel</button>
      <div class="meter ${total ? "" : "endless"}" role="progressbar" aria-label=${title}
        aria-valuenow=${total ? Math.round((100 * done) / total) : null}>
        <i style=${{ width: total ? `${(100 * done) / total}%` : "" }} />
      </div>
    </div>`;
}

export const Notice = ({ title, lines, alert, onClose }) => html`
  <div class="toast notice ${alert ? "failed" : ""}" role=${alert ? "alert" : "status"}>
    <div><b>${title}</b>${lines.map((line) => html`<p>${line}</p>`)}</div>
    <button class="quiet square" aria-label="Dismiss" onClick=${onClose}><${Icon} name="close" /></button>
  </div>`;
