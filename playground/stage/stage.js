// The stage: takes each scene from Python and ties player, panels and editor together.

import { Advice } from "./advice.js";
import { Captions, setText } from "./captions.js";
import { Channel } from "./channel.js";
import { keep, recall } from "./drafts.js";
import { Editor } from "./editor.js";
import { MARKUP } from "./markup.js"; // stage.html and stage.css
import { Panel } from "./panel.js";
import { savePicture } from "./picture.js";
import { Player } from "./player.js";
import { unpack } from "./scene.js";
import { themeOf } from "./shapes.js";
import { Toolbar } from "./toolbar.js";

const channel = new Channel(); // outlives a stage, so that no edit is lost with one

// Puts a stage in the element. `send` takes batches of events; without it, nothing can be edited.
// `revealView` is called once a newly opened view has had time to arrive.
export function mount(element, send, revealView) {
  const stage = new Stage(element.attachShadow({ mode: "open" }), Boolean(send), revealView);
  channel.deliver = (batch) => {
    stage.markBusy();
    send(batch);
  };
  return { show: (header, body) => stage.show(header, body), dispose: () => stage.dispose() };
}

class Stage {
  constructor(shadow, isLive, revealView) {
    Object.assign(this, { isLive, revealView });
    shadow.innerHTML = MARKUP;
    this.root = shadow.querySelector("section");
    const parts = new Map(
      [...this.root.querySelectorAll("[data-testid]")].map((node) => [node.dataset.testid, node]),
    );
    const part = (this.part = (name) =>
      parts.get(name) ?? this.root.querySelector(`[data-testid="${name}"]`));

    this.panels = new Map();
    this.resizer = new ResizeObserver((entries) => this.resized(entries));
    this.player = new Player(
      part,
      () => this.paint(),
      () => this.reportStep(),
    );
    this.editor = new Editor(
      this.panel("plot"),
      channel,
      () => Number(part("brush").value),
      () => this.inked(),
    );
    this.toolbar = new Toolbar(part, this.editor, channel);
    part("undo").hidden = part("redo").hidden = !isLive;
    this.advice = new Advice(
      part,
      (event) => this.editor.stroke || this.send(event),
      () => this.markBusy(),
    );
    this.captions = new Captions(part);
    part("picture").onclick = () =>
      savePicture([part("classes"), ...part("body").children], this.theme);

    this.listening = new AbortController();
    const { signal } = this.listening;
    addEventListener("keydown", (event) => this.pressed(event), { signal });
    addEventListener("popstate", () => this.send({ type: "navigate", query: location.search }), {
      signal,
    });
    const redraw = () => this.scene && this.present(this.header);
    document.fonts.addEventListener("loadingdone", redraw, { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, { signal });
  }

  send(event) {
    if (this.isLive) channel.send(event);
  }

  dispose() {
    this.player.stop();
    this.advice.cancel();
    this.listening.abort();
    this.resizer.disconnect();
  }

  async show(header, body) {
    const done = channel.acknowledge(header);
    if (header.recall && header.recall !== this.recalled)
      this.send({ type: "recall", query: recall(header.recall) });
    this.recalled = header.recall;
    const isKept = !header.draft || keep(header.draft);
    const before = this.header;
    // The answer to a question about this very scene comes without it.
    if (!body.length && header.scene !== before?.scene) return;
    this.latest = header;
    const scene = header.scene === before?.scene ? this.scene : await unpack(body);
    if (header !== this.latest) return;
    Object.assign(this, { scene, header });
    this.part("unsaved").textContent = isKept ? "" : scene.labels.unsaved;
    this.editor.update(scene, done);
    this.present(before);
    this.advice.show(header);
    Object.assign(this.root.dataset, { scene: header.scene, points: scene.points });
    const hasNewView = before && header.view && header.view !== before.view;
    if (hasNewView && header.layout === "page") this.awaitView();
    this.markBusy();
  }

  awaitView() {
    clearTimeout(this.revealing);
    this.revealing = setTimeout(() => {
      this.revealView?.();
      this.revealing = null;
      this.markBusy();
    }, 200);
  }

  markBusy() {
    this.root.ariaBusy = String(
      Boolean(channel.queue.length || this.revealing || this.advice.timer),
    );
  }

  present(before) {
    const { scene, header, part, root, player } = this;
    Object.assign(root.dataset, { layout: header.layout, wide: Boolean(scene.panels[0].y.ticks) });
    if (header.language) document.documentElement.lang = header.language;
    root.ariaLabel = scene.labels.stage;
    const theme = (this.theme = themeOf(root, scene, this.zoom));
    root.style.setProperty("--zoom", theme.zoom);
    for (const name of Object.keys(scene.colors))
      root.style.setProperty(`--${name}`, theme.color(name));
    for (const node of root.querySelectorAll("[data-label]"))
      node.title = node.ariaLabel = scene.labels[node.dataset.label];
    for (const node of root.querySelectorAll("[data-text]"))
      setText(node, scene.labels[node.dataset.text]);
    part("undo").disabled = !header.undo;
    part("redo").disabled = !header.redo;
    this.toolbar.show(scene, theme);
    this.captions.show(scene, theme);
    this.placePanels();

    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const [wasAtEnd, step, playing] = [
      player.time >= player.last,
      player.steps && player.step,
      player.playing,
    ];
    player.steps = scene.steps;
    player.last = scene.steps.length - 1;
    if (header.serial === before?.serial)
      player.load(scene, wasAtEnd ? player.last : player.frameOf(step), playing);
    else if (header.start === null || (calm && header.play)) player.load(scene, player.last, false);
    else player.load(scene, player.frameOf(header.start), header.play);
  }

  // The presenter view is as large as there is room for.
  get zoom() {
    const room = Math.round(this.root.clientWidth / 78) / 10;
    return this.header.layout === "presenter" ? Math.max(1, Math.min(1.5, room)) : 1;
  }

  panel(name) {
    if (!this.panels.has(name)) {
      const panel = new Panel(name);
      this.panels.set(name, panel);
      this.resizer.observe(panel.element);
      panel.canvas.addEventListener("pointermove", (event) => this.hover(panel, event));
      panel.canvas.addEventListener("pointerleave", () => this.hover(panel, null));
      panel.canvas.addEventListener("click", (event) => {
        const { inside, x, y } = panel.locate(event);
        if (inside && panel.spec.clicks) this.send({ type: panel.spec.clicks, at: [x, y] });
        if (inside && panel.spec.timeline) this.player.restAt(this.player.frameOf(x));
      });
    }
    return this.panels.get(name);
  }

  placePanels() {
    this.shown = this.scene.panels.map((spec) => {
      this.panel(spec.name).show(spec, this.theme);
      return this.panel(spec.name);
    });
    for (const place of ["main", "middle", "side"]) {
      const holder = this.part(place);
      const wanted = this.shown
        .filter(({ spec }) => spec.place === place)
        .map(({ element }) => element);
      // Moving a canvas would end a drag on it.
      const isSame =
        wanted.length === holder.children.length &&
        wanted.every((node, i) => node === holder.children[i]);
      if (!isSame) holder.replaceChildren(...wanted);
    }
    this.root.dataset.middle = this.part("middle").children.length;
  }

  resized(entries) {
    const stale = (this.shown ?? []).filter(
      ({ element, layout }) =>
        entries.some(({ target }) => target === element) &&
        (layout?.width !== element.clientWidth || layout?.height !== element.clientHeight),
    );
    for (const panel of stale) panel.layout = null;
    if (stale.length) this.paint();
    if (this.scene && this.zoom !== this.theme.zoom)
      requestAnimationFrame(() => this.present(this.header));
  }

  paint(panels = this.shown) {
    const { time, last, playing, step } = this.player;
    const { steps } = this.scene;
    const frame = Math.floor(time);
    this.captions.moveTo(frame);
    const between = step + (time - frame) * ((steps[frame + 1] ?? step) - step);
    const moving = playing || Boolean(this.editor.stroke);
    const moment = {
      time,
      last,
      step: between,
      moving,
      ink: this.editor.ink,
      spotlight: this.spotlight,
    };
    for (const panel of panels) panel.paint(moment);
    if (this.root.dataset.step !== String(step)) this.root.dataset.step = step;
  }

  inked() {
    this.inking ??= requestAnimationFrame(() => {
      this.inking = null;
      this.paint([this.panel("plot")]);
    });
  }

  // Views beneath the stage show the step at which it rests.
  reportStep() {
    clearTimeout(this.reporting);
    this.reporting = setTimeout(() => {
      const { step, playing } = this.player;
      const { shownStep = null, serial } = this.header;
      if (shownStep !== null && step !== shownStep && !playing)
        this.send({ type: "rest", step, serial });
    }, 60);
  }

  hover(panel, event) {
    if (!panel.view) return;
    const { editor, part } = this;
    const spot = event && panel.locate(event);
    const { lines = [], spotlight } = spot && !editor.stroke ? panel.hover(spot, this.scene) : {};
    const origin = this.root.getBoundingClientRect();
    const [across, down] = event
      ? [event.clientX - origin.left, event.clientY - origin.top]
      : [0, 0];
    const tip = part("tip");
    tip.hidden = !lines.length;
    tip.textContent = lines.join("\n");
    const fitsRight = across + 16 + tip.offsetWidth < origin.width;
    tip.style.left = `${Math.max(0, fitsRight ? across + 16 : across - 16 - tip.offsetWidth)}px`;
    tip.style.top = `${Math.max(0, Math.min(down + 14, origin.height - tip.offsetHeight))}px`;

    const isPlot = panel === editor.panel;
    const ring = part("brush-ring");
    ring.hidden = !(isPlot && spot?.inside && !part("brush").hidden);
    ring.style.cssText = `left:${across}px;top:${down}px;width:${2 * editor.brushSize()}px`;
    const canDrag =
      isPlot &&
      spot &&
      this.scene.editing &&
      ring.hidden &&
      (editor.handleAt(spot, 13) || panel.nearestPoint(spot));
    panel.canvas.style.cursor = canDrag
      ? "grab"
      : (panel.spec.clicks && this.isLive) || (isPlot && this.scene.editing)
        ? "crosshair"
        : "";
    if (spotlight?.name !== this.spotlight?.name) {
      this.spotlight = spotlight;
      this.root.dataset.spotlight = spotlight?.name ?? "";
      this.paint([editor.panel]);
    }
  }

  pressed(event) {
    const [target] = event.composedPath();
    if (!this.scene || event.altKey || document.querySelector('[role="dialog"]')) return;
    const isTyping = target.matches?.(
      "textarea, select, canvas, [contenteditable], input:not([type=range], [type=checkbox], [type=radio])",
    );
    if (isTyping) return;
    let action;
    if (event.ctrlKey || event.metaKey) {
      const type = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
      action = type && (() => this.send({ type }));
    } else if (
      this.root.contains(target)
        ? !(event.key === " " && target.matches("button"))
        : !target.closest?.("button, input, a, summary, [role=slider], [role=radio], [role=region]")
    ) {
      action = target === this.part("brush") ? null : this.player.actionFor(event.key);
    }
    if (!action) return;
    event.preventDefault();
    action();
  }
}
