// The ontology as a diagram: broader on the left, each node with its definition and concepts.
import { useSize } from "./hooks.js";
import { moveFocus } from "./keys.js";
import { linesOf } from "./labels.js";
import { membersOf } from "./model.js";
import { hierarchy, html, useEffect, useMemo } from "./vendor/libraries.js";
import { Chip, Empty } from "./widgets.js";
import { counted, number } from "./words.js";

const CARD = { narrowest: 150, widest: 340, head: 35, line: 16, chip: 25, foot: 7 };
const GAP = { across: 40, down: 8, trees: 14 };
const LANES = { first: 22, further: 9 }; // links to further parents must not join up the trees
const NARROW = { below: 560, indent: 22 }; // then children go under their parent, not beside it
const MOST_CHIPS = 4; // the panel lists them all
const MOST_LINES = 3; // and has the whole definition

function sizeOf({ definition, concepts }, width) {
  const lines = definition ? Math.min(MOST_LINES, linesOf(definition, width - 22, 12)) : 0;
  const chips = Math.min(concepts.length, MOST_CHIPS);
  return { lines, height: CARD.head + lines * CARD.line + chips * CARD.chip + CARD.foot };
}

/** An elbow from a node, at (x, y), to the edge of its parent, where it has an arrowhead. */
function Link({ from: [x, y], to: [endX, endY], kind, further }) {
  const turn = x - (further ? LANES.further : LANES.first);
  const bend = Math.sign(y - endY) * 7;
  const corners = bend ? `H${turn + 7}q-7 0-7 ${-bend}V${endY + bend}q0 ${-bend}-7 ${-bend}` : "";
  return html`
    <g class="link ${kind}">
      <path d="M${x} ${y}${corners}H${endX + 2}" />
      <path d="M${endX + 7} ${endY - 4}l-5 4 5 4" />
    </g>`;
}

/** The same on a narrow screen, where it runs up to the parent's lower edge. */
const Riser = ({ from: [x, y], to: [endX, endY], kind }) => html`
  <g class="link ${kind}">
    <path d="M${x} ${y}H${endX}V${endY + 2}" />
    <path d="M${endX - 4} ${endY + 7}l4-5 4 5" />
  </g>`;

const Key = ({ kind, children }) => html`
  <span>
    <svg width="26" height="10" aria-hidden="true"><${Link} from=${[26, 5]} to=${[0, 5]} kind=${kind} /></svg>
    ${children}
  </span>`;

/** Each node sits under its first parent, level with its first child. */
function place(nodes, available) {
  const weight = (node) => membersOf(node).length;
  const tops = [...nodes.values()].filter((node) => !node.parents.length);
  const root = hierarchy(null, (node) =>
    (node ? node.children.filter((child) => child.parents[0] === node) : tops).toSorted(
      (a, b) => weight(b) - weight(a),
    ),
  );
  const fitted = Math.floor((available + GAP.across) / root.height - GAP.across);
  const narrow = available < NARROW.below;
  const room = narrow ? available - (root.height - 1) * NARROW.indent : Math.min(CARD.widest, fitted);
  const cardWidth = Math.max(CARD.narrowest, room);
  const step = narrow ? NARROW.indent : cardWidth + GAP.across;
  const cards = new Map();
  function stack({ data: node, depth, children = [] }, top) {
    const { lines, height } = sizeOf(node, cardWidth);
    cards.set(node, { node, x: (depth - 1) * step, y: top, lines, height });
    const below = top + height + GAP.down;
    return Math.max(below, children.reduce((y, child) => stack(child, y), narrow ? below : top));
  }
  const height = root.children.reduce((y, top) => stack(top, y) + GAP.trees, 0);
  return { cards, cardWidth, narrow, height, width: (root.height - 1) * step + cardWidth };
}

export function OntologyView(props) {
  if (props.model.nodes.size) return html`<${Diagram} ...${props} />`;
  return html`
    <${Empty} title="No ontology for these concepts">
      <p>
        None of the labels has a sense in WordNet or a thesaurus that its documents support. A
        thesaurus of the subject (<code>--thesaurus</code>) can place them.
      </p>
    <//>`;
}

function Diagram({ model, selection, select, selectNode }) {
  const [frame, { width: available }] = useSize();
  const { cards, cardWidth, narrow, width, height } = useMemo(
    () => place(model.nodes, available),
    [model, available],
  );
  const chosen = selection.node ?? model.nodes.get(selection.concept?.node);
  const above = new Set(chosen ? [chosen] : []);
  for (const node of above) node.parents.forEach((parent) => above.add(parent));
  const stop = chosen ?? cards.keys().next().value;
  useEffect(() => {
    frame.current.querySelector(".chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [chosen, cards]);

  const relations = new Set([...cards.keys()].flatMap((n) => (n.parents.length ? n.relation : [])));
  const placed = [...cards.keys()].reduce((sum, node) => sum + node.concepts.length, 0);
  const link = (parent, { node, x, y }) => {
    const from = cards.get(parent);
    const further = parent !== node.parents[0];
    const kind = `${node.relation} ${above.has(node) ? "lit" : further ? "faint" : ""}`;
    const to = narrow ? [from.x + NARROW.indent / 2, from.y + from.height] : [from.x + cardWidth, from.y + 18];
    return html`<${narrow ? Riser : Link} from=${[x, y + 18]} ...${{ to, kind, further }} />`;
  };
  const litLast = [...cards.values()].sort((a, b) => above.has(a.node) - above.has(b.node));
  return html`
    <div class="view">
      <div class="view-bar">
        <span class="legend">
          ${relations.has("is-a") && html`<${Key} kind="is-a">is a kind or an instance of<//>`}
          ${relations.has("broader") && html`<${Key} kind="broader">is narrower than<//>`}
        </span>
        <span class="hint">
          ${number(placed)} of ${counted(model.topCount + model.subtopicCount, "concept")} placed
        </span>
      </div>
      <div class="diagram-frame" ref=${frame} onKeyDown=${moveFocus}>
        <div class="diagram" role="group" aria-label="Ontology"
          style=${{ width: `${width}px`, height: `${height}px` }}>
          <svg width=${width} height=${height} aria-hidden="true">
            ${litLast.map((card) => card.node.parents.map((p) => link(p, card)))}
          </svg>
          ${[...cards.values()].map(({ node, x, y, lines, height }) => html`
            <div key=${node.id} class="node ${node === chosen ? "chosen" : ""}"
              style=${{ left: `${x}px`, top: `${y}px`, width: `${cardWidth}px`, height: `${height}px` }}>
              <button data-stop tabindex=${node === stop ? 0 : -1} title=${node.definition}
                aria-pressed=${node === selection.node} onClick=${() => selectNode(node)}>
                <span class="label">${node.label}</span>
                <span class="count">${number(membersOf(node).length)}</span>
                <span class="definition clamped" style=${{ "--lines": `${lines}` }}>${node.definition}</span>
              </button>
              <div class="chips"><${Chips} node=${node} onSelect=${select} /></div>
            </div>`)}
        </div>
      </div>
    </div>`;
}

function Chips({ node: { concepts }, onSelect }) {
  const shown = concepts.length > MOST_CHIPS ? concepts.slice(0, MOST_CHIPS - 1) : concepts;
  return html`
    ${shown.map((concept) => html`
      <${Chip} concept=${concept} onSelect=${onSelect} data-stop tabindex="-1" />`)}
    ${shown !== concepts && html`<span class="hint">and ${concepts.length - shown.length} more</span>`}`;
}
