import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count } from "../format";
import { t } from "../i18n";

export interface Listed<Item> {
  items: Item[];
  /** How many the tool's limit left out. */
  more?: number;
}

const AT_FIRST = 6;

/** A result's rows. A long list starts short, so that the answer under it stays near. */
export function List<Item>(props: Listed<Item> & { empty: string; children(item: Item): ComponentChildren }) {
  const { items, more, empty, children } = props;
  const [whole, setWhole] = useState(items.length <= AT_FIRST + 2);
  if (items.length === 0) return <p class="hint">{empty}</p>;
  return (
    <>
      <ul class="result-list">
        {(whole ? items : items.slice(0, AT_FIRST)).map((item, index) => (
          <li key={index}>{children(item)}</li>
        ))}
      </ul>
      {!whole && (
        <button type="button" class="button quiet" onClick={() => setWhole(true)}>
          {t("Show all {count}", { count: count(items.length) })}
        </button>
      )}
      {whole && more && <small>{t("{count} more were not read.", { count: count(more) })}</small>}
    </>
  );
}
