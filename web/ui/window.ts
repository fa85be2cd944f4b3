import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Pixels of rows kept above and below the view. */
const SPARE = 600;

export const REM = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);

/** For a scrolling box of rows of one height, of which only those near the view are in the document. */
export function useWindow(rowHeight: number) {
  const box = useRef<HTMLDivElement>(null);
  const [first, setFirst] = useState(0);
  const [rows, setRows] = useState(0);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setRows(Math.ceil(element.clientHeight / rowHeight)));
    observer.observe(element);
    element.onscroll = () => setFirst(Math.floor(element.scrollTop / rowHeight));
    return () => observer.disconnect();
  }, [rowHeight]);
  const spare = Math.ceil(SPARE / rowHeight);
  return {
    box,
    start: Math.max(0, first - spare),
    end: first + rows + spare,
    /** Scrolls just enough to show a row with a little of its neighbours. A distant one is centred. */
    reveal(index: number) {
      const element = box.current;
      if (!element || index < 0) return;
      const [least, most] = [(index + 1.5) * rowHeight - element.clientHeight, (index - 0.5) * rowHeight];
      const nearest = Math.min(most, Math.max(least, element.scrollTop));
      const far = Math.abs(nearest - element.scrollTop) > 3 * rowHeight;
      element.scrollTop = far ? (least + most) / 2 : nearest;
    },
  };
}
