// Sets two lists side by side, so that as many partners as possible share a row.

/** The longest run of couples that rises on both sides. */
function longestChain(couples) {
  const sorted = [...couples].sort((a, b) => a[0] - b[0] || b[1] - a[1]);
  const ends = [];
  for (const couple of sorted) {
    let length = ends.length;
    while (length && ends[length - 1].couple[1] >= couple[1]) length -= 1;
    if (ends[length]?.couple[1] !== couple[1]) ends[length] = { couple, before: ends[length - 1] };
  }
  const chain = [];
  for (let link = ends.at(-1); link; link = link.before) chain.push(link.couple);
  return chain.reverse();
}

/** Given the lists' lengths and couples of indexes, return the row of each item of each list. */
export function alignedRows(lengths, couples) {
  const rows = [[], []];
  let next = 0;
  for (const anchor of [...longestChain(couples), lengths]) {
    const gaps = rows.map((placed, side) => anchor[side] - placed.length);
    rows.forEach((placed, side) => {
      for (let step = 0; step < gaps[side]; step++) placed.push(next + step);
      if (anchor !== lengths) placed.push(next + Math.max(...gaps));
    });
    next += Math.max(...gaps) + 1;
  }
  return rows;
}
