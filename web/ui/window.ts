import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Pixels of rows kept above and below the view. */
const SPARE = 600;

export const REM = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);

export interface Grid {
  rowHeight: number;
  columns: number;
}

/**
 * For a scrolling box of items of one height, of which only those near the view are in the document. `layout` is the
 * height of a row, or gives a grid for the box's width. `onPassed` hears of items that were in view, and that the
 * user has scrolled off the top.
 */
export function useWindow(layout: number | ((width: number) => Grid), onPassed?: (from: number, to: number) => void) {
  const box = useRef<HTMLDivElement>(null);
  const [firstRow, setFirstRow] = useState(0);
  const [size, setSize] = useState({ width: 0, height: 0 });
  /** Where the box was last seen, or was put by this code. */
  const top = useRef(0);
  const { rowHeight, columns } = typeof layout === "number" ? { rowHeight: layout, columns: 1 } : layout(size.width);
  const rowAt = (pixels: number) => Math.max(0, Math.floor(pixels / rowHeight));

  function scrollTo(pixels: number) {
    if (!box.current) return;
    box.current.scrollTop = pixels;
    top.current = box.current.scrollTop;
  }

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = () => setSize({ width: element.offsetWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  // When the grid changes, the item at the top stays there.
  const before = useRef({ rowHeight, columns });
  useLayoutEffect(() => {
    const item = Math.floor(top.current / before.current.rowHeight) * before.current.columns;
    before.current = { rowHeight, columns };
    if (item) scrollTo(Math.floor(item / columns) * rowHeight);
  }, [rowHeight, columns]);

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    element.onscroll = () => {
      const [from, now] = [rowAt(top.current), rowAt(element.scrollTop)];
      const to = Math.min(now, Math.ceil((top.current + size.height) / rowHeight));
      top.current = element.scrollTop;
      setFirstRow(now);
      if (to > from) onPassed?.(from * columns, to * columns);
    };
  });

  const spare = Math.ceil(SPARE / rowHeight);
  return {
    box,
    rowHeight,
    columns,
    start: Math.max(0, firstRow - spare) * columns,
    end: (firstRow + Math.ceil(size.height / rowHeight) + spare) * columns,
    scrollTo,
    /** Scrolls just enough to show an item with a little of its neighbours. A distant one is centred. */
    reveal(index: number) {
      const element = box.current;
      if (!element || index < 0) return;
      const row = Math.floor(index / columns);
      const [least, most] = [(row + 1.5) * rowHeight - element.clientHeight, (row - 0.5) * rowHeight];
      const nearest = Math.min(most, Math.max(least, element.scrollTop));
      const far = Math.abs(nearest - element.scrollTop) > 3 * rowHeight;
      scrollTo(far ? (least + most) / 2 : nearest);
    },
  };
}
