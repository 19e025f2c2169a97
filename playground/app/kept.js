// What the browser keeps for the course: progress in local storage, and larger things in IndexedDB.
// Each has an edition, and each side takes those of the other's that are later.

/* global COMPONENTS, backupFor, dropDrafts, listenForNews, showStep */ // from the scripts to which this is appended

const PROGRESS = "logistic-playground-progress";
const ASK_AGAIN_MILLISECONDS = 2000;
const otherTabs = new BroadcastChannel("logistic-playground");

// Storage is full or forbidden, so the work lasts only as long as the visit. page.css says so.
const noteUnkept = () => document.documentElement.toggleAttribute("data-unkept", true);

function storedSteps(version) {
  try {
    const stored = JSON.parse(localStorage.getItem(PROGRESS));
    return stored.version === version ? { ...stored.steps } : {};
  } catch {
    return {};
  }
}

function laterSteps(version, steps) {
  const laterOf = (these, others) =>
    Object.entries(these).filter(([key, it]) => it?.edition > (others[key]?.edition ?? 0));
  const stored = storedSteps(version);
  const news = Object.fromEntries(laterOf(steps, stored));
  try {
    if (Object.keys(news).length) {
      localStorage.setItem(PROGRESS, JSON.stringify({ version, steps: { ...stored, ...news } }));
      otherTabs.postMessage(null);
    }
  } catch {
    noteUnkept();
  }
  return Object.fromEntries(laterOf(stored, steps));
}

// Runs `work` on the items in one transaction, and tells whether that succeeded.
function withItems(version, work) {
  return new Promise((done, fail) => {
    const opening = indexedDB.open("logistic-playground", version);
    opening.onupgradeneeded = () => opening.result.createObjectStore("items");
    opening.onerror = opening.onblocked = fail;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("items", "readwrite");
      transaction.oncomplete = done;
      transaction.onabort = fail;
      work(transaction.objectStore("items"));
      opening.result.close();
    };
  }).then(
    () => true,
    () => false,
  );
}

COMPONENTS.logistic_item = async ({ data: { version, name, edition, words } }) => {
  const isKept = await withItems(version, (items) => {
    items.get(name).onsuccess = ({ target: { result } }) =>
      result?.[0] >= edition || items.put([edition, words], name);
  });
  if (isKept) otherTabs.postMessage(null);
  else noteUnkept();
};

let keeper;
let offered;
let asking;

async function exchange() {
  const { data, setTriggerValue } = keeper;
  const later = { steps: laterSteps(data.progressVersion, data.steps), items: {} };
  await withItems(data.version, (items) => {
    for (const [name, edition] of Object.entries(data.editions))
      items.get(name).onsuccess = ({ target: { result } }) =>
        result?.[0] > edition && (later.items[name] = result);
  });
  if (data !== keeper.data) return;
  later.backup = backupFor(data.visit);
  const editions = Object.values(later.items).map(([edition]) => edition);
  const offer = JSON.stringify([data.visit, data.isWaiting, later.steps, editions]);
  const hasNews = editions.length || Object.keys(later.steps).length || later.backup;
  if (offer !== offered && (hasNews || data.isWaiting)) setTriggerValue("events", later);
  offered = offer;
  // Streamlit can drop a report that a click follows closely.
  clearTimeout(asking);
  if (data.isWaiting)
    asking = setTimeout(() => {
      offered = null;
      exchange();
    }, ASK_AGAIN_MILLISECONDS);
}

COMPONENTS.logistic_keeper = (part) => {
  if (part.data.clearings > (keeper?.data.clearings ?? 0)) dropDrafts();
  keeper = part;
  clearTimeout(asking);
  exchange();
  showStep(part.data.tries);
  listenForNews(part.data.isInClass, part.data.isOutside);
  if (part.data.leavingFor) location.search = part.data.leavingFor;
};
otherTabs.onmessage = () => keeper && setTimeout(exchange, 100); // local storage follows a little later
addEventListener("focus", () => {
  offered = null; // in case the tab was asleep when it last reported
  if (keeper) exchange();
});
