// Columns of thumbnails, joined by edges whose colour and width show a number.

import { gridAt, scratch, shade, sheetOf } from "./fields.js";
import { at, format } from "./scene.js";

const WIDTHS = [0.4, 0.8, 1.3, 2, 3];

function arrange({ columns }, { box, theme }) {
  const tallest = Math.max(...columns.map(({ names }) => names.length));
  const margin = 34 * theme.zoom; // for the features' names
  const pitch = Math.min(box.height / tallest, 76 * theme.zoom);
  const size = Math.floor(
    Math.min(pitch - 3, (box.width - margin) / columns.length / 1.7, 46 * theme.zoom),
  );
  const stride = (box.width - margin - size - 4) / (columns.length - 1);
  const place = (depth, unit) => ({
    left: Math.round(box.left + margin + depth * stride),
    middle: Math.round(
      box.top + box.height / 2 + (unit - (columns[depth].names.length - 1) / 2) * pitch,
    ),
  });
  return { size, place };
}

function* edges({ columns }, { size, place }, time) {
  for (let depth = 1; depth < columns.length; depth++) {
    const { names, sources } = columns[depth];
    const weights = at(columns[depth].weights, 2, time);
    for (let unit = 0; unit < names.length; unit++) {
      const to = place(depth, unit);
      for (let source = 0; source < columns[depth - 1].names.length; source++) {
        const from = place(depth - 1, source);
        yield {
          ends: [from.left + size, from.middle, to.left, to.middle],
          weight: weights[unit * (sources.length + 1) + source + 1],
          from: sources[source],
          to: names[unit],
        };
      }
    }
  }
}

function paintEdges(context, layer, layout, { time, theme }) {
  for (const { ends, weight } of edges(layer, layout, time)) {
    // One short stroke at a time: a single path of crossing lines is far slower to fill.
    const grade = Math.min(WIDTHS.length - 1, Math.floor(Math.sqrt(Math.abs(weight)) * 2));
    context.strokeStyle = theme.color(layer.colors[Number(weight > 0)]);
    context.lineWidth = WIDTHS[grade] * Math.min(theme.zoom, layout.size / 30);
    context.globalAlpha = 0.35 + 0.1 * grade;
    context.beginPath();
    context.moveTo(ends[0], ends[1]);
    context.lineTo(ends[2], ends[3]);
    context.stroke();
  }
  context.globalAlpha = 1;
}

export function paintNetwork(context, layer, view) {
  const { time, last, theme } = view;
  const layout = arrange(layer, view);
  const { size, place } = layout;
  paintEdges(context, layer, layout, view);
  const colors = layer.colors.map(theme.rgb);
  const cell = Math.min(size, 26);
  context.font = theme.font(12);
  context.textAlign = "right";
  context.textBaseline = "middle";
  context.lineWidth = 1;
  context.strokeStyle = theme.color("muted");
  layer.columns.forEach(({ field, ramp, names }, depth) => {
    const grid = gridAt(field, time, last);
    const { image, flush } = scratch(cell, cell * names.length);
    names.forEach((_, unit) =>
      shade(image, [0, unit * cell, cell, cell], sheetOf(grid, unit), ramp, colors, 230),
    );
    const strip = flush();
    names.forEach((name, unit) => {
      const { left, middle } = place(depth, unit);
      const top = middle - Math.floor(size / 2);
      context.drawImage(strip, 0, unit * cell, cell, cell, left, top, size, size);
      context.strokeRect(left - 0.5, top - 0.5, size + 1, size + 1);
      context.fillStyle = theme.color("ink");
      if (!depth) context.fillText(name, left - 4, middle, 30 * theme.zoom);
    });
  });
}

export function unitPlaces(layer, view) {
  const { size, place } = arrange(layer, view);
  return layer.columns
    .flatMap(({ names }, depth) => names.map((_, unit) => place(depth, unit)))
    .map(({ left, middle }) => [left + size / 2, middle]);
}

// What lies under the pointer: a unit, which the large plot then shows, or an edge.
export function hoverNetwork(layer, view, across, down) {
  const layout = arrange(layer, view);
  const frame = Math.floor(view.time);
  for (const [depth, column] of layer.columns.entries()) {
    for (const [unit, name] of column.names.entries()) {
      const { left, middle } = layout.place(depth, unit);
      if (across < left || across > left + layout.size || Math.abs(down - middle) > layout.size / 2)
        continue;
      const sources = depth ? ["b", ...column.sources.map((source) => `w(${source})`)] : [];
      const weights = depth ? at(column.weights, 2, frame).subarray(unit * sources.length) : [];
      const lines = sources.map((source, j) => `${source} = ${format(weights[j])}`);
      return {
        lines: [name, ...lines],
        spotlight: { ...column, unit, name, colors: layer.colors },
      };
    }
  }
  let nearest = { distance: 5 };
  for (const edge of edges(layer, layout, frame)) {
    const [x1, y1, x2, y2] = edge.ends;
    const share = (across - x1) / (x2 - x1);
    const distance =
      (Math.abs(y1 + share * (y2 - y1) - down) * (x2 - x1)) / Math.hypot(x2 - x1, y2 - y1);
    if (share > 0 && share < 1 && distance < nearest.distance) nearest = { ...edge, distance };
  }
  return {
    lines: nearest.ends ? [`${nearest.from} → ${nearest.to}: ${format(nearest.weight)}`] : [],
  };
}
