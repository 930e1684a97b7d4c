// Arrow keys within a view. The view is one stop for Tab, and its items have `data-stop`.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Move the focus to the nearest item in the direction of the key. */
export function moveFocus(event) {
  const direction = DIRECTIONS[event.key];
  if (!direction || event.altKey || event.metaKey || !event.target.matches("[data-stop]")) return;
  event.preventDefault();
  const from = event.target.getBoundingClientRect();
  let nearest = null;
  let least = Infinity;
  for (const item of event.currentTarget.querySelectorAll("[data-stop]")) {
    const distance = distanceTo(item.getBoundingClientRect(), from, direction);
    if (item !== event.target && distance < least) [nearest, least] = [item, distance];
  }
  nearest?.focus();
}

function distanceTo(to, from, [dx, dy]) {
  const [start, end, low, high] = dx
    ? ["left", "right", "top", "bottom"]
    : ["top", "bottom", "left", "right"];
  const ahead = dx + dy > 0 ? to[start] - from[end] : from[start] - to[end];
  const aside = Math.max(to[low] - from[high], from[low] - to[high], -1) + 1;
  return ahead < -2 ? Infinity : ahead + 8 * aside + Math.abs(to[low] - from[low]) / 100;
}
