// Keeps time. The playhead moves smoothly between frames, but only ever rests on one.

const SPEEDS = [0.25, 0.5, 1, 2, 4];

export class Player {
  constructor(part, onMove, onRest) {
    Object.assign(this, { part, onMove, onRest, time: 0, last: 0, playing: false });
    part("play").onclick = () => this.toggle();
    part("rewind").onclick = () => this.restAt(0);
    part("back").onclick = () => this.stepBy(-1);
    part("forward").onclick = () => this.stepBy(1);
    part("scrub").oninput = ({ target }) => this.restAt(Number(target.value));
    part("speed").append(
      ...SPEEDS.map((speed) => new Option(`${speed}×`, speed, false, speed === 1)),
    );
  }

  // At that step, or with null at the last.
  load({ steps, lastStep, labels, stepwise }, step, playing) {
    Object.assign(this, { steps, labels, stepwise, last: steps.length - 1 });
    if (this.last || !lastStep) this.part("scrub").max = this.last; // a still leaves it as it was
    this.part("transport").classList.toggle("idle", !lastStep);
    if (!this.last && steps[0] >= lastStep) this.part("scrub").value = this.part("scrub").max;
    const time = step === null ? this.last : this.frameOf(step);
    if (playing && time < this.last) this.playFrom(time);
    else this.restAt(time);
  }

  frameOf(step) {
    const frame = this.steps.findIndex((each) => each >= step);
    return frame < 0 ? this.last : frame;
  }

  get step() {
    return this.steps[Math.floor(this.time)];
  }

  playFrom(time) {
    this.stop();
    Object.assign(this, { time, playing: true });
    let before = null;
    const tick = (now) => {
      // A run of a few steps must not flash by, nor a long one drag.
      const pace = Math.max(3, this.last / 4.5) * Number(this.part("speed").value);
      this.time += (pace * Math.min(now - (before ?? now), 100)) / 1000;
      before = now;
      if (this.time >= this.last) return this.restAt(this.last);
      this.request = requestAnimationFrame(tick);
      return this.moved();
    };
    this.request = requestAnimationFrame(tick);
    this.moved();
  }

  stop() {
    cancelAnimationFrame(this.request);
    this.playing = false;
  }

  restAt(time) {
    this.stop();
    this.time = Math.max(0, Math.min(this.last, Math.floor(time)));
    this.moved();
    this.onRest();
  }

  stepBy(frames) {
    const frame = Math.floor(this.time) + frames;
    // Python is about to send the steps around this one, so wait for those and skip none.
    if (this.stepwise && !this.playing && Math.abs(this.steps[frame] - this.step) > 1) return;
    this.restAt(frame);
  }

  toggle() {
    if (this.playing || !this.last) this.restAt(this.time);
    else this.playFrom(this.time < this.last ? this.time : 0);
  }

  moved() {
    const shown = `${this.playing} ${this.step} ${this.last} ${this.labels.play}`;
    if (shown !== this.shown) {
      this.shown = shown;
      if (this.last) this.part("scrub").value = Math.floor(this.time);
      this.part("scrub").setAttribute("aria-valuetext", this.step);
      this.part("play").dataset.playing = this.playing;
      this.part("play").title = this.part("play").ariaLabel =
        this.labels[this.playing ? "pause" : "play"];
    }
    this.onMove();
  }

  changeSpeed(by) {
    const speed = this.part("speed");
    speed.selectedIndex = Math.max(0, Math.min(SPEEDS.length - 1, speed.selectedIndex + by));
  }

  actionFor(key) {
    return {
      " ": () => this.toggle(),
      ArrowLeft: () => this.stepBy(-1),
      ArrowRight: () => this.stepBy(1),
      Home: () => this.restAt(0),
      End: () => this.restAt(this.last),
      "+": () => this.changeSpeed(1),
      "=": () => this.changeSpeed(1),
      "-": () => this.changeSpeed(-1),
    }[key];
  }
}
