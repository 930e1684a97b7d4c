// The first screen: drop files or paste texts.
import { html, useEffect, useRef, useState } from "../page/vendor/libraries.js";
import { Icon } from "../page/widgets.js";
import { counted } from "../page/words.js";

/** Files dropped anywhere on the page go to `onFiles`. Gives whether some are being dragged. */
export function useDrop(onFiles) {
  const [over, setOver] = useState(false);
  const handler = useRef();
  handler.current = onFiles;
  useEffect(() => {
    for (const type of ["dragover", "dragleave", "drop"]) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        setOver(type === "dragover" || (type === "dragleave" && event.relatedTarget !== null));
        if (type === "drop") dropped(event.dataTransfer).then((files) => files.length && handler.current(files));
      });
    }
  }, []);
  return over;
}

async function dropped({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return entries.some((entry) => entry.isDirectory) ? filesIn(entries) : [...files];
}

/** The files among these entries and in their folders, each named by its path. */
async function filesIn(entries) {
  const files = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    if (entry.isFile) {
      files.push(new File([await new Promise(entry.file.bind(entry))], entry.fullPath.slice(1)));
      continue;
    }
    const reader = entry.createReader(); // it gives a batch at a time, and then an empty one
    for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
      files.push(...(await filesIn(batch)));
    }
  }
  return files.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Paragraphs, where blank lines set apart texts of several lines; otherwise lines. */
function textsIn(pasted) {
  const pieces = (separator) => pasted.split(separator).map((text) => text.trim()).filter(Boolean);
  const [paragraphs, lines] = [pieces(/\n\s*\n/), pieces("\n")];
  return paragraphs.length > 2 && lines.length <= 8 * paragraphs.length ? paragraphs : lines;
}

export function Start({ site, work, files, reading, setReading, onFiles }) {
  const [pasted, setPasted] = useState("");
  const texts = textsIn(pasted);
  const picker = useRef();
  useEffect(() => void (document.title = "Conspectus"), []);
  const failed = Boolean(work.error && files);

  function onPick({ target }) {
    if (target.files.length) onFiles([...target.files]);
    target.value = "";
  }
  function onSubmit(event) {
    event.preventDefault();
    work.start("Finding concepts", "overviews", { documents: texts, name: "Pasted texts" });
  }
  const column = (name, label) => html`
    <label class="inline">
      ${label}
      <span class="field small">
        <input value=${reading[name] ?? ""} placeholder="found by name"
          onInput=${({ target }) => setReading({ ...reading, [name]: target.value })} />
      </span>
    </label>`;
  const tick = (name, label) => html`
    <label class="inline">
      <input type="checkbox" checked=${Boolean(reading[name])}
        onChange=${({ target }) => setReading({ ...reading, [name]: target.checked })} />
      ${label}
    </label>`;

  return html`
    <main class="start">
      <h1>What are these texts about?</h1>
      <p class="lead">
        Conspectus sorts abstracts, tickets or search results into labelled concepts, and shows why
        each document is where it is.
      </p>
      <div class="ways">
        <section class="drop">
          <${Sketch} />
          <h2>Drop files or a folder here</h2>
          <p class="hint">CSV, Excel, JSON, text, PDF, or exports from Scopus, PubMed and the like</p>
          <button class="primary" onClick=${() => picker.current.click()}>
            <${Icon} name="upload" /> Choose files
          </button>
          <input type="file" multiple hidden ref=${picker} onChange=${onPick} />
          ${site.collection && tick("add", `Add them to ${site.collection.name}`)}
        </section>
        <form class="paste" onSubmit=${onSubmit}>
          <textarea aria-label="Texts" placeholder="Or paste texts, one to a line or paragraph"
            onInput=${({ target }) => setPasted(target.value)} />
          <footer>
            <span class="hint">${texts.length > 0 && counted(texts.length, "text")}</span>
            <button class="plain" disabled=${!texts.length}>Find concepts</button>
          </footer>
        </form>
      </div>
      <details class="reading" open=${failed}>
        <summary>How to read the files</summary>
        <div>
          ${column("title", "Title column")} ${column("text", "Text column")} ${column("id", "Id column")}
          ${failed && html`<button class="primary small" onClick=${() => onFiles(files)}>Try again</button>`}
        </div>
      </details>
    </main>`;
}

const SKETCH = [[0, 0, 58, 64, 252], [61, 0, 51, 34, 58], [61, 37, 28, 27, 168], [92, 37, 20, 27, 352]];

const Sketch = () => html`
  <svg class="sketch" viewBox="0 0 112 64" aria-hidden="true">
    ${SKETCH.map(([x, y, width, height, hue]) => html`
      <g class="tinted" style=${{ "--hue": `${hue}` }}>
        <rect ...${{ x, y, width, height }} rx="4" />
        <path d="M${x + 6} ${y + 8}h${width * 0.62 - 6}" />
      </g>`)}
  </svg>`;
