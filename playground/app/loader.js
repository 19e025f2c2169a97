// Streamlit sends a component's code again with each use, so this only hands over to component.js,
// which arrives once, with the stage's script, as the data of a mount of its own.

export default async function (part) {
  const page = (globalThis.logisticPlayground ??= {});
  page.script ??= new Promise((resolve) => (page.resolve = resolve));
  if (part.name === "logistic_code") {
    page.url ??= URL.createObjectURL(new Blob([part.data], { type: "text/javascript" }));
    page.resolve(import(page.url));
  }
  const data = part.data.json ? JSON.parse(part.data.json) : part.data;
  (await page.script).COMPONENTS[part.name]({ ...part, data });
}
