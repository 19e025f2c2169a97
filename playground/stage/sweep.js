// While a slider is held, the stage shows pictures that Python has made ahead for its stops, so
// that moving it needs no round trip. Nothing changes for good until it is let go.

import { unpack } from "./scene.js";

const SPREAD = 64; // stops fetched ahead, over the whole slider
const NEARBY = 3; // and this many on either side of where it stands

export class Sweep {
  constructor(channel) {
    Object.assign(this, { channel, count: 0, gesture: null, stage: null, trip: 0 });
  }

  // `isDrag` says that stops far from this one may soon be wanted.
  begin({ name, stops }, index, isDrag) {
    const earlier = this.gesture;
    this.gesture = {
      name,
      stops,
      index,
      isDrag,
      id: ++this.count,
      step: earlier ? earlier.step : (this.stage?.restingStep ?? null),
      pictures: new Map(),
      answered: new Set(),
      shown: index,
      picture: earlier?.picture, // until the last gesture's own scene arrives
    };
    if (isDrag) setTimeout(() => this.gesture && this.ask()); // once the press has moved the slider
  }

  move(index) {
    Object.assign(this.gesture, { index, hasMoved: true });
    this.showNearest();
    this.ask();
  }

  // Returns the number of the event that makes the change, if there is one.
  end() {
    const { gesture } = this;
    const { name, stops, index, step } = gesture;
    if (gesture.hasMoved) {
      gesture.last = this.channel.send({ type: "set", name, value: stops[index], step });
      return gesture.last;
    }
    gesture.last = this.channel.count;
    if (!this.channel.queue.length) this.gesture = null;
    this.stage?.update();
    return 0;
  }

  type(name, words) {
    return this.channel.send({ type: "set", name, words, step: this.stage?.restingStep ?? null });
  }

  ask() {
    const { gesture, stage } = this;
    if (!stage?.header || gesture.request || gesture.last !== undefined) return;
    const { name, stops, index, step, id, answered } = gesture;
    const every = Math.ceil(stops.length / SPREAD);
    const isWanted = (at) => {
      if (at === index || gesture.isSlow) return at === index && gesture.hasMoved;
      if (!gesture.isDrag && !answered.size) return false; // one key may be all there is
      return Math.abs(at - index) <= NEARBY || (gesture.isDrag && at % every === 0);
    };
    // Near stops come first, but a few far ones early, for a quick hand.
    const delay = (at) => Math.abs(at - index) / (at % (4 * every) ? 1 : 5);
    const wanted = [...stops.keys()].filter((at) => !answered.has(at) && isWanted(at));
    const values = wanted.sort((a, b) => delay(a) - delay(b)).map((at) => stops[at]);
    if (!values.length) return;
    const request = { name, values, step, scene: stage.latest.scene, gesture: id, trip: this.trip };
    gesture.request = this.channel.send({ type: "sweep", ...request });
    gesture.asked = performance.now();
  }

  // Takes every message from Python. One that answers a request has pictures for its body.
  async receive({ sweep }, body, done) {
    const { gesture } = this;
    if (!gesture) return;
    if (gesture.last <= done) this.gesture = null;
    const isAnswer = sweep?.gesture === gesture.id;
    const indices = isAnswer ? sweep.values.map((value) => gesture.stops.indexOf(value)) : [];
    for (const index of indices) gesture.answered.add(index);
    if (isAnswer) {
      gesture.isSlow = sweep.isSlow;
      this.trip = (performance.now() - gesture.asked) / 1000 - sweep.seconds;
    }
    if (gesture.request <= done) gesture.request = undefined;
    if (gesture === this.gesture) this.ask();
    if (!isAnswer) return;
    const { pictures } = await unpack(body);
    indices.forEach((index, at) => pictures[at] && gesture.pictures.set(index, pictures[at]));
    if (gesture === this.gesture) this.showNearest();
  }

  showNearest() {
    const { gesture } = this;
    const away = (at) => Math.abs(at - gesture.index);
    const nearest = [...gesture.pictures.keys()].reduce(
      (best, at) => (away(at) < away(best) ? at : best),
      gesture.shown,
    );
    if (nearest === gesture.shown) return;
    Object.assign(gesture, { shown: nearest, picture: gesture.pictures.get(nearest) });
    this.stage.update();
  }
}
