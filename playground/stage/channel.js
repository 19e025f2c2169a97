// Events for Python, in order and exactly once. One batch is in flight at a time, and is sent
// again until a scene acknowledges it, which also carries it across a dropped connection.

const RESEND_MILLISECONDS = 1500;
const URGENT = ["set", "undo", "redo"]; // they make whatever Python is working on pointless

export class Channel {
  constructor() {
    this.client = Math.random().toString(36).slice(2);
    this.queue = [];
    this.count = 0;
    this.sent = 0;
  }

  // `merge` may fold the event into the last one, if that is still waiting. Returns its number.
  send(event, merge = () => false, isUrgent = URGENT.includes(event.type)) {
    const last = this.queue.at(-1);
    if (last?.number > this.sent && merge(last)) return last.number;
    this.queue.push({ ...event, number: ++this.count });
    if (isUrgent || this.queue.length === 1) this.flush(isUrgent);
    return this.count;
  }

  flush(isUrgent = false) {
    clearTimeout(this.timer);
    if (!this.queue.length) return;
    this.sent = this.count;
    this.deliver({ client: this.client, events: this.queue }, isUrgent);
    this.timer = setTimeout(() => this.flush(), RESEND_MILLISECONDS);
  }

  // The number of the last event that a message from Python takes account of.
  doneIn({ client, done }) {
    return client === this.client ? done : 0;
  }

  acknowledge(header) {
    const done = this.doneIn(header);
    const waiting = this.queue.filter(({ number }) => number > done);
    if (waiting.length < this.queue.length) {
      this.queue = waiting;
      if (this.sent < this.count || !waiting.length) this.flush();
    }
    return done;
  }
}
