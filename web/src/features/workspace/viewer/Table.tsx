import { useMemo } from "preact/hooks";
import { count } from "../../../ui/format";
import { t } from "../../../ui/i18n";
import { readRows } from "./rows";

const NUMBER = /^[-+]?[\d.,]+%?$/;

export function Table({ text, tabs, cut }: { text: string; tabs: boolean; cut: boolean }) {
  const { rows, partial } = useMemo(() => readRows(text, tabs, cut), [text]);
  const [heads = [], ...records] = rows;
  const columns = Array.from({ length: Math.max(0, ...rows.map((row) => row.length)) }, (_, index) =>
    records.every((row) => !row[index] || NUMBER.test(row[index])) ? "numeric" : undefined,
  );
  return (
    <>
      {partial && (
        <p class="remark">
          {t("Only the first {rows} rows and {columns} columns are shown.", {
            rows: count(records.length),
            columns: count(columns.length),
          })}
        </p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div class="paper records" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((look, index) => (
                <th key={index} class={look}>
                  {heads[index]}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {records.map((row, line) => (
              <tr key={line}>
                {columns.map((look, index) => (
                  <td key={index} class={look}>
                    {row[index]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
