// One canvas: its axes, its layers, and what to say about the spot under the pointer.

import { layOut, paintAxes } from "./axes.js";
import { gridAt, lookUp, paintGrid, sheetOf, valueAt } from "./fields.js";
import { knobsOf } from "./grip.js";
import { markerPlace, PAINTERS } from "./layers.js";
import { hoverNetwork, unitPlaces } from "./network.js";
import { at, format, wordsAt } from "./scene.js";
import { sizeCanvas } from "./shapes.js";

function nearest(values, wanted) {
  const distances = values.map((value) => Math.abs(value - wanted));
  return distances.indexOf(Math.min(...distances));
}

export class Panel {
  constructor(name) {
    this.element = Object.assign(document.createElement("div"), { className: "panel" });
    this.canvas = this.element.appendChild(document.createElement("canvas"));
    this.canvas.dataset.testid = name;
    this.canvas.setAttribute("role", "application");
    this.backdrop = document.createElement("canvas");
    this.heldRanges = null; // while the user draws, the axes stay as they were
  }

  show(spec, theme) {
    this.spec = spec;
    this.theme = theme;
    this.layout = null;
    this.canvas.setAttribute("aria-label", spec.title || `${spec.x.label}, ${spec.y.label}`);
  }

  get ranges() {
    return this.heldRanges ?? [this.spec.x.range, this.spec.y.range];
  }

  arrange() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width < 100 || height < 70) return;
    this.context = sizeCanvas(this.canvas, width, height);
    const backdrop = sizeCanvas(this.backdrop, width, height);
    this.layout = {
      ...layOut(backdrop, this.spec, this.ranges, width, height, this.theme),
      width,
      height,
      copies: {},
    };
    paintAxes(backdrop, this.spec, this.layout, this.theme);
    const { box } = this.layout;
    this.canvas.dataset.box = [box.left, box.top, box.width, box.height];
    this.canvas.dataset.ranges = this.ranges;
  }

  // `moment` holds the playhead, the user's unsent ink and a unit to show instead of the model.
  paint(moment) {
    if (!this.layout) this.arrange();
    if (!this.layout) return;
    const { context, spec } = this;
    const view = (this.view = { ...this.layout, ...moment, theme: this.theme, labels: [] });
    const { box } = view;
    context.clearRect(0, 0, view.width, view.height);
    context.drawImage(
      this.backdrop,
      0,
      0,
      this.canvas.width / devicePixelRatio,
      this.canvas.height / devicePixelRatio,
    );
    const spotlight = spec.place === "main" && moment.spotlight;
    for (const layer of spec.layers) {
      context.save();
      if (layer.kind !== "marker") {
        context.beginPath();
        context.rect(box.left, box.top, box.width, box.height);
        context.clip();
      }
      if (!spotlight || layer.kind === "points") PAINTERS[layer.kind](context, layer, view);
      else if (layer.kind === "shading") {
        const grid = sheetOf(gridAt(spotlight.field, view.time, view.last), spotlight.unit);
        paintGrid(context, grid, spotlight.ramp, spotlight.colors, view);
      }
      context.restore();
    }
  }

  locate({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const [across, down] = [clientX - left, clientY - top];
    const { box, x, y } = this.view;
    const inside =
      across >= box.left &&
      across <= box.left + box.width &&
      down >= box.top &&
      down <= box.top + box.height;
    return { across, down, inside, x: x.value(across), y: y.value(down) };
  }

  layer(kind) {
    return this.spec.layers.find((layer) => layer.kind === kind);
  }

  hover(spot, scene) {
    if (!spot.inside) return { lines: [] };
    if (this.layer("network"))
      return hoverNetwork(this.layer("network"), this.view, spot.across, spot.down);
    if (this.spec.timeline) return { lines: this.timelineLines(spot, scene) };
    if (this.spec.columns)
      return { lines: this.spec.columns.lines[nearest(this.spec.columns.at, spot.x)] };
    const near = this.nearestPoint(spot);
    const { x, y } = near ?? spot;
    const about = ({ slot, hollow }) =>
      `${scene.classes[slot].name} · ${scene.labels[hollow ? "test" : "training"]}`;
    const lines = near ? [near.words ?? about(near)] : [];
    lines.push(`${this.spec.x.label} = ${near ? format(x, 7) : this.view.x.words(x)}`);
    if (!this.spec.y.ticks)
      lines.push(`${this.spec.y.label} = ${near ? format(y, 7) : this.view.y.words(y)}`);
    return { lines: [...lines, ...this.shadingLines(x, y, scene)] };
  }

  timelineLines({ x }, { steps }) {
    const frame = nearest(steps, x);
    const values = this.spec.timeline.map(
      ({ label, values }) => `${label}: ${wordsAt(values, frame)}`,
    );
    return [`${this.spec.x.label} ${steps[frame]}`, ...values];
  }

  shadingLines(x, y, { labels }) {
    const layer = this.layer("shading");
    if (!layer) return [];
    const grid = gridAt(layer.field, this.view.time, this.view.last);
    const [left, right, bottom, top] = grid.extent;
    const unit = (share) => Math.max(0, Math.min(1, share));
    return layer.reads.map((name, sheet) => {
      const value = valueAt(
        grid,
        sheet,
        unit((x - left) / (right - left)),
        unit((y - bottom) / (top - bottom)),
      );
      if (Number.isNaN(value)) return `${name}: ${labels.undefined}`;
      if (!layer.ramp.reads) return `${name} ≈ ${value.toFixed(2).replace("-", "−")}`;
      const percent = Math.round(100 * lookUp(layer.ramp, layer.ramp.reads, value));
      return `${name} ${{ 0: "< 1", 100: "> 99" }[percent] ?? `≈ ${percent}`}%`;
    });
  }

  // The points as they are on screen, which includes ink that the server has not yet seen.
  *points() {
    const { x, y, words = [] } = this.layer("shares") ?? {};
    yield* words.map((each, i) => ({ x: x.data[i], y: y.data[i], words: each }));
    const layer = this.layer("points");
    if (!layer) return;
    const { time, ink } = this.view;
    const [xs, ys] = [at(layer.x, 1, time), at(layer.y, 1, time)];
    for (let i = 0; i < xs.length; i++) {
      const id = layer.ids?.data[i];
      if (!ink.has(id))
        yield { id, x: xs[i], y: ys[i], slot: layer.slots.data[i], hollow: layer.hollow.data[i] };
    }
    for (const { point } of layer.ids ? ink.values() : []) if (point?.id !== undefined) yield point;
  }

  // The places worth visiting from the keyboard, in pixels.
  targets() {
    const { view } = this;
    if (this.layer("network")) return unitPlaces(this.layer("network"), view);
    if (this.spec.columns)
      return this.spec.columns.at.map((x) => [view.x.pixel(x), view.box.top + view.box.height / 2]);
    const handles = this.spec.layers
      .filter(({ handle }) => handle)
      .map((layer) => markerPlace(layer, view));
    const knobs = view.grip && this.layer("grip") ? knobsOf(this.layer("grip"), view) : [];
    const points = [...this.points()].map(({ x, y }) => [view.x.pixel(x), view.y.pixel(y)]);
    return [...handles, ...knobs, ...points.sort(([a], [b]) => a - b)];
  }

  distance(point, { across, down }) {
    return Math.hypot(this.view.x.pixel(point.x) - across, this.view.y.pixel(point.y) - down);
  }

  nearestPoint(spot, reach = 9) {
    let found = null;
    for (const point of this.points()) {
      const distance = this.distance(point, spot);
      if (distance <= reach) [found, reach] = [point, distance];
    }
    return found;
  }
}
