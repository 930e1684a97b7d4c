import { useEffect, useLayoutEffect, useRef, useState } from "./vendor/libraries.js";

/** `{ value, error, loading }` of the latest `load()`. The last value stays while it loads. */
export function useLoaded(load, inputs) {
  const [state, setState] = useState({});
  useEffect(() => {
    let latest = true;
    Promise.try(load).then(
      (value) => latest && setState({ value, inputs }),
      (error) => latest && setState({ error, inputs }),
    );
    return () => (latest = false);
  }, inputs);
  const loading = !state.inputs?.every((input, index) => input === inputs[index]);
  return { value: state.value, error: loading ? undefined : state.error, loading };
}

/** A ref for an element, and that element's inner size. */
export function useSize() {
  const ref = useRef();
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: contentRect.width, height: contentRect.height }),
    );
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}
