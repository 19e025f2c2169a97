// The stage as a Streamlit component. All that JavaScript assumes of Streamlit is here, and
// tests/browser/test_internals.py checks it.
//
// Streamlit sends this file again with every scene, so it only hands over to the stage's own code,
// which arrives once, as the data of a second mount.

const THEME =
  "color: var(--st-text-color); font-family: var(--st-font); --accent: var(--st-primary-color)";

// A view opens below the fold, and arrives a moment after the scene.
const revealView = () =>
  document.querySelector(".st-key-view")?.scrollIntoView({ block: "nearest" });

export default async function ({ data, parentElement, setTriggerValue }) {
  const length = new DataView(data.buffer, data.byteOffset).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(data.subarray(4, 4 + length)));
  const body = data.subarray(4 + length);
  const page = (globalThis.logisticPlayground ??= {});
  page.code ??= new Promise((resolve) => (page.resolve = resolve));
  if (header.isCode) {
    page.url ??= URL.createObjectURL(new Blob([body], { type: "text/javascript" }));
    page.resolve(import(page.url));
    return;
  }
  const { mount } = await page.code;
  page.send = (batch) => setTriggerValue("events", batch);
  // No clean-up is returned, since Streamlit can run it while the element lives on.
  if (page.parent !== parentElement) {
    page.parent = parentElement;
    page.stage?.dispose();
    const element = parentElement.appendChild(document.createElement("div"));
    element.style.cssText = THEME;
    page.stage = mount(element, (batch) => page.send(batch), revealView);
  }
  page.stage.show(header, body);
}
