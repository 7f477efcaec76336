import Papa from "papaparse";

export const MOST = { rows: 500, columns: 50 };

/** A comma comes last: where another mark splits the rows evenly too, commas are decimal marks. */
function separatorOf(text: string): string {
  const even = ["\t", ";", "|"].find((delimiter) => {
    const { data } = Papa.parse<string[]>(text, { delimiter, preview: 10, skipEmptyLines: true });
    return data.every((row) => row.length > 1 && row.length === data[0]?.length);
  });
  return even ?? ""; // The parser then guesses.
}

/** The first rows of a CSV or TSV file, and whether it has more. The last row of a text that was cut is not whole. */
export function readRows(text: string, tabs: boolean, cut: boolean): { rows: string[][]; partial: boolean } {
  // Excel names the separator in a line of its own.
  const [line = "", named] = /^sep=(.)\n/i.exec(text) ?? [];
  const { data } = Papa.parse<string[]>(text.slice(line.length), {
    delimiter: named ?? (tabs ? "\t" : separatorOf(text)),
    skipEmptyLines: true,
  });
  if (cut) data.pop();
  const rows = data.slice(0, MOST.rows + 1);
  return {
    rows: rows.map((row) => row.slice(0, MOST.columns)),
    partial: cut || data.length > rows.length || rows.some((row) => row.length > MOST.columns),
  };
}
