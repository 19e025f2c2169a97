// The course's part of the page: progress that the browser keeps, and terms that explain themselves.

/* global COMPONENTS */ // from component.js, to which this is appended

const PROGRESS = "logistic-playground-progress";

function storedSteps(version) {
  try {
    const stored = JSON.parse(localStorage.getItem(PROGRESS));
    return stored.version === version ? { ...stored.steps } : {};
  } catch {
    return {};
  }
}

// A record begins with its edition. Each side takes those of the other's that are newer.
let offered;
let shownTry;

COMPONENTS.logistic_progress = ({ data: { version, steps, visit, tries }, setTriggerValue }) => {
  const stored = Object.entries(storedSteps(version));
  const newer = Object.fromEntries(stored.filter(([key, it]) => it?.[0] > (steps[key]?.[0] ?? 0)));
  try {
    localStorage.setItem(PROGRESS, JSON.stringify({ version, steps: { ...steps, ...newer } }));
  } catch {
    // Storage is full or forbidden, so progress lasts as long as the visit.
  }
  const offer = visit + JSON.stringify(newer);
  if (Object.keys(newer).length && offer !== offered) setTriggerValue("events", newer);
  offered = offer;
  // A step begins at the top of its card, and its conclusion may appear at the foot of a long one.
  if (tries !== shownTry) document.querySelector(".st-key-side")?.scrollTo(0, 0);
  else if (document.documentElement.dataset.stage === "wide")
    document.querySelector(".st-key-conclusion")?.scrollIntoView({ block: "nearest" });
  shownTry = tries;
};

const meaning = Object.assign(document.createElement("div"), { popover: "auto", role: "status" });
meaning.dataset.testid = "meaning";
document.body.append(meaning);

addEventListener(
  "click",
  (event) => {
    const term = event.target.closest?.('a[href^="#term-"]');
    if (!term) return;
    event.preventDefault();
    event.stopPropagation();
    meaning.textContent = term.title;
    meaning.style.fontFamily = getComputedStyle(term).fontFamily;
    meaning.showPopover();
    const { left, top, bottom } = term.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = meaning;
    meaning.style.left = `${Math.max(4, Math.min(left, innerWidth - width - 4))}px`;
    meaning.style.top = `${bottom + height + 8 < innerHeight ? bottom + 4 : top - height - 4}px`;
    term.addEventListener("blur", () => meaning.hidePopover(), { once: true });
  },
  { capture: true },
);
addEventListener("scroll", () => meaning.hidePopover(), { capture: true, passive: true });
