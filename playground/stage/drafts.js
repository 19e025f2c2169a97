// An experiment too large for an address waits in this browser, under an id that the address holds.

const PREFIX = "logistic-playground-draft:";
const CHARACTERS = 2_000_000; // of the 5 million or so that browsers allow a site

// Returns whether it was stored.
export function keep({ id, query, family = id }) {
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify({ query, family, saved: Date.now() }));
    makeRoom();
    return true;
  } catch {
    return false; // storage is full or forbidden
  }
}

// Every edit is a new draft, so a drawing's earlier versions go before any drawing's last one.
function makeRoom() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  let size = keys.reduce((sum, key) => sum + localStorage.getItem(key).length, 0);
  if (size <= CHARACTERS) return;
  const drafts = keys.map((key) => ({
    key,
    family: key,
    ...JSON.parse(localStorage.getItem(key)),
  }));
  drafts.sort((a, b) => a.saved - b.saved);
  const last = new Set(new Map(drafts.map((draft) => [draft.family, draft])).values());
  for (const { key } of drafts.sort((a, b) => last.has(a) - last.has(b))) {
    if (size <= CHARACTERS) break;
    size -= localStorage.getItem(key).length;
    localStorage.removeItem(key);
  }
}

export function recall(id) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + id)).query;
  } catch {
    return null;
  }
}

export function dropDrafts() {
  try {
    for (const key of Object.keys(localStorage))
      if (key.startsWith(PREFIX)) localStorage.removeItem(key);
  } catch {
    // Storage is forbidden, so it holds none.
  }
}
