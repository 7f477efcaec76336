import { expect, test } from "vitest";
import { printed } from "./printed";

test.each([
  ["a redrawn line keeps its last state", "start\n10%\r50%\r", "start\n50%"],
  ["Windows line ends lose nothing", "one\r\n\r\ntwo\r\r\n", "one\n\ntwo"],
  ["colours go", "\x1b[1;31mred\x1b(B\x1b[m [0m]\x1b[K", "red [0m]"],
  ["a link keeps its words", "\x1b]8;;file:///a\x1b\\a\x1b]8;;\x07", "a"],
])("%s", (_, text, wanted) => expect(printed(text)).toBe(wanted));
