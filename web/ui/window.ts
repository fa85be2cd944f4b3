import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const SPARE_ROWS = 6;

/** Which rows of one height are in or near a scrolling box's view: the first, and the one after the last. */
export function useWindow(box: RefObject<HTMLElement | null>, rowHeight: number) {
  const [first, setFirst] = useState(0);
  const [rows, setRows] = useState(0);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = () => {
      setFirst(Math.floor(element.scrollTop / rowHeight));
      setRows(Math.ceil(element.clientHeight / rowHeight));
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", measure);
    };
  }, [rowHeight]);
  return [Math.max(0, first - SPARE_ROWS), first + rows + SPARE_ROWS] as const;
}
