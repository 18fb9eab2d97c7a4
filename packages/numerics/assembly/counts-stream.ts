// One replication's stream, read a draw at a time. The sizes of the buffers change no draw.
import { fillBits, fillUniform, resetStream, STREAM_BYTES } from "./stream";
import { fillNormal } from "./ziggurat";

const MOST_BYTES: usize = 2048;
const BYTES_AHEAD: usize = 1024;
const DOUBLES_AHEAD: usize = 64;

const STREAM = memory.data(STREAM_BYTES, 16);
/** With room to read a whole vector at the last byte. */
const BYTES = memory.data(i32(MOST_BYTES + BYTES_AHEAD + 32), 16);
const UNIFORMS = memory.data(i32(DOUBLES_AHEAD * 8), 16);
const NORMALS = memory.data(i32(DOUBLES_AHEAD * 8), 16);

let nextByte: usize = 0;
let bytesLeft: usize = 0;
let nextUniform: usize = 0;
let nextNormal: usize = 0;

export function openStream(k0: u32, k1: u32, k2: u32, k3: u32, replication: u32): void {
  v128.store(STREAM, i32x4(k0, k1, k2, k3));
  resetStream(STREAM, replication);
  bytesLeft = 0;
  nextUniform = DOUBLES_AHEAD;
  nextNormal = DOUBLES_AHEAD;
}

function refillBytes(wanted: usize): void {
  for (let i: usize = 0; i < bytesLeft; i += 16) v128.store(BYTES + i, v128.load(nextByte + i));
  const added = (wanted - bytesLeft + BYTES_AHEAD) & ~15;
  fillBits(STREAM, BYTES + bytesLeft, added / 4);
  nextByte = BYTES;
  bytesLeft += added;
}

/** The address of the next `count` bytes of the stream's words, for a count up to MOST_BYTES. */
export function bytes(count: usize): usize {
  if (count > bytesLeft) refillBytes(count);
  const at = nextByte;
  nextByte = at + count;
  bytesLeft -= count;
  return at;
}

export function uniform(): f64 {
  if (nextUniform === DOUBLES_AHEAD) {
    fillUniform(STREAM, UNIFORMS, DOUBLES_AHEAD);
    nextUniform = 0;
  }
  return load<f64>(nextUniform++ << 3, UNIFORMS);
}

export function normal(): f64 {
  if (nextNormal === DOUBLES_AHEAD) {
    fillNormal(STREAM, NORMALS, DOUBLES_AHEAD);
    nextNormal = 0;
  }
  return load<f64>(nextNormal++ << 3, NORMALS);
}
