// What lies under the pointer: a tip, the brush's ring, and a unit to show in the large plot.

const TAP_MILLISECONDS = 2500; // for a tip on the plot, which it would otherwise keep covering
const TAP_PIXELS = 10;

export class Inspector {
  constructor(stage, signal) {
    Object.assign(this, { stage, place: null, spotlight: undefined });
    addEventListener("pointerdown", () => this.place?.isTap && this.point(null), { signal });
  }

  watch(panel) {
    const on = (type, handle) => panel.canvas.addEventListener(type, handle);
    const at = ({ clientX, clientY }) => ({ panel, clientX, clientY });
    const isTouch = ({ pointerType }) => pointerType === "touch";
    on("pointermove", (event) => isTouch(event) || this.point(at(event)));
    on("pointerleave", (event) => isTouch(event) || this.point(null));
    let pressed;
    on("pointerdown", (event) => (pressed = event));
    on("pointerup", (event) => {
      const moved =
        pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY);
      if (!isTouch(event) || moved > TAP_PIXELS) return;
      const place = { ...at(event), isTap: true };
      requestAnimationFrame(() => this.point(place));
      if (panel.spec.place === "main")
        setTimeout(() => this.place === place && this.point(null), TAP_MILLISECONDS);
    });
  }

  point(place) {
    this.place = place;
    this.show();
  }

  // The picture can change under a pointer that is still.
  refresh() {
    if (this.place && !this.isShowing) this.show();
  }

  show() {
    const { editor, part, root, scene, page, cursor } = this.stage;
    const panel = this.place?.panel;
    const spot = panel?.view && panel.canvas.isConnected && panel.locate(this.place);
    const { lines = [], spotlight } = spot && !editor.stroke ? panel.hover(spot, scene) : {};
    const isPlot = spot && panel === editor.panel;
    const held = isPlot && !editor.stroke && editor.holdable(spot);
    if (held?.line) lines.push(scene.labels[held.turns ? "turn" : "shift"]);
    if (spot && cursor.isNew) lines.push(scene.labels.cursor);
    const [tip, ring] = ["tip", "brush-ring"].map(part);
    tip.hidden = !lines.length;
    ring.hidden = !(isPlot && spot.inside && !part("brush").hidden && !this.place.isTap);
    if (spot) {
      const origin = root.getBoundingClientRect();
      const [across, down] = [this.place.clientX - origin.left, this.place.clientY - origin.top];
      const words = lines.join("\n");
      if (tip.textContent !== words) tip.textContent = words;
      const fitsRight = across + 16 + tip.offsetWidth < origin.width;
      tip.style.left = `${Math.max(0, fitsRight ? across + 16 : across - 16 - tip.offsetWidth)}px`;
      tip.style.top = `${Math.max(0, Math.min(down + 14, origin.height - tip.offsetHeight))}px`;
      ring.style.cssText = `left:${across}px;top:${down}px;width:${2 * editor.brushSize()}px`;
      const takesClicks =
        (panel.spec.clicks && page) || (isPlot && (scene.editing || scene.guessing));
      panel.canvas.style.cursor = held ? "grab" : takesClicks ? "crosshair" : "";
    }
    const isOnLine = Boolean(held?.line);
    if (spotlight?.name !== this.spotlight?.name || isOnLine !== editor.isOnLine) {
      Object.assign(this, { spotlight, isShowing: true });
      editor.isOnLine = isOnLine;
      root.dataset.spotlight = spotlight?.name ?? "";
      this.stage.paint([editor.panel]);
      this.isShowing = false;
    }
  }
}
