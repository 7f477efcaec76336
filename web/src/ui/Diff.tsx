import { useMemo, useState } from "preact/hooks";
import { diffRows, type Row } from "./diffRows";
import { count } from "./format";
import { reworded, t } from "./i18n";
import "./diff.css";

const TALL = { rows: 24, characters: 1600 };
const AT_FIRST = 16;

function Line({ kind, text, line }: Row) {
  if (!line) return <div class={kind}>{kind === "note" ? reworded(text) : text}</div>;
  const Text = kind === "added" ? "ins" : kind === "removed" ? "del" : "span";
  return (
    <div class={`line ${kind}`} data-line={line}>
      <Text>{text}</Text>
    </div>
  );
}

interface Props {
  diff: string;
  /** Folds nothing away, however long it is. */
  whole?: boolean;
}

/** A unified diff. Files are named only where it has several. */
export function Diff({ diff, whole }: Props) {
  const [opened, setOpened] = useState(false);
  const rows = useMemo(() => {
    const all = diffRows(diff);
    const unnamed = all.filter(({ kind }) => kind !== "file");
    return all.length - unnamed.length > 1 ? all : unnamed;
  }, [diff]);
  if (rows.length === 0) return <p class="hint">{t("No lines differ.")}</p>;

  const tally = (wanted: Row["kind"]) => count(rows.filter(({ kind }) => kind === wanted).length);
  const folded = !whole && !opened && (rows.length > TALL.rows || diff.length > TALL.characters);
  const digits = String(rows.reduce((most, { line = 0 }) => Math.max(most, line), 0)).length;
  return (
    <div class="diff" style={{ "--digits": digits }}>
      <div class={folded ? "lines folded" : "lines"}>
        {(folded ? rows.slice(0, AT_FIRST) : rows).map((row, index) => (
          <Line key={index} {...row} />
        ))}
      </div>
      {folded && (
        <button type="button" class="button quiet small" onClick={() => setOpened(true)}>
          {t("Show it all: {added} added, {removed} removed", { added: tally("added"), removed: tally("removed") })}
        </button>
      )}
    </div>
  );
}
