// A straight boundary in the hand: held by its middle it shifts, and by an end it turns.

import { at } from "./scene.js";
import { setStroke, trace } from "./shapes.js";

const KNOBS = [0.14, 0.5, 0.86]; // along the line
const MIDDLE = 0.17; // how far from half way still counts as the middle

const along = ([x1, y1, x2, y2], share) => [x1 + share * (x2 - x1), y1 + share * (y2 - y1)];

// In pixels, or null if the boundary is not on the plot.
function endsOf(layer, { x, y, time }) {
  const ends = [...at(layer.ends, 1, time)].map((value, i) => (i % 2 ? y : x).pixel(value));
  return ends.some(Number.isNaN) ? null : ends;
}

export function knobsOf(layer, view, ends = endsOf(layer, view)) {
  return ends ? (layer.isUpright ? [0.5] : KNOBS).map((share) => along(ends, share)) : [];
}

// How the line is held at this spot, if it is within reach.
export function holdAt(layer, view, { across, down, inside }, reach) {
  const line = inside && endsOf(layer, view);
  if (!line) return null;
  const [x1, y1, x2, y2] = line;
  const share =
    ((across - x1) * (x2 - x1) + (down - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2);
  const [x, y] = along(line, share);
  if (!(Math.hypot(x - across, y - down) <= reach)) return null;
  return {
    line,
    turns: !layer.isUpright && Math.abs(share - 0.5) > MIDDLE && Math.sign(share - 0.5),
  };
}

// The line after the hand has gone from one spot to another. Its ends keep their order.
export function dragged({ line, turns }, from, to) {
  if (!turns)
    return line.map((pixel, i) => pixel + (i % 2 ? to.down - from.down : to.across - from.across));
  const [x, y] = along(line, 0.5);
  const half = Math.hypot(line[2] - x, line[3] - y);
  const angle = Math.atan2(turns * (to.down - y), turns * (to.across - x));
  const [right, down] = [half * Math.cos(angle), half * Math.sin(angle)];
  return [x - right, y - down, x + right, y + down];
}

export function paintGrip(context, layer, view) {
  const { grip, theme } = view;
  if (!grip || !(layer.hasKnobs || grip.isNear || grip.line)) return;
  setStroke(context, { color: "ink", width: 1.5 }, theme);
  if (grip.line) {
    context.beginPath();
    context.moveTo(...along(grip.line, -20));
    context.lineTo(...along(grip.line, 20));
    context.stroke();
  }
  context.fillStyle = theme.color("paper");
  knobsOf(layer, view, grip.line ?? undefined).forEach(([x, y], place, all) => {
    trace(context, place === (all.length - 1) / 2 ? "square" : "circle", x, y, 6 * theme.zoom);
    context.fill();
    context.stroke();
  });
}
