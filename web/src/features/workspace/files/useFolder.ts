import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { asApiError } from "../../../api/client";
import { useLoad } from "../../../ui/async";
import { changes } from "../changes";
import { type Order, PAGE, type Source } from "../source";

export const order = signal<Order>(JSON.parse(localStorage.getItem("order") ?? '{"sort":"name","descending":false}'));

const NOT_A_FOLDER = ["file_unusable", "snapshot_wrong_kind"];

/** Where the owner was in each folder, for Back. */
const visits = new Map<string, { cursors: string[]; top: number }>();

/** One page of a folder. Its data is null if the path is a file's. */
export function useFolder(source: Source, path: string) {
  const address = source.link(path);
  const visit = visits.get(address) ?? { cursors: [], top: 0 };
  visits.set(address, visit);
  const [cursors, setCursors] = useState(visit.cursors);
  const load = useLoad(async () => {
    try {
      const page = await source.list({ path, ...order.value, cursor: cursors.at(-1), limit: PAGE });
      if (page.items.length === 0 && cursors.length > 0) turnTo(cursors.slice(0, -1));
      return { ...page, cursors };
    } catch (error) {
      if (NOT_A_FOLDER.includes(asApiError(error).code)) return null;
      throw error;
    }
  }, [cursors, order.value, changes.value]);

  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (load.data) scroller.current?.scrollTo({ top: visit.top });
  }, [load.data?.cursors]);

  function turnTo(wanted: string[]) {
    Object.assign(visit, { cursors: wanted, top: 0 });
    setCursors(wanted);
  }
  function sortBy(sort: Order["sort"]) {
    // The first tap puts the largest, or the newest, first.
    order.value = { sort, descending: sort === order.value.sort ? !order.value.descending : sort !== "name" };
    localStorage.setItem("order", JSON.stringify(order.value));
    for (const other of visits.values()) Object.assign(other, { cursors: [], top: 0 });
    turnTo([]);
  }
  function onScroll() {
    // The page that is being left may still be moving.
    if (load.data?.cursors === visit.cursors) visit.top = scroller.current?.scrollTop ?? 0;
  }
  return { load, turnTo, sortBy, scrolling: { ref: scroller, onScroll } };
}

export type FolderState = ReturnType<typeof useFolder>;
