export interface Row {
  kind: "file" | "gap" | "note" | "same" | "added" | "removed";
  text: string;
  /** In the old file for a removed line, and else in the new one. */
  line?: number;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** A unified diff as rows. Only headers are left out: a line that is not understood is kept as a note. */
export function diffRows(diff: string): Row[] {
  const rows: Row[] = [];
  const before = { line: 0, left: 0 };
  const after = { line: 0, left: 0 };
  let oldName = "";
  const take = (side: typeof before) => {
    side.left--;
    return side.line++;
  };
  for (const whole of diff ? diff.replace(/\n$/, "").split("\n") : []) {
    const [sign, text] = [whole[0], whole.slice(1)];
    // A hunk's counts say where it ends, since a removed `-- comment` looks like a header.
    if (sign === "+" && after.left > 0) rows.push({ kind: "added", text, line: take(after) });
    else if (sign === "-" && before.left > 0) rows.push({ kind: "removed", text, line: take(before) });
    else if (sign === " " && before.left > 0) {
      take(before);
      rows.push({ kind: "same", text, line: take(after) });
    } else if (sign === "\\") rows.push({ kind: "note", text: text.trim() });
    else {
      const [hunk, from = 0, removed = 1, to = 0, added = 1] = whole.match(HUNK) ?? [];
      Object.assign(before, { line: Number(from), left: hunk ? Number(removed) : 0 });
      Object.assign(after, { line: Number(to), left: hunk ? Number(added) : 0 });
      if (hunk) {
        if (rows.at(-1)?.line) rows.push({ kind: "gap", text: "" });
      } else if (whole.startsWith("--- ")) oldName = whole.slice(4).replace(/^a\//, "");
      else if (whole === "+++ /dev/null") rows.push({ kind: "file", text: oldName });
      else if (whole.startsWith("+++ ")) rows.push({ kind: "file", text: whole.slice(4).replace(/^b\//, "") });
      else if (whole && !/^(diff --git|index) /.test(whole)) rows.push({ kind: "note", text: whole });
    }
  }
  return rows;
}

/** False of a diff that was cut short, or that only says something about the file. */
export const isComplete = (diff: string): boolean =>
  diffRows(diff).every(({ kind, text }) => kind !== "note" || text === "No newline at end of file");
