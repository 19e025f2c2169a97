// The course's part of the page: scrolling the card, boxes that report as they are typed in, and
// terms that explain themselves.

const TYPING_MILLISECONDS = 400;
let shownTry;

// A step begins at the top of its card, and its conclusion may appear at the foot of a long one.
export function showStep(tries) {
  const isTyping = document.activeElement?.matches("textarea");
  if (tries !== shownTry) document.querySelector(".st-key-side")?.scrollTo(0, 0);
  else if (document.documentElement.dataset.stage === "wide" && !isTyping)
    document.querySelector(".st-key-conclusion")?.scrollIntoView({ block: "nearest" });
  shownTry = tries;
}

// A text area reports only on leaving it or on Ctrl+Enter, so a reload would lose what is in it.
let typing;
addEventListener("input", ({ target }) => {
  if (!target.matches?.(':is([class*="st-key-write_"], [class*="st-key-written-"]) textarea'))
    return;
  const keys = { key: "Enter", ctrlKey: true, bubbles: true, cancelable: true };
  clearTimeout(typing);
  typing = setTimeout(
    () => target.dispatchEvent(new KeyboardEvent("keydown", keys)),
    TYPING_MILLISECONDS,
  );
});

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
