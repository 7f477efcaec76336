import { expect, test } from "vitest";
import { argumentsOf, inputOf, parsed } from "./arguments";

const schema = {
  properties: {
    text: { type: "string" },
    count: { type: ["null", "integer"] },
    on: { type: "boolean" },
    tags: { type: "array" },
    note: { type: "string" },
  },
  required: ["text"],
};

test.each([[{ text: " 007\n", count: 0, on: false, tags: ["a"] }], [{ text: "" }], [{ text: "x", stray: { a: 1 } }]])(
  "a call that is not touched is saved as it was: %j",
  (input) => {
    expect(JSON.parse(JSON.stringify(inputOf(argumentsOf(input, schema))))).toEqual(input);
  },
);

test("only what is not flat is typed as JSON", () => {
  expect(argumentsOf({}, schema).map(({ kind }) => kind)).toEqual(["text", "number", "boolean", "json", "text"]);
});

test("text that is not of its kind is an error, and never a guess", () => {
  expect(parsed({ kind: "number", text: "1,5" })).toBeInstanceOf(Error);
  expect(parsed({ kind: "json", text: "[a" })).toBeInstanceOf(Error);
  expect(parsed({ kind: "number", text: " " })).toBeUndefined();
});
