// The stage and the sliders as Streamlit components. All that JavaScript assumes of Streamlit is
// here and in loader.js, and tests/browser/test_internals.py checks it.

/* global mount, mountSlider */ // from the stage's script, to which this is appended

const THEME =
  "color: var(--st-text-color); font-family: var(--st-font); --accent: var(--st-primary-color)";
const html = document.documentElement;
const triggers = {};
const mounted = new WeakMap();
const sliders = new Map();
let stage;

// No clean-up is returned to Streamlit, since it can run that while the element lives on.
function once(parent, create) {
  if (!mounted.has(parent)) {
    const element = parent.appendChild(document.createElement("div"));
    element.style.cssText = THEME;
    mounted.set(parent, create(element));
  }
  return mounted.get(parent);
}

const app = document.querySelector('[data-testid="stApp"]');
const isRunning = () => app.dataset.testScriptState !== "notRunning";
let runningSince = isRunning() ? performance.now() : Infinity;
new MutationObserver(() => {
  runningSince = isRunning() ? Math.min(runningSince, performance.now()) : Infinity;
}).observe(app, { attributeFilter: ["data-test-script-state"] });

const page = {
  // Only a component outside the stage's fragment can interrupt work that is under way.
  send: (batch, isUrgent) => triggers[isUrgent ? "code" : "stage"]("events", batch),

  isHeldUp: () => performance.now() - runningSince > 300,

  // page.css lays the open view over the room that the stage leaves for it.
  onRoom(box) {
    html.dataset.stage = box ? "wide" : "narrow";
    for (const [side, pixels] of Object.entries(box ?? {}))
      html.style.setProperty(`--room-${side}`, `${pixels}px`);
  },

  // Dialogs stand outside the element on which Streamlit declares its theme.
  onTheme: (isDark) => (html.style.colorScheme = isDark ? "dark" : "light"),

  onWords: previewWords,
};

export const COMPONENTS = {
  logistic_code({ setTriggerValue }) {
    triggers.code = setTriggerValue;
  },

  logistic_stage({ data, parentElement, setTriggerValue }) {
    triggers.stage = setTriggerValue;
    const length = new DataView(data.buffer, data.byteOffset).getUint32(0, true);
    const header = JSON.parse(new TextDecoder().decode(data.subarray(4, 4 + length)));
    once(parentElement, (element) => {
      stage?.dispose();
      element.style.height = "100%";
      return (stage = mount(element, page));
    }).show(header, data.subarray(4 + length));
    // When the rest of the page can stay as it is, only the stage is sent, with the sliders.
    for (const spec of header.sliders ?? []) sliders.get(spec.name)?.show(spec);
    if (header.page && !document.querySelector(`[data-page="${header.page}"]`))
      triggers.code("events", "lost");
  },

  logistic_slider({ data, parentElement }) {
    const slider = once(parentElement, mountSlider);
    sliders.set(data.name, slider);
    // A new theme brings the same data again, which the stage may have overtaken.
    if (slider.given !== (slider.given = JSON.stringify(data))) slider.show(data);
  },
};

// While a slider is held, the open view's words and tables are those of the picture on show.
// Whatever cannot follow is dimmed. Streamlit replaces the nodes whose content has really changed.
const originals = new Map();
let restoring;

function previewWords(words) {
  const nodes = document.querySelectorAll('.st-key-view .stHtml > [class^="lp-"]');
  const isLike = (node, place) => words[place].includes(`class="${node.className}"`);
  const fits = words?.length === nodes.length && nodes.length > 0 && [...nodes].every(isLike);
  const preview = words ? (fits ? "words" : "picture") : "";
  if (html.dataset.preview !== preview) html.dataset.preview = preview; // it restyles the whole page
  clearTimeout(restoring);
  if (!words) restoring = setTimeout(restoreWords, 300);
  for (const [place, node] of fits ? nodes.entries() : []) {
    if (!originals.has(node)) originals.set(node, [...node.childNodes]);
    const template = Object.assign(document.createElement("template"), { innerHTML: words[place] });
    node.replaceChildren(...template.content.firstChild.childNodes);
  }
}

function restoreWords() {
  for (const [node, children] of originals) node.replaceChildren(...children);
  originals.clear();
}

// When what is above it grows or shrinks, the control last touched keeps its place on screen.
const scroller = document.querySelector('[data-testid="stMain"]');
const placeOf = (node) => node.getBoundingClientRect().top + scroller.scrollTop;
let anchor;

for (const type of ["pointerdown", "keydown"]) {
  const remember = ({ target }) => {
    const node = target.closest?.('.st-key-columns [class*="st-key-control_"], .st-key-view');
    anchor = node && { node, place: placeOf(node) };
  };
  addEventListener(type, remember, { capture: true });
}
new ResizeObserver(() => {
  if (!anchor?.node.isConnected || html.dataset.stage !== "narrow") return;
  const place = placeOf(anchor.node);
  scroller.scrollTop += place - anchor.place;
  anchor.place = place;
}).observe(scroller.querySelector('[data-testid="stMainBlockContainer"]'));

// In a live class, the server marks the page when there is news. One that has been turned away for
// too many wrong codes gets no news, and asks again by itself.
let askedAt = 0;
let listening;

export function listenForNews(isInClass, isOutside) {
  clearInterval(listening);
  const ask = () => {
    const wait = document.querySelector('[data-news="due"]') ? 400 : isOutside ? 10000 : Infinity;
    if (isRunning() || performance.now() - askedAt < wait) return;
    askedAt = performance.now();
    triggers.code("events", "news");
  };
  if (isOutside) askedAt = performance.now();
  if (isInClass) listening = setInterval(ask, 50);
}

// A download is made from what the server has, so a click on one waits for what was just typed.
let typedAt = -Infinity;
addEventListener("input", ({ timeStamp }) => (typedAt = timeStamp));
addEventListener(
  "click",
  (event) => {
    const [key] =
      event.target.closest?.('[class*="st-key-download_"]')?.className.match(/st-key-\S+/) ?? [];
    if (!key || !event.isTrusted || event.timeStamp - typedAt > 3000) return;
    event.stopPropagation();
    const timer = setInterval(() => {
      if (isRunning()) return;
      clearInterval(timer);
      document.querySelector(`.${key} button`)?.click();
    }, 300);
  },
  { capture: true },
);

// A frame shares its history with the page around it, whose Back button is not ours to fill.
if (new URLSearchParams(location.search).get("embed")?.toLowerCase() === "true")
  history.pushState = history.replaceState;
