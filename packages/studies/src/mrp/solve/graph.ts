/** An edge is these four numbers: its ends, and the edges before it with the same source and with the same target. */
const [FROM, TO, NEXT_OUT, NEXT_IN, FIELDS] = [0, 1, 2, 3, 4];

/** A directed graph that only grows. Edges are hashed, so that joining costs the same at a state with very many. */
export class Graph {
  edges = 0;
  /** Edges are named by their offset here, and 0 is none. */
  private records = new Int32Array(4 * FIELDS);
  private slots = new Int32Array(8);
  private readonly lastOut: Int32Array;
  private readonly lastIn: Int32Array;

  constructor(size: number) {
    this.lastOut = new Int32Array(size);
    this.lastIn = new Int32Array(size);
  }

  /** Adds the edge, and says whether it is new. */
  join(from: number, to: number): boolean {
    const slot = this.slotOf(from, to);
    if (this.slots[slot] !== 0) return false;
    const { records } = this;
    const edge = FIELDS * ++this.edges;
    records[edge + FROM] = from;
    records[edge + TO] = to;
    records[edge + NEXT_OUT] = this.lastOut[from];
    records[edge + NEXT_IN] = this.lastIn[to];
    this.slots[slot] = this.lastOut[from] = this.lastIn[to] = edge;
    if (edge + FIELDS === records.length) this.grow();
    return true;
  }

  targets(from: number): number[] {
    return this.walk(this.lastOut[from], NEXT_OUT, TO);
  }

  sources(to: number): number[] {
    return this.walk(this.lastIn[to], NEXT_IN, FROM);
  }

  private walk(last: number, next: number, field: number): number[] {
    const states: number[] = [];
    for (let edge = last; edge !== 0; edge = this.records[edge + next]) states.push(this.records[edge + field]);
    return states;
  }

  private slotOf(from: number, to: number): number {
    const { records, slots } = this;
    const mask = slots.length - 1;
    let slot = Math.imul(Math.imul(from, 0x85ebca6b) ^ to, 0x9e3779b1) >>> Math.clz32(mask);
    for (let edge = slots[slot]; edge !== 0; edge = slots[slot]) {
      if (records[edge + FROM] === from && records[edge + TO] === to) break;
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private grow(): void {
    const old = this.records;
    this.records = new Int32Array(2 * old.length);
    this.records.set(old);
    this.slots = new Int32Array(2 * this.slots.length);
    for (let edge = FIELDS; edge < old.length; edge += FIELDS) {
      this.slots[this.slotOf(old[edge + FROM], old[edge + TO])] = edge;
    }
  }
}
