// The stage: takes each scene from Python and ties player, panels and editor together.

import { Advice } from "./advice.js";
import { Captions, setText } from "./captions.js";
import { Channel } from "./channel.js";
import { Cursor } from "./cursor.js";
import { keep, recall } from "./drafts.js";
import { Editor } from "./editor.js";
import { Inspector } from "./inspector.js";
import { listenForKeys } from "./keys.js";
import { Layout } from "./layout.js";
import { STAGE } from "./markup.js"; // stage.html and stage.css
import { Panel } from "./panel.js";
import { savePicture } from "./picture.js";
import { Player } from "./player.js";
import { unpack } from "./scene.js";
import { themeOf } from "./shapes.js";
import { Sketch } from "./sketch.js";
import { finishKeying, isKeying, Slider } from "./slider.js";
import { Sweep } from "./sweep.js";
import { Toolbar } from "./toolbar.js";

// These outlive a stage, so that no edit is lost with one.
const channel = new Channel();
const sweep = new Sweep(channel);

// Puts a stage in the element. Without a `page` around it, nothing can be edited. That has
// `send(batch, isUrgent)` for events, `isHeldUp()` by long work, `onRoom(box)` for the place that
// is left free beside the plot, `onTheme(isDark)`, and `onWords(html)` for the open view's words while a slider is held.
export function mount(element, page) {
  const stage = (sweep.stage = new Stage(element.attachShadow({ mode: "open" }), page));
  channel.deliver = (batch, isUrgent) => {
    stage.markBusy();
    page.send(batch, isUrgent);
  };
  channel.isHeldUp = () => page.isHeldUp();
  return { show: (header, body) => stage.show(header, body), dispose: () => stage.dispose() };
}

export function mountSlider(element) {
  return new Slider(element.attachShadow({ mode: "open" }), channel, sweep, () =>
    sweep.stage?.markBusy(),
  );
}

class Stage {
  constructor(shadow, page) {
    shadow.innerHTML = STAGE;
    Object.assign(this, { page, root: shadow.querySelector("section") });
    const parts = new Map(
      [...this.root.querySelectorAll("[data-testid]")].map((node) => [node.dataset.testid, node]),
    );
    const part = (this.part = (name) =>
      parts.get(name) ?? this.root.querySelector(`[data-testid="${name}"]`));
    this.listening = new AbortController();
    const { signal } = this.listening;
    const send = (event) => this.send(event);

    this.panels = new Map();
    this.resizer = new ResizeObserver((entries) => this.resized(entries));
    this.layout = new Layout(this.root, part, (box) => page?.onRoom(box), signal);
    this.inspector = new Inspector(this, signal);
    this.cursor = new Cursor(this);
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
    this.sketch = new Sketch(this.panel("plot"), send, () => this.inked());
    this.toolbar = new Toolbar(this.root, part, this.editor, send);
    part("undo").hidden = part("redo").hidden = !page;
    this.advice = new Advice(
      part,
      (event) => this.editor.stroke || sweep.gesture || send(event),
      () => this.markBusy(),
    );
    this.captions = new Captions(part);
    const pictured = ["classes", "main", "numbers", "legend", "headline", "middle", "side"].map(
      part,
    );
    part("picture").onclick = () => savePicture(pictured, this.theme);

    listenForKeys(this.root, this.player, send, signal);
    addEventListener("pointerdown", finishKeying, { capture: true, signal });
    addEventListener("popstate", () => send({ type: "navigate", query: location.search }), {
      signal,
    });
    document.fonts.addEventListener("loadingdone", () => this.scene && this.draw(), { signal });
    this.root.addEventListener("transitionend", () => this.restyled());
  }

  send(event) {
    finishKeying();
    if (this.page) channel.send(event);
  }

  dispose() {
    this.player.stop();
    this.advice.cancel();
    this.listening.abort();
    this.resizer.disconnect();
  }

  // The step at which the user has paused, or null at the end and while playing.
  get restingStep() {
    const { playing, step } = this.player;
    return playing || step >= this.scene.lastStep ? null : step;
  }

  async show(header, body) {
    const done = channel.acknowledge(header);
    if (header.recall && header.recall !== this.recalled)
      this.send({ type: "recall", query: recall(header.recall) });
    this.recalled = header.recall;
    const isKept = !header.draft || keep(header.draft);
    // The answer to a question about a scene comes without that scene.
    const hasScene = body.length && !header.sweep;
    if (!hasScene && header.scene !== this.latest?.scene) return;
    if (header.scene !== this.latest?.scene) this.unpacking = unpack(body);
    this.latest = header;
    const scene = await this.unpacking;
    sweep.receive(header, body, done);
    if (header !== this.latest || !this.root.isConnected) return;
    Object.assign(this, { settled: scene, header });
    setText(this.part("unsaved"), isKept ? "" : scene.labels.unsaved);
    this.editor.update(scene, done, header.canGrip);
    this.present();
  }

  // A slider can move several times between two frames.
  update() {
    this.updating ??= requestAnimationFrame(() => {
      this.updating = null;
      if (this.header) this.present();
    });
  }

