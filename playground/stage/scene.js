// Unpacks what scene/packing.py packs, and reads arrays at a place on the playhead.

const TYPES = {
  float64: Float64Array,
  float32: Float32Array,
  uint8: Uint8Array,
  uint32: Uint32Array,
};

export async function unpack(bytes) {
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const body = buffer.slice(4 + length);
  const arrays = new Map();
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), (_, value) => {
    if (!value?.dtype) return value;
    const key = JSON.stringify(value);
    if (!arrays.has(key)) arrays.set(key, { shape: value.shape, data: read(body, value) });
    return arrays.get(key);
  });
}

function read(body, { at, dtype, shape, units, offsets, resolution }) {
  const count = shape.reduce((a, b) => a * b, 1);
  if (!units) return new TYPES[dtype](body, at, count);
  const bytes = new Uint8Array(body, at, 2 * count);
  const [rows, columns] = shape.slice(-2);
  const table = widening(resolution);
  const data = new Float32Array(count);
  const above = new Int16Array(columns);
  for (let i = 0, line = 0; i < count; line++) {
    if (line % rows === 0) above.fill(0);
    const frame = Math.floor((i * units.length) / count);
    for (let column = 0, cell = 0; column < columns; column++, i++) {
      const folded = bytes[i] | (bytes[count + i] << 8);
      above[column] += (folded >> 1) ^ -(folded & 1);
      cell = (cell + above[column]) & 0xffff;
      data[i] = table[cell] * units[frame] + offsets[frame];
    }
  }
  return data;
}

const tables = new Map();

function widening(resolution) {
  if (!tables.has(resolution)) {
    const table = new Float32Array(65536);
    for (let cell = 1; cell < Math.min(32768, 60 * resolution); cell++) {
      table[cell] = Math.sinh(cell / resolution);
      table[65536 - cell] = -table[cell];
    }
    table[32768] = NaN; // a cell that has no value
    tables.set(resolution, table);
  }
  return tables.get(resolution);
}

// An array with more axes than `rank` has a row per frame. Between frames, rows are blended.
export function at(array, rank, time) {
  const { shape, data } = array;
  if (shape.length === rank) return data;
  const size = data.length / shape[0];
  const frame = Math.min(Math.floor(time), shape[0] - 1);
  const row = data.subarray(frame * size, (frame + 1) * size);
  const share = time - frame;
  if (!share || frame === shape[0] - 1) return row;
  const blend = (array.blend ??= new data.constructor(size));
  const next = (frame + 1) * size;
  for (let i = 0; i < size; i++) blend[i] = row[i] + share * (data[next + i] - row[i]);
  return blend;
}

export function wordsAt(words, time) {
  return Array.isArray(words)
    ? (words[Math.min(Math.floor(time), words.length - 1)] ?? "")
    : (words ?? "");
}

export function format(value, digits = 3) {
  const rounded = Number(value.toPrecision(digits));
  const isPlain = !rounded || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e11);
  return (isPlain ? String(rounded) : rounded.toExponential()).replace("-", "−").replace("e+", "e");
}
