// Keys that work anywhere on the page: playing, stepping and undo.

const TYPING =
  "textarea, select, canvas:not([data-keys]), canvas *, [contenteditable], " +
  "input:not([type=range], [type=checkbox], [type=radio])";
const HAS_KEYS =
  "button, input, a, summary, [role=radio], [role=tab], [role=region], [tabindex='0']";

export function listenForKeys(root, player, send, signal) {
  const options = { capture: true, signal };
  // A button that was clicked keeps the focus, but Space then means "play", not "press it again".
  let isClicked = false;
  addEventListener("pointerdown", () => (isClicked = true), options);

  const actionFor = (event, target) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey) {
      const type = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
      return type && (() => send({ type }));
    }
    const isRange = target.matches("[type=range]");
    if (key === " " && (isClicked || isRange)) return player.actionFor(key);
    if (target.dataset.keys === "on" && !["Home", "End"].includes(key)) return null; // the cursor's
    if (!root.contains(target)) return !target.closest(HAS_KEYS) && player.actionFor(key);
    const isOwn = key === " " ? target.matches("button") : target.dataset.testid === "brush";
    return !isOwn && player.actionFor(key);
  };

  const pressed = (event) => {
    const [target] = event.composedPath();
    const isCovered = document.querySelector('[role="dialog"], [role="listbox"], [role="menu"]');
    const isOurs =
      player.steps && !event.altKey && !isCovered && target.matches?.(`:not(${TYPING})`);
    const action = isOurs && actionFor(event, target);
    if (action) {
      event.preventDefault();
      event.stopPropagation();
      if (event.key === " " && isClicked) target.blur();
      action();
    } else if (event.key === "Tab" || event.key.startsWith("Arrow")) isClicked = false;
  };
  addEventListener("keydown", pressed, options);
}
