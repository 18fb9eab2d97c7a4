/**
 * Picks an outcome with 32 bits: some name a column, and the rest spell a level. Column c gives outcome c if the level
 * is below its threshold, and its alias if above. If the two are equal, it gives c with the chance in `ties`: so a
 * chance far below 2⁻³² keeps seven digits.
 */
interface AliasTable {
  readonly thresholds: Uint32Array;
  readonly aliases: Int32Array;
  readonly ties: Float32Array;
}

/** The least power of two that is enough, so that every column is exactly as likely. */
export function aliasColumns(outcomes: number): number {
  return 1 << (32 - Math.clz32(outcomes - 1));
}

/**
 * Makes tables of up to `mostOutcomes` outcomes, in buffers that the next table reuses. Only chances above the average
 * are ever subtracted from, so rare ones are not rounded. Vose (1991), IEEE Trans. Softw. Eng. 17(9).
 */
export function aliasBuilder(mostOutcomes: number): (chances: ArrayLike<number>) => AliasTable {
  const most = aliasColumns(mostOutcomes);
  const table = { thresholds: new Uint32Array(most), aliases: new Int32Array(most), ties: new Float32Array(most) };
  const shares = new Float64Array(most);
  const small = new Int32Array(most);
  const large = new Int32Array(most);

  return (chances) => {
    const columns = aliasColumns(chances.length);
    let sum = 0;
    for (let c = 0; c < chances.length; c++) sum += chances[c];
    let smalls = 0;
    let larges = 0;
    for (let c = 0; c < columns; c++) {
      shares[c] = c < chances.length ? (chances[c] / sum) * columns : 0;
      if (shares[c] < 1) small[smalls++] = c;
      else large[larges++] = c;
      // A column that is never topped up is its own alias.
      table.thresholds[c] = 0;
      table.aliases[c] = c;
      table.ties[c] = 0;
    }
    while (smalls > 0 && larges > 0) {
      const c = small[--smalls];
      const donor = large[larges - 1];
      const levels = shares[c] * (4294967296 / columns);
      table.thresholds[c] = Math.floor(levels);
      table.ties[c] = levels - Math.floor(levels);
      table.aliases[c] = donor;
      shares[donor] = shares[donor] - 1 + shares[c];
      if (shares[donor] < 1) small[smalls++] = large[--larges];
    }
    return table;
  };
}
