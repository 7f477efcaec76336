export interface Property {
  type?: string | string[];
  enum?: string[];
}

export interface InputSchema {
  properties?: Record<string, Property>;
  required?: string[];
}

/** One argument of a call, as it is typed. */
export interface Argument {
  name: string;
  kind: "text" | "number" | "boolean" | "json";
  required: boolean;
  choices?: string[];
  /** Unset while the call does not have it. */
  text?: string;
}

function kindOf(value: unknown, { type }: Property = {}): Argument["kind"] {
  const name = [type].flat().find((one) => one && one !== "null") ?? typeof value;
  if (name === "string") return "text";
  if (name === "number" || name === "integer") return "number";
  return name === "boolean" ? name : "json";
}

/** The arguments that a call has, and then those that its tool would also take. */
export function argumentsOf(input: unknown, { properties = {}, required = [] }: InputSchema = {}): Argument[] {
  const given = (typeof input === "object" ? (input ?? {}) : {}) as Record<string, unknown>;
  return [...new Set([...Object.keys(given), ...Object.keys(properties)])].map((name) => {
    const value = given[name] ?? undefined;
    const kind = kindOf(value, properties[name]);
    const text = typeof value === "string" && kind !== "json" ? value : JSON.stringify(value, null, 1);
    return { name, kind, text, required: required.includes(name), choices: properties[name]?.enum };
  });
}

/** An argument's value: undefined if it is left out, and an error if its text is not of its kind. */
export function parsed({ kind, text, required }: Argument): unknown {
  if (kind === "text") return text || (required ? text : undefined);
  if (!text?.trim()) return undefined;
  if (kind === "number") return Number.isFinite(Number(text)) ? Number(text) : new TypeError();
  try {
    return JSON.parse(text);
  } catch (error) {
    return error;
  }
}

export const inputOf = (all: Argument[]) =>
  Object.fromEntries(all.map((argument) => [argument.name, parsed(argument)]));
