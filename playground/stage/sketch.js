// A guess on the plot: a click for a place, and a drag or two clicks for a line.

import { setStroke } from "./shapes.js";

const DRAG = 12; // pixels

export class Sketch {
  constructor(panel, send, repaint) {
    Object.assign(this, { clicks: 0, from: null, to: null });
    const { canvas } = panel;
    const on = (type, handle) =>
      canvas.addEventListener(type, (event) => this.clicks && handle(panel.locate(event), event));
    on("pointerdown", (spot, event) => {
      this.from = spot.inside && !event.button ? spot : null;
      if (this.from && event.isTrusted) canvas.setPointerCapture(event.pointerId);
    });
    on("pointermove", (spot) => {
      const { from, clicks } = this;
      if (!from || clicks < 2) return;
      const isDrag = Math.hypot(spot.across - from.across, spot.down - from.down) > DRAG;
      this.to = isDrag ? spot : null;
      repaint();
    });
    on("pointerup", () => {
      const spots = [this.from, this.to].filter(Boolean);
      if (spots.length) send({ type: "sketch", places: spots.map(({ x, y }) => [x, y]) });
      this.from = this.to = null;
    });
    on("pointercancel", () => (this.from = this.to = null));
    // A finger that draws a line must not scroll the page.
    const holdPage = (event) => this.clicks > 1 && this.from && event.preventDefault();
    canvas.addEventListener("touchstart", holdPage, { passive: false });
  }

  paint({ context, theme }) {
    if (!this.to) return;
    context.save();
    setStroke(context, { color: "pin1", width: 3, dash: [7, 6] }, theme);
    context.beginPath();
    context.moveTo(this.from.across, this.from.down);
    context.lineTo(this.to.across, this.to.down);
    context.stroke();
    context.restore();
  }
}
