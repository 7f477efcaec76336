import { expect, test } from "vitest";
import { diffRows } from "./diffRows";

const read = (...lines: string[]) =>
  diffRows(`${lines.join("\n")}\n`).map(({ kind, line, text }) => [kind, line, text].filter(Boolean).join(" "));

test("lines are numbered in their own file, across hunks", () => {
  expect(read("--- a/x", "+++ b/x", "@@ -1,2 +1,3 @@", " a", "-b", "+c", "+d", "@@ -9 +10 @@", "-y", "+z")).toEqual([
    "file x",
    "same 1 a",
    "removed 2 b",
    "added 2 c",
    "added 3 d",
    "gap",
    "removed 9 y",
    "added 10 z",
  ]);
});

test("content that looks like a header is still content", () => {
  expect(read("--- a/x", "+++ b/x", "@@ -1 +1,2 @@", "--- old", "+++ new", "+@@ -1 +1 @@")).toEqual([
    "file x",
    "removed 1 -- old",
    "added 1 ++ new",
    "added 2 @@ -1 +1 @@",
  ]);
});

test("a diff that was cut says so, and the next file starts afresh", () => {
  const cut = ["--- /dev/null", "+++ b/x", "@@ -0,0 +1,900 @@", "+a", "Cut here."];
  const removed = ["--- a/y", "+++ /dev/null", "@@ -1 +0,0 @@", "-b", "\\ No newline at end of file"];
  expect(read(...cut, "diff --git a/y b/y", ...removed)).toEqual([
    "file x",
    "added 1 a",
    "note Cut here.",
    "file y",
    "removed 1 b",
    "note No newline at end of file",
  ]);
});
