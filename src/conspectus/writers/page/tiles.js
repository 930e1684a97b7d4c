// The treemap's geometry: two levels of concepts, with areas in proportion to their sizes.
import { LINE_HEIGHT, fitLabel, linesOf, textWidth } from "./labels.js";
import { without } from "./model.js";
import { hierarchy, treemap, treemapSquarify } from "./vendor/libraries.js";
import { furtherTerms, number } from "./words.js";

const GAP = 6;
const INNER_GAP = 3;
const INSET = 5; // from a group's edge to its subtopics
const LEGIBLE_AREA = 3800; // square pixels that hold a two-word label
const SMALLEST_GROUP = { width: 130, height: 110 };
export const MOST_SAMPLES = 16;
const ASPECTS = [1.5, 2.2, 3.2, 1, 1.8, 4.5]; // width to height, the best-looking first

/** The height at which the smaller concepts still have room for their labels. */
export const legibleHeight = (focus, width) => (focus.children.length * LEGIBLE_AREA * 2.4) / width;

/** Tiles, each `{ kind, concept, x, y, width, height, label }`, a group before its subtopics. */
export function layOut(focus, count, width, height) {
  // The very smallest are drawn a little too large, rather than too small to name or to press.
  const total = focus.children.reduce((sum, concept) => sum + concept.size, 0);
  const least = (total * LEGIBLE_AREA) / (width * height);
  const items = focus.children.map((concept) => ({ kind: "leaf", concept, size: Math.max(least, concept.size) }));
  return mostLegible(items, { x: 0, y: 0, width, height }, GAP, 20).flatMap((tile) => {
    const roomy = tile.width >= SMALLEST_GROUP.width && tile.height >= SMALLEST_GROUP.height;
    return (roomy && tile.concept.children.length && group(tile, count)) || [tile];
  });
}

function group(tile, count) {
  const { concept, x, y, width, height } = tile;
  const largest = Math.min(19, 11 + Math.sqrt(width * height) / 50);
  const room = width - 30 - textWidth(number(concept.size), 12);
  const line = fitLabel(concept.label, room, largest * LINE_HEIGHT, largest);
  const label = line?.whole && line.size >= 14 ? line : fitLabel(concept.label, room, 36, 15);
  const head = Math.ceil(label.size * label.lines * LINE_HEIGHT) + 17;
  const box = { x: x + INSET, y: y + head, width: width - 2 * INSET, height: height - head - INSET };

  concept.unplaced ??= without(concept.members, concept.children, count).length;
  const total = concept.children.reduce((sum, child) => sum + child.size, concept.unplaced);
  const least = (total * LEGIBLE_AREA) / (box.width * box.height);
  const isLegible = (child) => child.size >= least;
  const slight = concept.children.filter((child) => !isLegible(child));
  if (concept.children.length - slight.length < 2) return null;

  const items = concept.children
    .filter((child) => slight.length === 1 || isLegible(child))
    .map((child) => ({ kind: "sub", concept: child, size: Math.max(least, child.size) }));
  if (slight.length > 1) {
    const size = slight.reduce((sum, child) => sum + child.size, 0);
    items.push({ kind: "more", concept, size, text: `${slight.length} more` });
  }
  if (concept.unplaced) items.push({ kind: "blank", size: concept.unplaced });
  const subtopics = mostLegible(items, box, INNER_GAP, Math.min(15, label.size - 2));
  return [{ kind: "group", concept, x, y, width, height, head, label }, ...subtopics];
}

/** Of the ways to divide the box, the one that cuts or loses the fewest labels. */
function mostLegible(items, box, gap, ceiling) {
  let best;
  for (const aspect of ASPECTS) {
    const tiles = divide(items, box, gap, aspect)
      .filter(({ kind }) => kind !== "blank")
      .map((tile) => labelled(tile, tile.concept.isOther ? 15 : ceiling));
    const cut = tiles.reduce((sum, { label }) => sum + (label ? !label.whole : 3), 0);
    if (!best || cut < best.cut) best = { tiles, cut };
    if (!cut) break;
  }
  return best.tiles;
}

function labelled(tile, ceiling) {
  const { width, height } = tile;
  const side = width < 84 ? 5 : tile.kind === "leaf" && width > 110 ? 11 : 7;
  const top = height < 64 ? 5 : tile.kind === "leaf" ? 9 : 6;
  const largest = Math.max(12, Math.min(ceiling, 9 + Math.sqrt(width * height) / 20));
  const [across, down] = [width - 2 * side, height - 2 * top];
  const text = tile.text ?? tile.concept.label;
  const withCount = fitLabel(text, across, down - 17, largest);
  const label = withCount?.whole ? withCount : fitLabel(text, across, down + 3, largest);
  const spare = label ? down - label.size * label.lines * LINE_HEIGHT - 17 : -1;
  const showsCount = spare >= 0 && label.whole && !tile.text;
  const details = showsCount && across > 84 ? detailsOf(tile.concept, across, spare - 6) : {};
  return { ...tile, label, padding: `${top}px ${side}px`, showsCount, ...details };
}

/** What fills the rest of a tile: whole terms, and then the titles of its best documents. */
function detailsOf(concept, width, height) {
  // A concept too small to show its subtopics as tiles names them instead.
  const named = concept.children.length > 0;
  const words = (named ? concept.children.map((child) => child.label) : furtherTerms(concept)).slice(0, 8);
  const text = () => words.join(named ? " · " : ", ");
  const used = () => linesOf(text(), width, 12) * 17;
  while (words.length && used() > Math.min(height, 4 * 17)) words.pop();
  const room = width >= 170 ? Math.floor((height - used() - 18) / 20) : 0;
  return { terms: text(), samples: room >= 2 ? Math.min(room, MOST_SAMPLES) : 0 };
}

function divide(items, { x, y, width, height }, gap, aspect) {
  const root = hierarchy({ children: items }).sum((item) => item.size ?? 0);
  // Dividing a narrower box and stretching it back makes the tiles wider than they are tall.
  const layout = treemap().tile(treemapSquarify.ratio(1));
  layout.size([(width + gap) / aspect, height + gap])(root);
  return (root.children ?? []).map(({ data, x0, x1, y0, y1 }) => {
    const [left, right] = [Math.round(x0 * aspect), Math.round(x1 * aspect)];
    const [top, bottom] = [Math.round(y0), Math.round(y1)];
    const size = { width: Math.max(2, right - left - gap), height: Math.max(2, bottom - top - gap) };
    return { ...data, x: x + left, y: y + top, ...size };
  });
}
