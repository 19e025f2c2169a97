// A copy of the visitor's uploads and edits, for when the server has lost the visit. It is only in
// this tab's memory, so that nothing is left on a shared computer. session/backup.py is the other side.

/* global COMPONENTS */ // from the scripts to which this is appended
/* exported backupFor */

const columns = new Map();
let copy; // the last one whose columns have all arrived
let hasUpload = false;
let repeating;

function backupFor(visit) {
  return copy && copy.visit !== visit ? [copy.outline, copy.names] : undefined;
}

function firstColumns({ wants, most }) {
  let size = 0;
  const fits = (name) => (size += columns.get(name).length) - columns.get(name).length < most;
  return Object.fromEntries(wants.filter(fits).map((name) => [name, columns.get(name)]));
}

function replyTo(data) {
  if (data.wants) return data.wants.length && { columns: firstColumns(data) };
  if (backupFor(data.visit) && !data.has && !data.outline) return null; // it is still on offer
  for (const [name, words] of Object.entries(data.columns)) columns.set(name, words);
  hasUpload = Boolean(data.outline);
  const lacks = data.names.filter((name) => !columns.has(name));
  if (lacks.length) return { lacks };
  copy = data.outline && { visit: data.visit, outline: data.outline, names: data.names };
  for (const name of columns.keys()) if (!data.names.includes(name)) columns.delete(name);
  return null;
}

COMPONENTS.logistic_backup = ({ data, setTriggerValue }) => {
  clearInterval(repeating);
  const reply = replyTo(data);
  document.documentElement.dataset.backup = reply ? "busy" : copy ? "whole" : "";
  if (!reply) return;
  setTriggerValue("events", reply);
  // Streamlit can drop a report that a click follows closely.
  repeating = setInterval(() => setTriggerValue("events", reply), 5000);
};

addEventListener("beforeunload", (event) => hasUpload && event.preventDefault());
