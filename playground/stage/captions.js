// The words beside the plots. All of them come from Python, and go in as text, never as HTML.

import { wordsAt } from "./scene.js";
import { setStroke, sizeCanvas, sprite, stamp } from "./shapes.js";

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function setText(node, words) {
  if (node.textContent !== words) node.textContent = words;
}

function swatch({ stroke, shape, color }, theme) {
  const canvas = element("canvas", "swatch");
  const { zoom } = theme;
  const context = sizeCanvas(canvas, 26 * zoom, 16 * zoom);
  if (stroke) {
    setStroke(context, stroke, theme);
    context.moveTo(0, 8 * zoom);
    context.lineTo(26 * zoom, 8 * zoom);
    context.stroke();
  } else {
    const isTick = shape === "tick";
    stamp(
      context,
      sprite(shape, color, "mark", (isTick ? 8 : 5.5) * zoom, theme),
      13 * zoom,
      (isTick ? 21 : 8) * zoom,
    );
  }
  return canvas;
}

export class Captions {
  constructor(part) {
    this.part = part;
  }

  show(scene, theme) {
    const { part } = this;
    this.changing = [];
    const live = (words, node) => this.changing.push([node, words]);
    // From one picture to the next it is mostly the words that change, so their nodes are kept.
    const readouts = scene.readouts ?? [];
    const shape = JSON.stringify([
      scene.legend.map((entry) => ({ ...entry, text: "" })),
      readouts.map(({ name, label, test }) => [name, label, Boolean(test)]),
      [theme.dark, theme.zoom, devicePixelRatio],
    ]);
    if (shape !== this.shape) this.build(scene, readouts, theme);
    this.shape = shape;
    scene.legend.forEach(({ text }, i) => live(text, part("legend").children[i].lastChild));
    readouts.forEach(({ values, test }, i) => {
      const [, value, tested] = part("readouts").children[i].children;
      live(values, value);
      if (test) live(test, tested.lastChild);
    });
    live(scene.formula, part("formula"));
    live(scene.probe, part("probe"));
    for (const name of ["headline", "status", "summary"]) setText(part(name), scene[name] ?? "");
    part("status").dataset.tone = part("verdict").dataset.tone = scene.tone;
    // Reserve the most room that the formula will need, so that nothing jumps during playback.
    const longest = (scene.formula ?? []).reduce((a, b) => (b.length > a.length ? b : a), "");
    part("formula").parentElement.dataset.longest = longest;
    this.frame = null;
  }

  build({ legend, labels }, readouts, theme) {
    this.part("legend").replaceChildren(
      ...legend.map((entry) => element("li", "", swatch(entry, theme), element("span", ""))),
    );
    this.part("readouts").replaceChildren(
      ...readouts.map(({ name, label, test }) => {
        const value = element("b", "");
        value.dataset.testid = name;
        const tested = test ? [element("small", "", `${labels.test} `, element("span", ""))] : [];
        return element("div", "", element("span", "", label), value, ...tested);
      }),
    );
  }

  moveTo(frame) {
    if (frame === this.frame) return;
    this.frame = frame;
    for (const [node, words] of this.changing) setText(node, wordsAt(words, frame));
  }
}
