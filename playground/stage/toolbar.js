// The buttons above the plot: tools, classes, undo.

import { classSprite } from "./shapes.js";

const TOOLS = ["add", "move", "spray", "relabel", "erase"];

export class Toolbar {
  constructor(root, part, editor, send) {
    Object.assign(this, { root, part, editor, spare: [] });
    root.dataset.tools = "few";
    part("more-tools").onclick = () => {
      root.dataset.tools = "all";
      part("tool-move").focus();
    };
    for (const tool of TOOLS) {
      part(`tool-${tool}`).onclick = () => {
        Object.assign(editor, { tool, picked: null });
        this.press();
      };
    }
    for (const type of ["undo", "redo", "clear"]) part(type).onclick = () => send({ type });
    part("new-class").onclick = () => {
      editor.slot = this.spare[0];
      this.show(this.scene, this.theme);
      part(`class-${editor.slot}`).focus();
    };
  }

  show(scene, theme) {
    Object.assign(this, { scene, theme });
    const { part, editor } = this;
    const canDraw = Boolean(scene.editing?.points);
    if (editor.slot >= scene.editing?.classes) editor.slot = 1;
    const slots = [...scene.classes.keys()];
    const shown = slots.filter(
      (slot) => scene.classes[slot].present || (canDraw && (slot < 2 || slot === editor.slot)),
    );
    this.spare = slots.filter((slot) => slot < scene.editing?.classes && !shown.includes(slot));
    if (canDraw && !scene.points) this.root.dataset.tools = "all"; // there is only drawing to do
    const tools = scene.editing?.tools ?? TOOLS;
    // A lesson's few tools all stand in sight.
    this.root.dataset.chosen = tools.length < TOOLS.length;
    for (const tool of TOOLS) part(`tool-${tool}`).hidden = !tools.includes(tool);
    part("clear").hidden = !tools.includes("erase");
    part("tools").hidden = !canDraw;
    part("classes").hidden = !scene.hasClasses;
    part("new-class").hidden = !canDraw || !this.spare.length || tools.length < TOOLS.length;
    const look = JSON.stringify([
      shown.map((slot) => [slot, scene.classes[slot].name]),
      canDraw,
      theme.dark,
    ]);
    if (look !== this.look)
      part("classes").replaceChildren(...shown.map((slot) => this.chip(slot, canDraw)));
    this.look = look;
    this.press();
  }

  chip(slot, canDraw) {
    const chip = document.createElement(canDraw ? "button" : "span");
    const { name } = this.scene.classes[slot];
    const letters = [...name];
    const short = letters.length > 16 ? `${letters.slice(0, 15).join("")}…` : name;
    Object.assign(chip, { className: "chip", title: name });
    chip.dataset.testid = `class-${slot}`;
    const icon = Object.assign(new Image(), {
      src: classSprite(slot, false, 6, this.theme).toDataURL(),
      alt: "",
    });
    chip.append(icon, Object.assign(document.createElement("span"), { textContent: short }));
    chip.onclick = () => {
      this.editor.slot = slot;
      this.press();
    };
    return chip;
  }

  press() {
    const { part, editor } = this;
    for (const tool of TOOLS)
      part(`tool-${tool}`).setAttribute("aria-pressed", tool === editor.tool);
    for (const chip of part("classes").querySelectorAll("button")) {
      chip.setAttribute("aria-pressed", chip.dataset.testid === `class-${editor.slot}`);
    }
    editor.panel.canvas.style.touchAction = ["add", "move"].includes(editor.tool) ? "" : "none";
    part("brush").hidden = ["add", "move"].includes(editor.tool) || part("tools").hidden;
  }
}
