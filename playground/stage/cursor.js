// A pointer for the keyboard. It sends a panel the events that a mouse would, so it can do as much.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE = 10; // pixels, or one with Shift

export class Cursor {
  constructor(stage) {
    Object.assign(this, { stage, panel: null, isPressed: false, isNew: false });
  }

  watch(panel) {
    const { canvas } = panel;
    let isClicked = false;
    canvas.tabIndex = 0;
    canvas.dataset.keys = "off";
    canvas.addEventListener("pointerdown", ({ isTrusted }) => {
      isClicked ||= isTrusted;
      if (isTrusted) this.leave();
    });
    canvas.addEventListener("focus", () => isClicked || this.enter(panel));
    canvas.addEventListener("blur", () => {
      isClicked = false;
      this.leave();
    });
    canvas.addEventListener("keydown", (event) => {
      if (this.panel && !event.ctrlKey && !event.metaKey && !event.altKey && this.pressed(event))
        event.preventDefault();
    });
  }

  enter(panel) {
    if (!panel.view) return;
    const { left, top, width, height } = panel.view.box;
    Object.assign(this, { panel, target: -1, isNew: true });
    panel.canvas.dataset.keys = "on";
    this.stage.part("tip").ariaLive = "polite";
    this.moveTo(left + width / 2, top + height / 2);
  }

  leave() {
    if (!this.panel) return;
    if (this.isPressed) this.press(false);
    this.isNew = false;
    this.emit("pointerleave");
    this.panel.canvas.dataset.keys = "off";
    this.stage.part("cursor").hidden = true;
    this.panel = this.stage.part("tip").ariaLive = null;
  }

  // Returns whether the key was one of ours.
  pressed({ key, shiftKey }) {
    const jump = { PageDown: 1, PageUp: -1, n: 1, N: -1 }[key];
    this.isNew &&= !(jump || key in ARROWS);
    if (key in ARROWS) {
      const [right, down] = ARROWS[key].map((sign) => sign * (shiftKey ? 1 : STRIDE));
      this.moveTo(this.across + right, this.down + down);
    } else if (jump) {
      const targets = this.panel.targets();
      this.target = (Math.max(this.target + jump, -1) + targets.length) % targets.length || 0;
      if (targets.length) this.moveTo(...targets[this.target]);
    } else if (key === " " || (this.isPressed && ["Enter", "Escape"].includes(key))) {
      this.press(!this.isPressed);
    } else if (key === "Enter") {
      for (const type of ["pointerdown", "pointerup", "click"]) this.emit(type);
    } else return false;
    return true;
  }

  press(isPressed) {
    this.isPressed = this.stage.part("cursor").dataset.pressed = isPressed;
    this.emit(isPressed ? "pointerdown" : "pointerup");
  }

  moveTo(across, down) {
    const { width, height } = this.panel.view;
    this.across = Math.max(0, Math.min(width, across));
    this.down = Math.max(0, Math.min(height, down));
    const { clientX, clientY } = this.emit("pointermove");
    const { left, top } = this.stage.root.getBoundingClientRect();
    const mark = this.stage.part("cursor");
    mark.hidden = false;
    mark.style.cssText = `left:${clientX - left}px;top:${clientY - top}px`;
  }

  emit(type) {
    const { left, top } = this.panel.canvas.getBoundingClientRect();
    const place = { clientX: left + this.across, clientY: top + this.down };
    this.panel.canvas.dispatchEvent(new PointerEvent(type, { ...place, pointerId: -2 }));
    return place;
  }
}