  // Shows the picture for a slider that is held, or else Python's latest scene.
  present() {
    const { header, player, root } = this;
    const picture = sweep.gesture?.picture;
    const [scene, serial] = picture ? [picture.scene, null] : [this.settled, header.serial];
    if (picture !== this.picture) this.page?.onWords(picture?.words);
    this.picture = picture;
    this.part("undo").disabled = !header.undo;
    this.part("redo").disabled = !header.redo;
    this.advice.show(picture ? {} : header);
    this.layout.show(header, Boolean(picture));
    if (scene !== this.scene || serial !== this.serial) {
      const isSameRun = this.scene && serial === this.serial;
      const [playing, step] = [player.playing, isSameRun && player.step];
      const wasAtEnd = isSameRun && step >= this.scene.lastStep;
      Object.assign(this, { scene, serial });
      this.dress();
      const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      if (isSameRun) player.load(scene, wasAtEnd ? null : step, playing);
      else if (picture || (calm && header.play)) player.load(scene, null, false);
      else player.load(scene, header.start, header.play);
    }
    const name = picture ? `${header.scene}-${sweep.count}-${sweep.gesture.shown}` : header.scene;
    Object.assign(root.dataset, { scene: name, points: scene.points });
    this.reportStep();
  }

  markBusy() {
    const waits = channel.queue.length || this.advice.timer || this.reporting || isKeying();
    this.root.ariaBusy = String(Boolean(waits || this.latest !== this.header));
  }

  // Everything but the playhead.
  dress() {
    const { scene, header, root } = this;
    const theme = themeOf(root, scene);
    const look = [theme.dark, theme.zoom, header.language].join();
    this.theme = theme;
    if (look !== this.look) {
      this.look = look;
      this.page?.onTheme(theme.dark);
      if (header.language) document.documentElement.lang = header.language;
      root.ariaLabel = scene.labels.stage;
      for (const name of Object.keys(scene.colors))
        root.style.setProperty(`--${name}`, theme.color(name));
      for (const node of root.querySelectorAll("[data-label]"))
        node.title = node.ariaLabel = scene.labels[node.dataset.label];
      for (const node of root.querySelectorAll("[data-text]"))
        setText(node, scene.labels[node.dataset.text]);
    }
    this.sketch.clicks = scene.guessing;
    root.dataset.alone = scene.isAlone;
    this.part("transport").hidden = !scene.hasPlayer;
    this.toolbar.show(scene, theme);
    this.captions.show(scene, theme);
    this.placePanels();
  }

  draw() {
    this.dress();
    this.paint();
  }

  // After a switch of theme, or of the size of type.
  restyled() {
    if (!this.scene || !this.root.isConnected) return;
    const { dark, zoom } = themeOf(this.root, this.scene);
    if (dark !== this.theme.dark) this.send({ type: "theme", dark });
    if (dark !== this.theme.dark || zoom !== this.theme.zoom) this.draw();
  }

  panel(name) {
    if (!this.panels.has(name)) {
      const panel = new Panel(name);
      this.panels.set(name, panel);
      this.resizer.observe(panel.element);
      this.inspector.watch(panel);
      this.cursor.watch(panel);
      let pressed;
      panel.canvas.addEventListener("pointerdown", (event) => (pressed = event));
      panel.canvas.addEventListener("click", (event) => {
        const { inside, x, y } = panel.locate(event);
        const isDrag = pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) > 10;
        if (inside && panel.spec.clicks && !isDrag)
          this.send({ type: "click", panel: name, at: [x, y] });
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
    Object.assign(this.root.dataset, {
      middle: this.part("middle").children.length,
      panels: this.shown.length,
    });
  }

  resized(entries) {
    const stale = (this.shown ?? []).filter(
      ({ element, layout }) =>
        entries.some(({ target }) => target === element) &&
        (layout?.width !== element.clientWidth || layout?.height !== element.clientHeight),
    );
    for (const panel of stale) panel.layout = null;
    if (stale.length) this.paint();
    if (this.scene) requestAnimationFrame(() => this.restyled());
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
      spotlight: this.inspector.spotlight,
      grip: this.editor.grip,
      picked: this.editor.picked,
    };
    for (const panel of panels) panel.paint(moment);
    this.sketch.paint(this.editor.panel);
    const { dataset } = this.root;
    const cost = String(this.scene.costs[frame] ?? "");
    if (dataset.step !== String(step) || dataset.cost !== cost)
      Object.assign(dataset, { step, cost });
    this.inspector.refresh();
  }

  inked() {
    this.inking ??= requestAnimationFrame(() => {
      this.inking = null;
      this.paint([this.panel("plot")]);
    });
  }

  // The open view, and weights set by hand, start from the step at which the stage rests.
  reportStep() {
    const isDue = () =>
      this.page &&
      this.header.isSettled &&
      !(this.player.playing || this.picture || this.editor.stroke) &&
      this.restingStep !== this.header.rest;
    const report = () => {
      this.reporting = null;
      if (isDue()) this.send({ type: "rest", step: this.restingStep, serial: this.header.serial });
      this.markBusy();
    };
    clearTimeout(this.reporting);
    this.reporting = isDue() && setTimeout(report, 60);
    this.markBusy();
  }
}
