// The drawing tools. Edits show at once as ink, which stays until a scene includes them.

import { dragged, holdAt, knobsOf } from "./grip.js";
import { markerPlace } from "./layers.js";

const SPRAY_MILLISECONDS = 45;
const WIGGLE = 4; // pixels that a click may wander and still be a click

let strokes = 0;

export class Editor {
  constructor(panel, channel, brushSize, repaint) {
    Object.assign(this, { panel, channel, brushSize, repaint });
    Object.assign(this, { tool: "add", slot: 1, nextId: 0, ink: new Map(), stroke: null });
    const { canvas } = panel;
    const ours = (handle) => (event) => event.pointerId === this.stroke?.pointer && handle(event);
    canvas.addEventListener("pointerdown", (event) => this.begin(event));
    canvas.addEventListener(
      "pointermove",
      ours((event) => this.move(panel.locate(event))),
    );
    canvas.addEventListener(
      "pointerup",
      ours(() => this.end(true)),
    );
    canvas.addEventListener(
      "pointercancel",
      ours(() => this.end(false)),
    );
    // A finger on empty plot scrolls the page, unless it has a brush or something to drag.
    const holdPage = (event) => this.stroke && !this.stroke.isTap && event.preventDefault();
    canvas.addEventListener("touchstart", holdPage, { passive: false });
  }

  update(scene, done, canGrip) {
    if (scene.editing?.dataset !== this.scene?.editing?.dataset)
      Object.assign(this, { slot: 1, picked: null });
    Object.assign(this, { scene, canGrip });
    const tools = scene.editing?.points ? scene.editing.tools : ["add"];
    if (scene.editing && !tools.includes(this.tool)) [this.tool] = tools;
    this.nextId = Math.max(this.nextId, scene.editing?.nextId ?? 0);
    if (this.stroke) return;
    for (const [key, { event }] of this.ink) if (event <= done) this.ink.delete(key);
  }

  // How to paint the boundary's grip, if it has one.
  get grip() {
    return this.canGrip && { isNear: this.isOnLine, line: this.ink.get("line")?.point.line };
  }

  // What a press here would take hold of: a handle, a point or the boundary.
  holdable(spot, reach = 9) {
    const { panel, scene } = this;
    if (!scene.editing) return null;
    const handle = this.handleAt(spot, reach + 4);
    if (handle || !["add", "move"].includes(this.tool)) return handle && { handle };
    const near = spot.inside && panel.nearestPoint(spot, reach);
    const grabbed = (scene.editing.points || near?.id === scene.editing.outlier) && near;
    const grip = this.canGrip && panel.layer("grip");
    // A knob wins over the points beneath it; the bare line does not.
    const hold = grip && holdAt(grip, panel.view, spot, reach - 2);
    const isOnKnob =
      hold &&
      grip.hasKnobs &&
      knobsOf(grip, panel.view).some(
        ([x, y]) => Math.hypot(x - spot.across, y - spot.down) <= reach,
      );
    return grabbed && !isOnKnob ? { grabbed } : hold;
  }

  begin(event) {
    if (this.stroke || event.button || !this.scene?.editing || !this.panel.view) return;
    const spot = this.panel.locate(event);
    const held = this.holdable(spot, event.pointerType === "touch" ? 18 : 9);
    const carried = this.tool === "move" && !held?.grabbed && spot.inside && this.picked;
    this.picked = null;
    const canDraw = spot.inside && this.scene.editing.points && this.tool !== "move";
    if (!held && !carried && !canDraw) return;
    if (event.isTrusted) this.panel.canvas.setPointerCapture(event.pointerId);
    this.panel.heldRanges = this.panel.ranges;
    this.stroke = {
      id: ++strokes,
      pointer: event.pointerId,
      from: spot,
      spot,
      changed: new Map(),
      ...(carried ? { grabbed: carried, moved: true } : held),
    };
    if (carried) this.move(spot);
    else if (!held && this.tool === "add") {
      this.stroke.isTap = event.pointerType === "touch";
      this.stroke.grabbed = this.stroke.added = this.add(spot);
    } else if (!held) {
      this.stroke.isBrush = true;
      this.brush(spot);
      if (this.tool === "spray")
        this.stroke.timer = setInterval(() => this.brush(this.stroke.spot), SPRAY_MILLISECONDS);
    }
    this.repaint();
  }

  move(spot) {
    const { stroke } = this;
    const before = stroke.spot;
    stroke.spot = spot;
    if (stroke.isBrush) return this.sweep(before, spot);
    stroke.moved ||=
      Math.hypot(spot.across - stroke.from.across, spot.down - stroke.from.down) > WIGGLE;
    if (!stroke.moved || stroke.isTap) return undefined;
    if (stroke.line) this.mark("line", { line: dragged(stroke, stroke.from, spot) });
    else if (stroke.handle)
      this.mark(stroke.handle.join(), { ...this.snapped(spot), y: spot.y, handle: stroke.handle });
    else
      this.mark(stroke.grabbed.id, {
        ...stroke.grabbed,
        ...this.snapped(spot, stroke.grabbed.slot),
      });
    return this.report(true);
  }

