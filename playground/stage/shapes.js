// Colours for the page's theme, and the small shapes that stand for points.

export function themeOf(element, scene) {
  const style = getComputedStyle(element);
  const zoom = Math.round(parseFloat(style.fontSize) / 0.14) / 100; // more than 1 in Present
  const [red, green, blue] = style.color.match(/[\d.]+/g).map(Number);
  const dark = red + green + blue > 382; // light text means a dark page
  const color = (name) => scene.colors[name][Number(dark)];
  const family = style.fontFamily;
  return {
    dark,
    zoom,
    color,
    shapes: scene.shapes,
    rgb: (name) => [1, 3, 5].map((at) => parseInt(color(name).slice(at, at + 2), 16)),
    font: (size, weight = 400) => `${weight} ${size * zoom}px ${family}`,
  };
}

export function setStroke(context, { color, width, dash = [], opacity = 1 }, theme) {
  context.strokeStyle = theme.color(color);
  context.lineWidth = width * theme.zoom;
  context.setLineDash(dash.map((length) => length * theme.zoom));
  context.globalAlpha = opacity;
  context.lineJoin = "round";
}

function regular(corners, turn, radii) {
  return Array.from({ length: corners }, (_, i) => {
    const angle = 2 * Math.PI * (turn + i / corners);
    const radius = radii[i % radii.length];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

const OUTLINES = {
  "triangle-up": regular(3, 0, [1.3]),
  "triangle-down": regular(3, 0.5, [1.3]),
  square: regular(4, 1 / 8, [1.22]),
  diamond: regular(4, 0, [1.25]),
  pentagon: regular(5, 0, [1.12]),
  star: regular(10, 0, [1.45, 0.62]),
  cross: regular(12, -1 / 24, [1.3, 1.3, 0.5]),
  x: regular(12, 1 / 12, [1.3, 1.3, 0.5]),
  hourglass: [
    [-1, -1],
    [1, -1],
    [-1, 1],
    [1, 1],
  ],
  tick: [
    [-0.55, -2.1],
    [0.55, -2.1],
    [0, -1.15],
  ],
};

export function trace(context, shape, x, y, radius) {
  context.beginPath();
  if (!OUTLINES[shape]) context.arc(x, y, radius, 0, 2 * Math.PI);
  for (const [across, down] of OUTLINES[shape] ?? [])
    context.lineTo(x + across * radius, y + down * radius);
  context.closePath();
}

const sprites = new Map();

// `look` is "solid", "hollow" or "mark". Stamping a sprite is far quicker than tracing a path.
export function sprite(shape, colorName, look, radius, theme) {
  const color = theme.color(colorName);
  const key = [shape, color, look, radius, devicePixelRatio].join();
  if (!sprites.has(key)) {
    const canvas = document.createElement("canvas");
    const reach = Math.ceil((radius * (shape === "tick" ? 2.2 : 1.5) + 2) * devicePixelRatio);
    canvas.width = canvas.height = 2 * reach;
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, reach, reach);
    trace(context, shape, 0, 0, look === "hollow" ? radius * 0.85 : radius);
    const isSolid = look === "solid" || shape === "tick";
    context.fillStyle = isSolid ? color : theme.color("paper");
    context.strokeStyle = isSolid ? theme.color("paper") : color;
    context.lineWidth = isSolid ? 0.8 : Math.min(1.5 * theme.zoom, radius / 3);
    if (isSolid || look === "hollow") context.fill();
    context.stroke();
    sprites.set(key, canvas);
  }
  return sprites.get(key);
}

export function classSprite(slot, hollow, radius, theme) {
  return sprite(theme.shapes[slot], `class${slot}`, hollow ? "hollow" : "solid", radius, theme);
}

export function stamp(context, image, x, y) {
  const ratio = devicePixelRatio;
  const size = image.width / ratio;
  const snap = (at) => Math.round((at - size / 2) * ratio) / ratio;
  context.drawImage(image, snap(x), snap(y), size, size);
}

// Gives an empty canvas. One of the same size is only cleared, since new pixels are slow to get.
export function sizeCanvas(canvas, width, height) {
  const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  const context = canvas.getContext("2d");
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}
