// Where data lands on a canvas, and the frame around it.

import { format } from "./scene.js";

export class Scale {
  constructor([low, high], from, to) {
    Object.assign(this, { low, high, from, to, gain: (to - from) / (high - low) });
  }

  pixel(value) {
    // Canvas drops paths with enormous coordinates.
    return Math.max(-1e6, Math.min(1e6, this.from + (value - this.low) * this.gain));
  }

  value(pixel) {
    return this.low + (pixel - this.from) / this.gain;
  }

  // With as many digits as a pixel can tell apart.
  words(value) {
    const digits = Math.ceil(Math.log10(Math.abs(value * this.gain) + 1));
    return format(value, Math.max(1, Math.min(15, digits)));
  }
}

function ticks(axis, [low, high], count) {
  if (axis.ticks)
    return axis.ticks.map((value, i) => ({ value, label: axis.words?.[i] ?? format(value) }));
  const rough = Math.max((high - low) / Math.max(count, 2), axis.whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough * 0.99);
  const first = Math.ceil(low / step);
  const length = Math.min(50, Math.floor(high / step) - first + 1);
  return Array.from({ length }, (_, i) => ({
    value: (first + i) * step,
    label: format((first + i) * step, 14),
  }));
}

export function layOut(context, spec, ranges, width, height, theme) {
  const { zoom } = theme;
  context.font = theme.font(12);
  const title = spec.title ? wrap(context, spec.title, width - 8) : [];
  const top = (title.length ? 6 + 15 * title.length : 6) * zoom;
  let box = { left: 0, top, width, height: height - top };
  let yTicks = [];
  if (!spec.bare) {
    const bottom = 36 * zoom;
    yTicks = ticks(spec.y, ranges[1], (height - top - bottom) / (42 * zoom));
    const widest = Math.max(
      20 * zoom,
      ...yTicks.map(({ label }) => context.measureText(label).width),
    );
    const left = Math.ceil(widest + 24 * zoom);
    box = { left, top, width: width - left - 12 * zoom, height: height - top - bottom };
  }
  if (spec.square) ranges = sameUnits(ranges, box);
  const x = new Scale(ranges[0], box.left, box.left + box.width);
  const y = new Scale(ranges[1], box.top + box.height, box.top);
  const longest = Math.max(...ticks(spec.x, ranges[0], 6).map(({ label }) => label.length), 4);
  const xTicks = spec.bare ? [] : ticks(spec.x, ranges[0], box.width / ((24 + 8 * longest) * zoom));
  return { box, x, y, xTicks, yTicks, title };
}

// Shrinks the box until a unit is as long on one axis as on the other.
function sameUnits(ranges, box) {
  const [across, up] = ranges.map(([low, high]) => high - low);
  const shape = Math.max(0.6, Math.min(2.2, across / up));
  const width = Math.min(box.width, box.height * shape);
  box.left += (box.width - width) / 2;
  box.width = width;
  box.height = width / shape;
  return ranges;
}

function wrap(context, words, width) {
  const lines = [""];
  for (const piece of words.match(/[\u3000-\uffef]|[^\s\u3000-\uffef]+\s*|\s+/g)) {
    if (lines.at(-1) && context.measureText(lines.at(-1) + piece).width > width) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}

export function paintAxes(context, spec, { box, x, y, xTicks, yTicks, title }, theme) {
  const { zoom } = theme;
  const bottom = box.top + box.height;
  context.font = theme.font(12);
  context.fillStyle = theme.color("ink");
  context.textBaseline = "middle";
  context.textAlign = "left";
  title.forEach((line, row) => context.fillText(line, 4, (10 + 15 * row) * zoom));
  if (spec.bare) return;
  context.fillStyle = theme.color("muted");
  context.strokeStyle = theme.color("grid");
  context.lineWidth = 1;
  context.beginPath();
  context.textAlign = "center";
  for (const { value, label } of xTicks) {
    const at = Math.round(x.pixel(value)) + 0.5;
    context.moveTo(at, box.top);
    context.lineTo(at, bottom);
    const room = context.canvas.width / devicePixelRatio - context.measureText(label).width / 2;
    context.fillText(label, Math.min(at, room), bottom + 11 * zoom);
  }
  context.textAlign = "right";
  for (const { value, label } of yTicks) {
    const at = Math.round(y.pixel(value)) + 0.5;
    context.moveTo(box.left, at);
    context.lineTo(box.left + box.width, at);
    context.fillText(label, box.left - 5, at);
  }
  context.rect(box.left + 0.5, box.top + 0.5, box.width, box.height);
  context.stroke();
  context.fillStyle = theme.color("ink");
  context.textAlign = "center";
  context.font = theme.font(13);
  context.fillText(spec.x.label, box.left + box.width / 2, bottom + 27 * zoom, box.width);
  const widest = Math.max(
    20 * zoom,
    ...yTicks.map(({ label }) => context.measureText(label).width),
  );
  context.save();
  context.translate(Math.max(8 * zoom, box.left - widest - 14 * zoom), box.top + box.height / 2);
  if (spec.y.label.length > 3) context.rotate(-Math.PI / 2);
  context.fillText(spec.y.label, 0, 0, box.height);
  context.restore();
}