  end(completed) {
    const { stroke } = this;
    clearInterval(stroke.timer);
    const wasClick = !stroke.moved && !stroke.isBrush && !stroke.handle;
    if (stroke.isTap && !completed) {
      this.ink.delete(stroke.added.id);
      stroke.changed.clear();
    } else if (wasClick && this.tool === "add" && !stroke.added && this.scene.editing?.points) {
      this.add(stroke.from); // a click adds even on top of a point; only a drag moves it
    } else if (wasClick && this.tool === "move") this.picked = stroke.grabbed;
    if (stroke.changed.size || stroke.reported) this.report(false);
    this.stroke = this.panel.heldRanges = null;
    this.repaint();
  }

  handleAt({ across, down }, reach) {
    return this.panel.spec.layers.findLast((layer) => {
      if (!layer.handle) return false;
      const [x, y] = markerPlace(layer, this.panel.view);
      return Math.hypot(x - across, y - down) <= reach;
    })?.handle;
  }

  // Rounded to about a pixel, which keeps links short.
  snapped({ x, y }, slot = this.slot) {
    const { decimals, flat } = this.scene.editing;
    const round = (value, places) => Number(`${Math.round(value * 10 ** places)}e${-places}`);
    return {
      x: round(x, decimals[0]),
      y: flat ? this.scene.classes[slot].height : round(y, decimals[1]),
    };
  }

  inData([x1, y1, x2, y2]) {
    const { x, y } = this.panel.view;
    return [
      [x.value(x1), y.value(y1)],
      [x.value(x2), y.value(y2)],
    ];
  }

  add(spot) {
    const point = { id: this.nextId++, slot: this.slot, hollow: 0, ...this.snapped(spot) };
    this.mark(point.id, point);
    return point;
  }

  mark(key, point) {
    this.ink.set(key, { point, event: Infinity });
    this.stroke.changed.set(key, point);
  }

  // A quick swipe reports few positions, so the brush fills in between them.
  sweep(from, to) {
    const length = Math.hypot(to.across - from.across, to.down - from.down);
    const isSpray = this.tool === "spray";
    this.stroke.swept = (this.stroke.swept ?? 0) + length;
    const dabs = isSpray
      ? Math.floor(this.stroke.swept / 14)
      : Math.ceil((2 * length) / this.brushSize());
    this.stroke.swept %= 14;
    for (let dab = 1; dab <= dabs; dab++) {
      const between = (name) => from[name] + (dab / dabs) * (to[name] - from[name]);
      this.brush({ across: between("across"), down: between("down") });
    }
  }

  brush(centre) {
    const { panel } = this;
    if (this.tool === "spray") {
      const [distance, angle] = [
        this.brushSize() * Math.sqrt(Math.random()),
        2 * Math.PI * Math.random(),
      ];
      const x = panel.view.x.value(centre.across + distance * Math.cos(angle));
      const y = panel.view.y.value(centre.down + distance * Math.sin(angle));
      if (
        [x, y].every(
          (value, axis) => value > panel.ranges[axis][0] && value < panel.ranges[axis][1],
        )
      )
        this.add({ x, y });
    } else {
      for (const point of [...panel.points()]) {
        if (panel.distance(point, centre) > this.brushSize()) continue;
        const y = this.scene.editing.flat ? this.scene.classes[this.slot].height : point.y;
        if (this.tool === "erase") this.mark(point.id, null);
        else if (point.slot !== this.slot) this.mark(point.id, { ...point, y, slot: this.slot });
      }
    }
    if (this.stroke.changed.size) this.report(true);
  }

  report(live) {
    const { stroke } = this;
    const event = {
      type: "edit",
      stroke: stroke.id,
      live,
      ranges: this.panel.ranges,
      points: {},
      handles: {},
    };
    for (const [key, point] of stroke.changed) {
      if (point?.line) event.line = this.inData(point.line);
      else if (point?.handle)
        event.handles[key] = [...point.handle, point.x, this.snapped(point).y];
      else
        event.points[key] = point && [point.x, this.scene.editing.flat ? 0 : point.y, point.slot];
    }
    const merge = (waiting) =>
      waiting.stroke === stroke.id &&
      Object.assign(waiting, {
        live,
        line: event.line ?? waiting.line,
        points: { ...waiting.points, ...event.points },
        handles: { ...waiting.handles, ...event.handles },
      });
    const number = this.channel.send(event, merge, !stroke.reported && this.channel.isHeldUp());
    for (const key of stroke.changed.keys()) this.ink.get(key).event = number;
    stroke.changed.clear();
    stroke.reported = true;
    this.repaint();
  }
}
