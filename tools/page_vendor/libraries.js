// What the page takes from each library. The build leaves out the rest.
import htm from "htm";
import { h } from "preact";

export { hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
export { render } from "preact";
export { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
export const html = htm.bind(h);
