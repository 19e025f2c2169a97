// One painter for each kind of layer.

import { paintContour, paintShading } from "./fields.js";
import { paintGrip } from "./grip.js";
import { paintNetwork } from "./network.js";
import { at, wordsAt } from "./scene.js";
import { classSprite, setStroke, sizeCanvas, sprite, stamp, trace } from "./shapes.js";

const MANY_POINTS = 400; // beyond this, points are painted once and then copied

function paintCurve(context, layer, { x, y, time, step, theme }) {
  const [xs, ys] = [at(layer.x, 1, time), at(layer.y, 1, time)];
  setStroke(context, layer.stroke, theme);
  context.beginPath();
  let penDown = false;
  for (let i = 0; i < xs.length; i++) {
    if (i && layer.steps?.data[i] > step) {
      const [from, to] = layer.steps.data.subarray(i - 1);
      const part = (values) =>
        values[i - 1] + ((step - from) / (to - from)) * (values[i] - values[i - 1]);
      context.lineTo(x.pixel(part(xs)), y.pixel(part(ys)));
      break;
    }
    const isGap = Number.isNaN(xs[i] + ys[i]);
    if (!isGap) context[penDown ? "lineTo" : "moveTo"](x.pixel(xs[i]), y.pixel(ys[i]));
    penDown = !isGap;
  }
  context.stroke();
}

function paintBand(context, layer, { x, y, theme }) {
  const [xs, low, high] = [layer.x.data, layer.low.data, layer.high.data];
  setStroke(context, layer.stroke, theme);
  context.fillStyle = context.strokeStyle;
  context.beginPath();
  for (let first = 0, end = 0; end <= xs.length; end++) {
    if (!Number.isNaN(low[end] + high[end])) continue;
    for (let i = first; i < end; i++)
      context[i > first ? "lineTo" : "moveTo"](x.pixel(xs[i]), y.pixel(low[i]));
    for (let i = end - 1; i >= first; i--) context.lineTo(x.pixel(xs[i]), y.pixel(high[i]));
    first = end + 1;
  }
  context.fill();
}

export function pointRadius(count, { box, theme }) {
  const size = count > 1500 ? 2.2 : count > 400 ? 3.3 : count > 60 ? 4.2 : count > 16 ? 5.2 : 7;
  return Math.round(2 * size * theme.zoom * (box.width < 330 ? 0.75 : 1)) / 2;
}

function paintPoints(context, layer, view) {
  const { x, y, box, theme, ink } = view;
  const count = layer.slots.data.length;
  const isMany = count > MANY_POINTS;
  const time = count > 1500 ? Math.floor(view.time) : view.time;
  const [xs, ys] = [at(layer.x, 1, time), at(layer.y, 1, time)];
  const radius = pointRadius(count, view);
  const edited = layer.ids && ink.size ? ink : null; // shown as the user left them, not as sent
  const each = (target, imageOf) => {
    for (let i = 0; i < count; i++) {
      const image = !edited?.has(layer.ids.data[i]) && imageOf(i);
      if (image) stamp(target, image, x.pixel(xs[i]), y.pixel(ys[i]));
    }
  };
  const images = [];
  const dots = (target) =>
    each(target, (i) => {
      const [slot, hollow] = [layer.slots.data[i], layer.hollow.data[i]];
      return (images[2 * slot + hollow] ??= classSprite(slot, hollow, radius, theme));
    });
  const marks = (target) => {
    for (const { which, shape, color, opacity } of layer.marks) {
      [target.globalAlpha] = at(opacity, 0, time);
      const image = sprite(shape, color, "mark", radius * 1.25 + (isMany ? 1 : 2), theme);
      const marked = at(which, 1, Math.floor(time));
      each(target, (i) => marked[i] && image);
    }
    target.globalAlpha = 1;
  };
  const moves = layer.x.shape.length > 1;
  if (isMany && !(moves && count <= 1500)) {
    copied(context, view, "marks", layer, `${Math.floor(time)} ${edited?.size}`, marks);
    copied(context, view, "dots", layer, `${moves && time} ${edited?.size}`, dots);
  } else {
    marks(context);
    dots(context);
  }
  const within = (pixel, from, length) =>
    Math.max(from + radius, Math.min(from + length - radius, pixel));
  for (const { point } of edited?.values() ?? []) {
    if (point?.id === undefined) continue;
    const across = within(x.pixel(point.x), box.left, box.width);
    const down = within(y.pixel(point.y), box.top, box.height);
    stamp(context, classSprite(point.slot, point.hollow, radius, theme), across, down);
  }
  if (layer.ids && view.picked) {
    const ring = sprite("circle", "test", "mark", radius + 7, theme);
    stamp(context, ring, x.pixel(view.picked.x), y.pixel(view.picked.y));
  }
}

