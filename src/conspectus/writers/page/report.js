// Starts a report, in its own file or in a notebook's frame.
import { embeddedSource, unpack } from "./embedded.js";
import { Explorer } from "./explorer.js";
import { fontsReady } from "./labels.js";
import { buildModel } from "./model.js";
import { useRoute } from "./route.js";
import { html, render } from "./vendor/libraries.js";
import { Logo, ThemeButton } from "./widgets.js";

const data = await unpack(document.getElementById("data").textContent);
const model = buildModel(data.view);
const source = embeddedSource(data, model.count);
await fontsReady();

function Report() {
  const [route, go] = useRoute();
  const controls = html`
    <div class="controls signature">
      <span class="brand"><${Logo} /> Conspectus</span><${ThemeButton} />
    </div>`;
  return html`<${Explorer} ...${{ model, source, route, go, controls }} />`;
}

document.getElementById("outline").remove();
render(html`<${Report} />`, document.getElementById("page"));
