// Small parts that several views share.
import { html, useState } from "./vendor/libraries.js";

const ICONS = {
  map: "M2.5 2.5h11v11h-11zM9 2.5v11M9 8.5h4.5",
  tree: "M2.5 3h8M4.5 3v10H7M4.5 8H7M9 8h4.5M9 13h4.5",
  ontology: "M1.5 6h4v4h-4zM10.5 2h4v4h-4zM10.5 10h4v4h-4zM5.5 8H8M10.5 4H8v8h2.5",
  fields: "M3 13.5V9M8 13.5v-11M13 13.5V6",
  search: "M7 12A5 5 0 1 0 7 2a5 5 0 0 0 0 10zM11 11l3 3",
  close: "M4 4l8 8M12 4l-8 8",
  right: "M6 3.5L10.5 8 6 12.5",
  down: "M3.5 6L8 10.5 12.5 6",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  zoom: "M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5l-4 4M2.5 13.5l4-4",
  link: "M5 11l6.5-6.5M6 4.5h5.5V10",
  upload: "M8 10.5v-8M4.5 6L8 2.5 11.5 6M2.5 10.5v3h11v-3",
  download: "M8 2.5v8M4.5 7L8 10.5 11.5 7M2.5 10.5v3h11v-3",
  theme: "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 2v12M8 5.5l3-2.5M8 9l5-4.2M8 12.5l6-5",
};

export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

export const Logo = () => html`
  <svg class="logo" viewBox="0 0 20 20" aria-hidden="true">
    <rect width="11" height="20" rx="2" />
    <rect x="12.5" width="7.5" height="11" rx="2" />
    <rect x="12.5" y="12.5" width="7.5" height="7.5" rx="2" />
  </svg>`;

/** The style that gives an element its concept's colours. */
export const tint = (concept) =>
  concept?.isOther ? { "--hue": "250", "--chroma": "0.06" } : { "--hue": `${concept?.hue ?? 252}` };

export const Chip = ({ concept, onSelect, ...rest }) => html`
  <button class="chip tinted" style=${tint(concept)} onClick=${() => onSelect(concept)} ...${rest}>
    ${concept.label}
  </button>`;

export const Empty = ({ title, children, alert }) => html`
  <div class="empty" role=${alert ? "alert" : null}>
    <h2>${title}</h2>
    ${children}
  </div>`;

export const Failure = ({ error }) =>
  html`<${Empty} alert title="That didn’t load"><p>${error.message}</p><//>`;

/** Two to four choices, side by side. `choices` maps each value to its label. */
export const Segments = ({ label, choices, value, onChange }) => html`
  <div class="segments" role="group" aria-label=${label}>
    ${Object.entries(choices).map(([choice, text]) => html`
      <button aria-pressed=${choice === value} onClick=${() => onChange(choice)}>${text}</button>`)}
  </div>`;

const THEME = "conspectus-theme";

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // a sandboxed frame has none
  }
}

export function ThemeButton() {
  const [theme, setTheme] = useState(() => withStorage((storage) => storage.getItem(THEME)));
  document.documentElement.style.colorScheme = theme ?? "";
  function toggle() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (theme ?? system) === "dark" ? "light" : "dark";
    withStorage((storage) =>
      next === system ? storage.removeItem(THEME) : storage.setItem(THEME, next),
    );
    setTheme(next === system ? null : next);
  }
  const label = "Switch between light and dark";
  return html`
    <button class="quiet square" aria-label=${label} title=${label} onClick=${toggle}>
      <${Icon} name="theme" />
    </button>`;
}
