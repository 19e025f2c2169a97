// An experiment too large for an address waits in this browser, under an id that the address holds.

const PREFIX = "logistic-playground-draft:";
const KEPT = 30;

// Returns whether it was stored.
export function keep({ id, query }) {
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify({ query, saved: Date.now() }));
    const age = (key) => JSON.parse(localStorage.getItem(key)).saved;
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    if (keys.length > KEPT) localStorage.removeItem(keys.sort((a, b) => age(a) - age(b))[0]);
    return true;
  } catch {
    return false; // storage is full or forbidden
  }
}

export function recall(id) {
  try {
    const { query } = JSON.parse(localStorage.getItem(PREFIX + id));
    keep({ id, query }); // still in use, so not the next to be dropped
    return query;
  } catch {
    return null;
  }
}
