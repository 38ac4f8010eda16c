/** Labelled points from rows (numbers, or lists of numbers) and classes (a list, or letters such as 'AABB'). */
export function labelled(rows, classes) {
  const y = Int32Array.from(classes, (label) => (typeof label === 'string' ? label.charCodeAt(0) - 65 : label));
  const classCount = y.reduce((most, label) => Math.max(most, label), 0) + 1;
  return { ...points(rows), y, classCount };
}

export function points(rows) {
  const columns = Array.isArray(rows[0]) ? rows[0].length : 1;
  return { rows: rows.length, columns, x: Float64Array.from(rows.flat()) };
}
