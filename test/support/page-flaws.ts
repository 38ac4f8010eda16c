// What a reader could not read on a page. Each function runs in the browser, and so stands alone.

/** Texts of figures that are cut off, covered, too small, or the same as another label. */
export function figureFlaws() {
  const figures = [...document.querySelectorAll('.chart svg')].filter((figure) => figure.checkVisibility());
  return figures.flatMap((figure) => {
    const frame = figure.getBoundingClientRect();
    const zoom = frame.width / figure.viewBox.baseVal.width;
    const texts = [...figure.querySelectorAll('text')].map((element) => ({
      ...element.getBoundingClientRect().toJSON(),
      text: element.textContent,
      isTurned: element.hasAttribute('transform'),
      size: zoom * Number(element.getAttribute('font-size')),
    }));
    const level = texts.filter(({ isTurned }) => !isTurned);
    // A text's box is taller than its letters.
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 4 < b.bottom && b.top + 4 < a.bottom;
    const flawsOf = (a) => ({
      cut: a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom,
      covered: !a.isTurned && level.some((b) => a !== b && meet(a, b)),
      small: a.size < 8,
      repeated: /\p{L}/u.test(a.text) && texts.some((b) => a !== b && a.isTurned === b.isTurned && a.text === b.text),
    });
    return texts.flatMap((a) => Object.entries(flawsOf(a)).flatMap(([flaw, has]) => (has ? `${flaw}: ${a.text}` : [])));
  });
}

/** Of the first tables that scroll: numbers that the names cover in part, and headings that leave the view. */
export function scrollingFlaws(count) {
  const flaws = [];
  const scrolls = (box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight;
  const boxes = [...document.querySelectorAll('.scroll')].filter(scrolls).slice(0, count);
  for (const box of boxes) {
    for (const distance of [23, 61, 10_000]) {
      box.scrollTo(distance, 10_000);
      box.dispatchEvent(new Event('scroll'));
      const frame = box.getBoundingClientRect();
      const [name, ...cells] = [...box.querySelector('tbody tr').cells];
      const edge = name.getBoundingClientRect().right;
      if (box.scrollLeft > 0 && edge > frame.left + 0.5 * frame.width) flaws.push(`too wide: ${name.textContent}`);
      if (name.getBoundingClientRect().left < frame.left - 1) flaws.push(`out of view: ${name.textContent}`);
      if (box.querySelector('thead').getBoundingClientRect().top < frame.top - 1) flaws.push('headings out of view');
      for (const cell of cells.filter((other) => !other.matches('.text'))) {
        const range = document.createRange();
        range.selectNodeContents(cell);
        const { left, right } = range.getBoundingClientRect();
        const isHidden = getComputedStyle(cell.querySelector('a') ?? cell).color === 'rgba(0, 0, 0, 0)';
        if (left < edge - 1 && right > edge && !isHidden) flaws.push(`partly covered: ${cell.textContent}`);
      }
    }
    box.scrollTo(0, 0);
  }
  return flaws;
}

/** How far the page is wider than its window. */
export function overflow() {
  return document.documentElement.scrollWidth - document.documentElement.clientWidth;
}
