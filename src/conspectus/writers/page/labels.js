// The largest type in which a label fits its tile.

export const LINE_HEIGHT = 1.2;
const SMALLEST = 11;
const UNIT = 100; // text is measured once, at this size
const PIECES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s\-\p{sc=Han}]+-?\s*|./gu;

const canvas = document.createElement("canvas").getContext("2d");

export const fontsReady = () => document.fonts.load(`600 ${UNIT}px Inter`).catch(() => {});

export function textWidth(text, size, weight = 600) {
  canvas.font = `${weight} ${UNIT}px Inter, system-ui, sans-serif`;
  return (canvas.measureText(text).width * size) / UNIT;
}

/** `{ size, lines, whole }`, or null where there is no room for even a part of the label. */
export function fitLabel(label, width, height, largest) {
  const pieces = measure(label, 600);
  for (let size = Math.floor(largest); size >= SMALLEST; size--) {
    const lines = countLines(pieces, (width - 2) / size);
    if (lines * size * LINE_HEIGHT <= height) return { size, lines, whole: true };
  }
  const lines = Math.floor(height / (SMALLEST * LINE_HEIGHT));
  return width >= 26 && lines > 0 ? { size: SMALLEST, lines, whole: false } : null;
}

/** The lines that plain text takes at this size. */
export const linesOf = (text, width, size) => countLines(measure(text, 400), (width - 2) / size);

const measure = (text, weight) =>
  (text.match(PIECES) ?? []).map((piece) => ({
    advance: textWidth(piece, 1, weight),
    ink: textWidth(piece.trimEnd(), 1, weight),
  }));

function countLines(pieces, room) {
  let lines = 1;
  let used = 0;
  for (const { advance, ink } of pieces) {
    if (ink > room) return Infinity;
    if (used + ink > room) [lines, used] = [lines + 1, 0];
    used += advance;
  }
  return lines;
}
