// The remedy beside the status. Python looks for one only when asked, once the picture is there.

import { setText } from "./captions.js";

export class Advice {
  constructor(part, send, onChange) {
    Object.assign(this, { part, send, onChange, timer: null });
    part("remedy").onclick = () => {
      send({ type: "remedy", serial: this.serial });
      part("remedy").closest("section").focus({ preventScroll: true }); // the button is about to go
    };
  }

  show({ advice, adviceAfter, scene, serial }) {
    this.serial = serial;
    this.cancel();
    if (advice === "due") {
      this.timer = setTimeout(() => {
        this.timer = null;
        this.send({ type: "ask", scene });
        this.onChange();
      }, 1000 * adviceAfter);
    }
    const { cause = "", action = "", result = "" } = advice ?? {};
    setText(this.part("cause"), cause);
    setText(this.part("remedy"), action);
    Object.assign(this.part("remedy"), { hidden: !action, title: result });
  }

  cancel() {
    clearTimeout(this.timer);
    this.timer = null;
  }
}
