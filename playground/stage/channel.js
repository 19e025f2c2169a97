// Events for Python, in order and exactly once. One batch is in flight at a time, and is sent
// again until a scene acknowledges it, which also carries it across a dropped connection.

const RESEND_MILLISECONDS = 1500;

export class Channel {
  constructor() {
    this.client = Math.random().toString(36).slice(2);
    this.queue = [];
    this.count = 0;
    this.sent = 0;
  }

  // `merge` may fold the event into the last one, if that is still waiting. Returns its number.
  send(event, merge = () => false) {
    const last = this.queue.at(-1);
    if (last?.number > this.sent && merge(last)) return last.number;
    this.queue.push({ ...event, number: ++this.count });
    if (this.queue.length === 1) this.flush();
    return this.count;
  }

  flush() {
    clearTimeout(this.timer);
    if (!this.queue.length) return;
    this.sent = this.count;
    this.deliver({ client: this.client, events: this.queue });
    this.timer = setTimeout(() => this.flush(), RESEND_MILLISECONDS);
  }

  // Returns the number of the last event that this scene takes account of.
  acknowledge({ client, done }) {
    if (client !== this.client) return 0;
    const waiting = this.queue.filter(({ number }) => number > done);
    if (waiting.length < this.queue.length) {
      this.queue = waiting;
      this.flush();
    }
    return done;
  }
}
