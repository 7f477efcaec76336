import { expect, test } from "vitest";
import { readRows } from "./rows";

const rows = (text, tabs = false) => readRows(text, tabs, false).rows.map((row) => row.join("¦"));

test.each([
  ["quotes hold commas, quotes and lines", 'a,b\n"1,5","say ""hi""\nthen go"\n', ["a¦b", '1,5¦say "hi"\nthen go']],
  ["semicolons go with decimal commas", "item;price\ntea;1,50\nmilk;0,99\n", ["item¦price", "tea¦1,50", "milk¦0,99"]],
  ["and do so without a heading", "1,5;2,5\n3,5;4,5\n", ["1,5¦2,5", "3,5¦4,5"]],
  ["a semicolon in one cell is text", "a,b\n1,x;y\n2,z\n", ["a¦b", "1¦x;y", "2¦z"]],
  ["a mark of byte order is no part of a name", "\uFEFFa,b\n1,2", ["a¦b", "1¦2"]],
  ["Excel's line names the separator", "sep=;\na,b;c\n", ["a,b¦c"]],
  ["one column is a table too", "a\n1\n\n2\n", ["a", "1", "2"]],
  ["numbers stay as they are written", "a,b\n007,1e3", ["a¦b", "007¦1e3"]],
])("%s", (_, text, wanted) => expect(rows(text)).toEqual(wanted));

test("a TSV file is split at tabs alone", () => {
  expect(rows("a,b,c\td\n1,2,3\t4", true)).toEqual(["a,b,c¦d", "1,2,3¦4"]);
});

test("a part is called one", () => {
  expect(readRows("a,b\n1,2\n3,4", false, true)).toEqual({
    rows: [
      ["a", "b"],
      ["1", "2"],
    ],
    partial: true,
  });
  expect(readRows("a,b\n".repeat(501), false, false).partial).toBe(false);
  expect(readRows("a,b\n".repeat(502), false, false).partial).toBe(true);
  expect(readRows("a,".repeat(60), false, false).partial).toBe(true);
});
