// The stage as a PNG: its canvases and words, copied to where they stand on screen.

import { sizeCanvas } from "./shapes.js";

const MARGIN = 14;

export function savePicture(parts, theme) {
  const boxes = parts.map((part) => part.getBoundingClientRect()).filter((box) => box.width);
  const left = Math.min(...boxes.map((box) => box.left)) - MARGIN;
  const top = Math.min(...boxes.map((box) => box.top)) - MARGIN;
  const width = Math.max(...boxes.map((box) => box.right)) + MARGIN - left;
  const height = Math.max(...boxes.map((box) => box.bottom)) + MARGIN - top;
  const canvas = document.createElement("canvas");
  const context = sizeCanvas(canvas, width, height);
  context.fillStyle = theme.color("paper");
  context.fillRect(0, 0, width, height);
  context.translate(-left, -top);
  context.textBaseline = "middle";
  for (const part of parts) {
    for (const image of part.querySelectorAll("canvas, img")) {
      const box = image.getBoundingClientRect();
      if (box.width) context.drawImage(image, box.left, box.top, box.width, box.height);
    }
    const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) copyText(context, walker.currentNode);
  }
  const link = Object.assign(document.createElement("a"), { download: "logistic-playground.png" });
  link.href = canvas.toDataURL("image/png");
  link.click();
}

// Letter by letter, so that lines break where the page broke them.
function copyText(context, node) {
  const style = getComputedStyle(node.parentElement);
  context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  context.fillStyle = style.color;
  const range = document.createRange();
  for (const { 0: letter, index } of node.data.matchAll(/\S/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const box = range.getBoundingClientRect();
    if (box.width) context.fillText(letter, box.left, box.top + box.height / 2);
  }
}
