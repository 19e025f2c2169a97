// Streamlit sends this file again with every scene, so it only hands over to the real code,
// which arrives once, as the data of a second mount.

function unframe(bytes) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + length)));
  return { header, body: bytes.subarray(4 + length) };
}

function moduleUrl(files, name, urls = {}) {
  urls[name] ??= URL.createObjectURL(
    new Blob(
      [
        files[name].replace(
          /from "\.\/(.+?)"/g,
          (_, other) => `from "${moduleUrl(files, other, urls)}"`,
        ),
      ],
      { type: "text/javascript" },
    ),
  );
  return urls[name];
}

export default async function (component) {
  const hub = (globalThis.logisticPlayground ??= {});
  hub.ready ??= new Promise((resolve) => (hub.resolve = resolve));
  const { header, body } = unframe(component.data);
  if (header.files) {
    hub.loading ??= import(moduleUrl(header.files, "stage.js")).then((code) =>
      hub.resolve({ code, files: header.files }),
    );
    return undefined;
  }
  const { code, files } = await hub.ready;
  return code.show(component, header, body, files);
}
