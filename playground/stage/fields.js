// Grids of numbers as shading and contour lines.

import { at } from "./scene.js";
import { setStroke } from "./shapes.js";

export function gridAt(field, time, last) {
  const array = field.final && time >= last ? field.final : field.values;
  const [, sheets, rows, columns] = array.shape;
  return { data: at(array, 3, time), sheets, rows, columns, extent: field.extent };
}

export function sheetOf(grid, sheet) {
  const size = grid.rows * grid.columns;
  return { ...grid, sheets: 1, data: grid.data.subarray(sheet * size, (sheet + 1) * size) };
}

// `u` and `v` run from 0 to 1 across the grid.
export function valueAt({ data, rows, columns }, sheet, u, v) {
  const across = u * (columns - 1);
  const up = v * (rows - 1);
  const column = Math.min(across | 0, columns - 2);
  const row = Math.max(0, Math.min(up | 0, rows - 2));
  const low = (sheet * rows + row) * columns + column;
  const high = rows > 1 ? low + columns : low;
  const below = data[low] + (across - column) * (data[low + 1] - data[low]);
  const above = data[high] + (across - column) * (data[high + 1] - data[high]);
  return below + (up - row) * (above - below);
}

export function lookUp({ low, high }, { data }, value) {
  const place = Math.max(0, Math.min(1, (value - low) / (high - low))) * (data.length - 1);
  const index = Math.min(place | 0, data.length - 2);
  return data[index] + (place - index) * (data[index + 1] - data[index]);
}

// Writes a grid's shades into a rectangle of an image.
export function shade(image, [left, top, width, height], grid, ramp, colors, strength) {
  const pixels = image.data;
  for (let row = 0; row < height; row++) {
    const v = 1 - (row + 0.5) / height;
    for (let column = 0; column < width; column++) {
      const u = (column + 0.5) / width;
      let best = valueAt(grid, 0, u, v);
      let winner = 0;
      for (let sheet = 1; sheet < grid.sheets; sheet++) {
        const value = valueAt(grid, sheet, u, v);
        if (value > best) {
          best = value;
          winner = sheet;
        }
      }
      const tint = lookUp(ramp, ramp.tint, best);
      const color = colors[grid.sheets > 1 ? winner : Number(tint > 0)];
      const pixel = 4 * ((top + row) * image.width + left + column);
      pixels[pixel] = color[0];
      pixels[pixel + 1] = color[1];
      pixels[pixel + 2] = color[2];
      pixels[pixel + 3] = strength * (grid.sheets > 1 ? ((tint + 1) / 2) ** 2 : Math.abs(tint));
    }
  }
}

// One scratch canvas for each size, since making them is slow.
const scratches = new Map();

export function scratch(width, height) {
  const key = `${width} ${height}`;
  if (!scratches.has(key)) {
    if (scratches.size > 24) scratches.clear();
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const image = new ImageData(width, height);
    const flush = () => (canvas.getContext("2d").putImageData(image, 0, 0), canvas);
    scratches.set(key, { image, flush });
  }
  return scratches.get(key);
}

export function paintGrid(context, grid, ramp, colors, { x, y, theme, moving }) {
  const width = grid.rows === 1 ? 480 : moving ? 80 : 150;
  const height = grid.rows === 1 ? 1 : width;
  const { image, flush } = scratch(width, height);
  shade(
    image,
    [0, 0, width, height],
    grid,
    ramp,
    colors.map(theme.rgb),
    (theme.dark ? 76 : 62) * (height > 1 ? 1 : 0.6),
  );
  const [left, right] = grid.extent.slice(0, 2).map((value) => x.pixel(value));
  const [bottom, top] = grid.extent.slice(2).map((value) => y.pixel(value));
  context.drawImage(flush(), left, top, right - left, bottom - top);
}

export function paintShading(context, layer, view) {
  paintGrid(context, gridAt(layer.field, view.time, view.last), layer.ramp, layer.colors, view);
}

export function paintContour(context, layer, view) {
  const grid = gridAt(layer.field, view.time, view.last);
  const [left, right, bottom, top] = grid.extent;
  const place = (column, row) => [
    view.x.pixel(left + (column / (grid.columns - 1)) * (right - left)),
    view.y.pixel(bottom + (row / Math.max(grid.rows - 1, 1)) * (top - bottom)),
  ];
  const lines =
    grid.sheets > 1 ? borders(grid) : layer.levels.flatMap((level) => crossings(grid, level));
  setStroke(context, layer.stroke, view.theme);
  context.beginPath();
  for (const line of lines) {
    line.forEach((point, i) => context[i ? "lineTo" : "moveTo"](...place(...point)));
  }
  context.stroke();
}

// Marching squares. Pieces are joined end to end, so that a dashed line keeps its dashes.
function crossings({ data, rows, columns }, level) {
  const up = rows > 1 ? columns : 0;
  const ends = new Map();
  const end = (column, row, isUpright) => {
    const key = 2 * (row * columns + column) + isUpright;
    if (!ends.has(key)) {
      const from = row * up + column;
      const share = (level - data[from]) / (data[from + (isUpright ? up : 1)] - data[from]);
      ends.set(key, {
        point: isUpright ? [column, row + share] : [column + share, row],
        links: [],
      });
    }
    return ends.get(key);
  };
  for (let row = 0; row < Math.max(rows - 1, 1); row++) {
    for (let column = 0; column < columns - 1; column++) {
      const i = row * up + column;
      const a = data[i] >= level;
      const b = data[i + 1] >= level;
      const c = data[i + 1 + up] >= level;
      const d = data[i + up] >= level;
      if (a === b && b === c && c === d) continue;
      if (Number.isNaN(data[i] + data[i + 1] + data[i + 1 + up] + data[i + up])) continue;
      const cut = [
        a !== b && end(column, row, 0),
        b !== c && end(column + 1, row, 1),
        c !== d && end(column, row + 1, 0),
        d !== a && end(column, row, 1),
      ].filter(Boolean);
      for (let k = 0; k < cut.length; k += 2) {
        cut[k].links.push(cut[k + 1]);
        cut[k + 1].links.push(cut[k]);
      }
    }
  }
  const lines = [];
  for (const first of [...ends.values()].sort((p, q) => p.links.length - q.links.length)) {
    if (first.seen) continue;
    const line = [];
    let last = first;
    for (let next = first; next; next = next.links.find((link) => !link.seen)) {
      next.seen = true;
      line.push(next.point);
      last = next;
    }
    if (line.length > 2 && last.links.includes(first)) line.push(first.point);
    lines.push(line);
  }
  return lines;
}

// The edge of each sheet's territory is where its lead over all the others is zero.
function borders(grid) {
  const { data, sheets } = grid;
  const size = grid.rows * grid.columns;
  const best = new Float32Array(size).fill(-Infinity);
  const second = new Float32Array(size).fill(-Infinity);
  for (let i = 0; i < data.length; i++) {
    const cell = i % size;
    if (data[i] > second[cell]) {
      second[cell] = Math.min(best[cell], data[i]);
      best[cell] = Math.max(best[cell], data[i]);
    }
  }
  const lead = new Float32Array(size);
  const lines = [];
  for (let sheet = 0; sheet < sheets; sheet++) {
    for (let cell = 0; cell < size; cell++) {
      const value = data[sheet * size + cell];
      lead[cell] = value - (value === best[cell] ? second[cell] : best[cell]);
    }
    lines.push(...crossings({ ...grid, data: lead }, 0));
  }
  return lines;
}
