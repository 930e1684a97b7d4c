// What is on screen lives in the address's fragment, so that Back, reload and links keep it.
import { useEffect, useState } from "./vendor/libraries.js";

const hasAddress = location.protocol !== "about:"; // a notebook's frame has none
const read = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
let current = read();

/** The route, and `go(changes, { replace, fresh })`. A null change removes its key. */
export function useRoute() {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = () => setRoute((current = read()));
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);

  function go(changes, { replace = false, fresh = false } = {}) {
    const merged = Object.entries(fresh ? changes : { ...current, ...changes });
    current = Object.fromEntries(merged.filter(([, value]) => value != null && value !== ""));
    const hash = `#${new URLSearchParams(current)}`;
    if (hasAddress && hash !== (location.hash || "#")) {
      history[replace ? "replaceState" : "pushState"](null, "", hash);
    }
    setRoute(current);
  }
  return [route, go];
}
