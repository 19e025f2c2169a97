// The stage's shape: two columns with room for the page's own view, or one with a docked plot.

const NARROW_EMS = 46;

export class Layout {
  constructor(root, part, onRoom, signal) {
    Object.assign(this, { root, part, onRoom });
    const observer = new ResizeObserver(() => this.measure());
    for (const node of [root, ...["room", "dock", "numbers"].map(part)]) observer.observe(node);
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("scroll", () => this.dock(), { capture: true, passive: true, signal });
    addEventListener("resize", () => this.dock(), { signal });
  }

  // While a slider is held, words may take more lines but never fewer, so the plot keeps still.
  show({ layout, room = { rows: 0, share: 0 } }, isHeld) {
    const { root, part } = this;
    const use = room.share ? "taken" : room.rows ? "rows" : "none";
    Object.assign(root.dataset, { layout, room: use, whole: room.share === 1 });
    root.style.setProperty("--rows", room.rows);
    root.style.setProperty("--share", room.share);
    const nodes = ["verdict", "legend", "numbers"].map(part);
    const heights = nodes.map((node) => (isHeld ? `${node.getBoundingClientRect().height}px` : ""));
    nodes.forEach((node, i) => (node.style.minHeight = heights[i]));
  }

  measure() {
    const { root, part } = this;
    const isNarrow = root.clientWidth < NARROW_EMS * parseFloat(getComputedStyle(root).fontSize);
    const numbers = `${part("numbers").offsetHeight + 3}px`;
    // Not at once, since these resize what is being observed.
    requestAnimationFrame(() => {
      root.dataset.narrow = isNarrow;
      root.style.setProperty("--numbers", numbers);
    });
    const origin = root.getBoundingClientRect();
    const { left, top, width, height } = part("room").getBoundingClientRect();
    this.onRoom(
      isNarrow ? null : { left: left - origin.left, top: top - origin.top, width, height },
    );
    this.dock();
  }

  dock() {
    const [berth, dock] = ["berth", "dock"].map(this.part);
    const { left, top, width } = berth.getBoundingClientRect();
    const height = dock.offsetHeight;
    const { narrow, layout } = this.root.dataset;
    const canDock = narrow === "true" && layout === "page" && height < 0.66 * innerHeight;
    const edge = canDock && (top < 0 ? "top" : top + height > innerHeight ? "bottom" : "");
    berth.style.height = edge ? `${height}px` : "";
    dock.style.cssText = edge ? `left:${left}px;width:${width}px` : "";
    if (edge) dock.dataset.dock = edge;
    else delete dock.dataset.dock;
  }
}
