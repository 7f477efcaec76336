import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight, FolderOpen } from "lucide-preact";
import { Loaded } from "../../../ui/async";
import { Empty } from "../../../ui/controls";
import { bytes, count, moment } from "../../../ui/format";
import { type Phrase, t } from "../../../ui/i18n";
import { legible } from "../../../ui/paths";
import { type Entry, type Order, PAGE, type Source } from "../source";
import { EntryIcon } from "./kinds";
import { type FolderState, order } from "./useFolder";
import "./files.css";

const columns: [Order["sort"], Phrase][] = [
  ["name", "Name"],
  ["size", "Size"],
  ["modified", "Modified"],
];

interface Selection {
  entries: Entry[];
  set(entries: Entry[]): void;
}

function Tick({ label, entries, selection }: { label: string; entries: Entry[]; selection: Selection }) {
  const others = selection.entries.filter(({ path }) => !entries.some((entry) => entry.path === path));
  const checked = selection.entries.length - others.length === entries.length;
  return (
    <label class="tick">
      <input
        type="checkbox"
        aria-label={label}
        checked={checked}
        onChange={() => selection.set(checked ? others : [...others, ...entries])}
      />
    </label>
  );
}

function Pager({ folder: { load, turnTo } }: { folder: FolderState }) {
  if (!load.data || (!load.data.next && load.data.cursors.length === 0)) return null;
  const { items, next, total, cursors } = load.data;
  const before = cursors.length * PAGE;
  return (
    <nav class="spread" aria-label={t("Pages")}>
      <button
        type="button"
        class="button"
        aria-label={t("Previous page")}
        disabled={before === 0}
        onClick={() => turnTo(cursors.slice(0, -1))}
      >
        <ChevronLeft />
      </button>
      <small>
        {t("{first}–{last} of {total}", {
          first: count(before + 1),
          last: count(before + items.length),
          total: count(total),
        })}
      </small>
      <button
        type="button"
        class="button"
        aria-label={t("Next page")}
        disabled={!next}
        onClick={() => next && turnTo([...cursors, next])}
      >
        <ChevronRight />
      </button>
    </nav>
  );
}

interface Props {
  source: Source;
  folder: FolderState;
  empty: string;
  selection?: Selection;
}

/** A page of a folder, under the heads that sort it. */
export function Entries({ source, folder, empty, selection }: Props) {
  const { sort, descending } = order.value;
  const direction = descending ? (
    <ArrowDown role="img" aria-label={t("descending")} />
  ) : (
    <ArrowUp role="img" aria-label={t("ascending")} />
  );
  return (
    <Loaded from={folder.load}>
      {(page) =>
        page?.items.length ? (
          <>
            <div class="group entries">
              <div class="heads">
                <div>
                  {columns.map(([name, label]) => (
                    <button key={name} type="button" aria-pressed={name === sort} onClick={() => folder.sortBy(name)}>
                      {t(label)}
                      {name === sort && direction}
                    </button>
                  ))}
                </div>
                {selection && <Tick label={t("Select all on this page")} entries={page.items} selection={selection} />}
              </div>
              <ul aria-label={t("Files")}>
                {page.items.map((entry) => (
                  <li key={entry.path}>
                    <a class="row" href={source.link(entry.path)} title={entry.name}>
                      <EntryIcon {...entry} />
                      <span class="about">
                        <span class="name">{legible(entry.name)}</span>
                        <small>{entry.type === "file" && bytes(entry.size)}</small>
                        <small>{moment(entry.modified)}</small>
                      </span>
                    </a>
                    {selection && <Tick label={t("Select {name}", entry)} entries={[entry]} selection={selection} />}
                  </li>
                ))}
              </ul>
            </div>
            <Pager folder={folder} />
          </>
        ) : (
          <Empty icon={FolderOpen}>{empty}</Empty>
        )
      }
    </Loaded>
  );
}