function paintShares(context, layer, { x, y, theme }) {
  setStroke(context, { color: "paper", width: 1 }, theme);
  layer.shares.data.forEach((share, i) => {
    const centre = [x.pixel(layer.x.data[i]), y.pixel(layer.y.data[i])];
    const radius = Math.max(2.5, (layer.sizes.data.length > 30 ? 8 : 14) * layer.sizes.data[i]);
    for (const [slot, turn] of [1, share].entries()) {
      context.beginPath();
      if (turn < 1) context.moveTo(...centre);
      context.arc(...centre, radius * theme.zoom, -Math.PI / 2, (2 * turn - 0.5) * Math.PI);
      context.fillStyle = theme.color(`class${slot}`);
      context.fill();
      if (!slot) context.stroke();
    }
  });
}

function copied(context, view, name, layer, key, paint) {
  const copy = (view.copies[name] ??= { canvas: document.createElement("canvas") });
  if (copy.layer !== layer || copy.key !== key) {
    copy.context ??= sizeCanvas(copy.canvas, view.width, view.height);
    copy.context.clearRect(0, 0, view.width, view.height);
    paint(copy.context);
    Object.assign(copy, { layer, key });
  }
  context.drawImage(
    copy.canvas,
    0,
    0,
    copy.canvas.width / devicePixelRatio,
    copy.canvas.height / devicePixelRatio,
  );
}

// One that is being dragged waits at the edge, until the axes widen for it.
export function markerPlace(layer, { x, y, time, ink }) {
  const moved = ink.get(layer.handle ? layer.handle.join() : layer.follows)?.point;
  const within = (scale, value) => scale.pixel(Math.max(scale.low, Math.min(scale.high, value)));
  if (moved) return [within(x, moved.x), within(y, moved.y)];
  const [across, up] = [layer.x, layer.y].map((values) => at(values, 0, time)[0]);
  return [x.pixel(across), layer.handle ? within(y, up) : y.pixel(up)];
}

// The first of these heights at which a label is inside the box and clear of those before it.
function clearHeight(heights, left, width, { box, theme, labels }) {
  const tall = 15 * theme.zoom;
  const inside = heights.map((y) =>
    Math.max(box.top + 0.6 * tall, Math.min(box.top + box.height - 0.6 * tall, y)),
  );
  const isClear = (y) =>
    labels.every(
      (other) => Math.abs(other.y - y) >= tall || other.left > left + width || other.right < left,
    );
  const y =
    inside.find((y, i) => Math.abs(y - heights[i]) < tall / 3 && isClear(y)) ??
    inside.find(isClear) ??
    inside[0];
  labels.push({ y, left, right: left + width });
  return y;
}

function paintMarker(context, layer, view) {
  const { box, theme } = view;
  const [across, down] = markerPlace(layer, view);
  if (across < box.left - 1 || across > box.left + box.width + 1) return;
  const radius = { dot: 4, ring: 11, "": 0 }[layer.shape] ?? 8;
  if (radius) {
    trace(context, layer.shape, across, down, radius * theme.zoom);
    setStroke(
      context,
      { color: layer.shape === "ring" ? layer.color : "paper", width: 2.5 },
      theme,
    );
    context.stroke();
    context.fillStyle = theme.color(layer.color);
    if (layer.shape !== "ring") context.fill();
  }
  const words = wordsAt(layer.text, view.time);
  if (!words) return;
  context.font = theme.font(13, 600);
  const width = context.measureText(words).width;
  const gap = (radius + 5) * theme.zoom;
  const offsets = {
    left: [-width - gap, 0],
    right: [gap, 0],
    above: [-width / 2, -(radius + 10) * theme.zoom],
    below: [-width / 2, (radius ? radius + 10 : 20) * theme.zoom],
  };
  const [right, lower] = offsets[layer.side ?? "right"];
  const left = Math.max(box.left + 3, Math.min(box.left + box.width - width - 3, across + right));
  const away = (sign) => [0, 16, 32].map((more) => sign * (Math.abs(lower) + more * theme.zoom));
  const shifts = [1, -1].flatMap((turn) => away(turn * (Math.sign(lower) || 1)));
  const middle = clearHeight(
    shifts.map((shift) => down + shift),
    left,
    width,
    view,
  );
  context.textAlign = "left";
  context.textBaseline = "middle";
  setStroke(context, { color: "paper", width: 3, opacity: 0.8 }, theme);
  context.strokeText(words, left, middle);
  context.globalAlpha = 1;
  context.fillStyle = theme.color(layer.color);
  context.fillText(words, left, middle);
}

export const PAINTERS = {
  shading: paintShading,
  contour: paintContour,
  curve: paintCurve,
  band: paintBand,
  points: paintPoints,
  shares: paintShares,
  marker: paintMarker,
  network: paintNetwork,
  grip: paintGrip,
};
