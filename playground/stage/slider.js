// A slider with a box to type in. It shows Python's value, except while the user's is on its way.

import { SLIDER } from "./markup.js"; // slider.html and slider.css
import { format } from "./scene.js";

const KEY_PAUSE_MILLISECONDS = 250; // presses closer together than this are one change

let active = null; // the slider whose gesture is under way

export const isKeying = () => Boolean(active?.timer);

// Before anything else is sent, so that changes keep their order.
export const finishKeying = () => active?.timer && active.release();

export class Slider {
  constructor(shadow, channel, sweep, onKey) {
    shadow.innerHTML = SLIDER;
    const [label, range, box] = ["label", "[type=range]", "[type=text]"].map((selector) =>
      shadow.querySelector(selector),
    );
    Object.assign(this, { channel, sweep, onKey, label, range, box, pending: 0 });
    range.onpointerdown = ({ button }) => button || this.grab();
    range.oninput = () => this.moved();
    range.onblur = () => this.timer && this.release();
    box.onfocus = () => box.select();
    box.oninput = () => (this.isTyping = true);
    box.onblur = () => this.typed(true);
    box.onkeydown = ({ key }) => {
      if (key === "Enter" || key === "Escape") this.typed(key === "Enter");
    };
  }

  typed(isWanted) {
    if (this.isTyping && isWanted && this.box.value.trim())
      this.pending = this.sweep.type(this.spec.name, this.box.value);
    this.isTyping = false;
    this.adopt();
  }

  show(spec) {
    this.latest = spec;
    this.adopt();
  }

  adopt() {
    const { latest: spec, label, range, box } = this;
    if (active === this || this.channel.doneIn(spec) < this.pending) return;
    this.spec = spec;
    Object.assign(label, { textContent: spec.label, title: spec.help ?? "" });
    Object.assign(range, { max: spec.stops.length - 1, ariaDescription: spec.help });
    Object.assign(box, { ariaLabel: spec.typing, title: spec.typing });
    this.place(spec.index);
  }

  place(index) {
    const { spec, range, box } = this;
    const words = spec.words?.[index] ?? format(spec.stops[index], 12);
    this.index = range.value = index;
    range.ariaValueText = words;
    if (!this.isTyping) box.value = words;
  }

  begin(isDrag) {
    active?.release();
    active = this;
    this.sweep.begin(this.spec, this.index, isDrag);
  }

  grab() {
    if (this.isTyping) this.box.blur();
    this.begin(true);
    this.holding = new AbortController();
    // A tap may move the slider only after the finger has lifted; that then counts as a key.
    for (const type of ["pointerup", "touchend", "touchcancel", "blur"])
      addEventListener(type, () => this.release(), { signal: this.holding.signal });
  }

  moved() {
    const index = Number(this.range.value);
    if (active !== this) this.begin(false);
    if (!this.holding) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.release(), KEY_PAUSE_MILLISECONDS);
      this.onKey();
    }
    this.place(index);
    this.sweep.move(index);
  }

  release() {
    clearTimeout(this.timer);
    this.holding?.abort();
    this.timer = this.holding = active = null;
    this.pending = this.sweep.end() || this.pending;
    this.adopt();
  }
}
