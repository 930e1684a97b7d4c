// An overview as the views need it: concepts and ontology nodes linked up, with their documents.
// A document is known by its position in the input.

// Neighbours in this list are far apart on the colour wheel.
const HUES = [252, 58, 168, 352, 98, 298, 212, 28, 138, 325, 190, 78];

export function buildModel(view) {
  const root = { id: null, label: "All concepts", children: [], depth: 0, size: view.count };
  const concepts = new Map();
  for (const outline of view.concepts) {
    const parent = concepts.get(outline.parent) ?? root;
    const hue = parent === root ? HUES[root.children.length % HUES.length] : parent.hue;
    const size = outline.members.length;
    const concept = { ...outline, parent, hue, size, depth: parent.depth + 1, children: [] };
    parent.children.push(concept);
    concepts.set(concept.id, concept);
  }
  for (const { children } of [root, ...concepts.values()]) children.sort((a, b) => b.size - a.size);

  const everything = Array.from({ length: view.count }, (_, position) => position);
  const model = { ...view, root, concepts, everything, topCount: root.children.length };
  model.subtopicCount = concepts.size - model.topCount;
  model.nodes = linkOntology(view.ontology, concepts);
  model.conceptsOf = invert(concepts, view.count);

  const members = without(everything, root.children, view.count);
  if (members.length) {
    const other = { id: "~other", label: "Other", isOther: true, terms: [], synonyms: [] };
    Object.assign(other, { parent: root, depth: 1, children: [], members, size: members.length });
    root.children.push(other);
    concepts.set(other.id, other);
  }
  return model;
}

function linkOntology(ontology, concepts) {
  const nodes = new Map();
  for (const entry of ontology) {
    const parents = entry.parents.map((id) => nodes.get(id)).filter(Boolean);
    const node = { ...entry, parents, children: [], concepts: [], reach: new Set() };
    for (const parent of parents) parent.children.push(node);
    nodes.set(node.id, node);
  }
  for (const concept of concepts.values()) nodes.get(concept.node)?.concepts.push(concept);
  // `reach` holds the concepts at or below a node. Children come after their parents.
  for (const node of [...nodes.values()].reverse()) {
    const below = node.children.flatMap((child) => [...child.reach]);
    node.reach = new Set([...node.concepts, ...below]);
  }
  return nodes;
}

/** A function from a document to its concepts. */
function invert(concepts, count) {
  const last = new Int32Array(count).fill(-1);
  const previous = [];
  const owners = [];
  for (const concept of concepts.values()) {
    for (const position of concept.members) {
      previous.push(last[position]);
      last[position] = owners.push(concept) - 1;
    }
  }
  return (position) => {
    const found = [];
    for (let entry = last[position]; entry >= 0; entry = previous[entry]) found.push(owners[entry]);
    return found.reverse();
  };
}

function flags(lists, count) {
  const flagged = new Uint8Array(count);
  for (const list of lists) for (const position of list) flagged[position] = 1;
  return flagged;
}

/** The documents that are in none of these concepts. */
export function without(positions, concepts, count) {
  const taken = flags(concepts.map((concept) => concept.members), count);
  return positions.filter((position) => !taken[position]);
}

/** A function that keeps only those of its documents that are also among these. */
export function among(positions, count) {
  const wanted = flags([positions], count);
  return (others) => others.filter((position) => wanted[position]);
}

/** A node's documents: those of the concepts at or below it. */
export function membersOf(node) {
  node.members ??= [...new Set([...node.reach].flatMap((concept) => concept.members))];
  return node.members;
}

/** From the top-level concept down to this one. */
export function lineage(concept) {
  return concept.parent ? [...lineage(concept.parent), concept] : [];
}

/** From the top of the ontology down to this node, by first parents. */
export function ancestry(node) {
  return node ? [...ancestry(node.parents[0]), node] : [];
}

/** Whether `inner` is this concept or lies within it. */
export function holds(concept, inner) {
  return Boolean(inner) && (inner === concept || holds(concept, inner.parent));
}
