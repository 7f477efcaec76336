import { useId, useState } from "preact/hooks";
import type { Schemas } from "../api/client";
import { Choice } from "./controls";
import { type Phrase, t } from "./i18n";
import { NumberField, type Range } from "./NumberField";

type Sampling = Schemas["Sampling"];
type NumberKey = Exclude<keyof Sampling, "stop" | "reasoning_effort" | "preserve_thinking">;

const MOST_STOPS = 16;

export const samplingLabels: Record<keyof Sampling, Phrase> = {
  temperature: "Temperature",
  top_p: "Top P",
  top_k: "Top K",
  min_p: "Min P",
  frequency_penalty: "Frequency penalty",
  presence_penalty: "Presence penalty",
  seed: "Seed",
  stop: "Stop texts",
  reasoning_effort: "Reasoning effort",
  preserve_thinking: "Keep earlier reasoning",
};

const numbers: [NumberKey, Range, Phrase][] = [
  ["temperature", { min: 0, max: 2 }, "0 steady, 2 wild"],
  ["top_p", { min: 0, max: 1 }, "0 to 1"],
  ["top_k", { min: 0, whole: true }, "A whole number"],
  ["min_p", { min: 0, max: 1 }, "0 to 1"],
  ["frequency_penalty", { min: -2, max: 2 }, "−2 to 2"],
  ["presence_penalty", { min: -2, max: 2 }, "−2 to 2"],
  ["seed", { whole: true }, "A whole number"],
];

const writeStops = (stops: string[] = []) =>
  stops.map((stop) => stop.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")).join("\n");

const readStops = (text: string) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => line.replace(/\\([n\\])/g, (_, sign: string) => (sign === "n" ? "\n" : sign)));

function Stops({ value, hint, onChange }: { value?: string[]; hint: string; onChange(stops?: string[]): void }) {
  const id = useId();
  const [typed, setTyped] = useState("");
  const text = writeStops(readStops(typed).slice(0, MOST_STOPS)) === writeStops(value) ? typed : writeStops(value);
  const problem = readStops(text).length > MOST_STOPS ? t("Give at most {count}.", { count: MOST_STOPS }) : "";
  function type(text: string) {
    const stops = readStops(text).slice(0, MOST_STOPS);
    setTyped(text);
    onChange(stops.length > 0 ? stops : undefined);
  }
  return (
    <div class="field">
      <label for={id}>{t(samplingLabels.stop)}</label>
      <textarea
        ref={(element) => element?.setCustomValidity(problem)}
        id={id}
        rows={2}
        value={text}
        placeholder={t("Not set")}
        autocapitalize="off"
        spellcheck={false}
        aria-invalid={Boolean(problem)}
        aria-describedby={`${id}-hint`}
        onInput={(event) => type(event.currentTarget.value)}
      />
      <small id={`${id}-hint`}>{problem || hint}</small>
    </div>
  );
}

interface Props {
  value: Sampling;
  /** The fields that are not sent to the model. */
  ignores: string[];
  /** Is given only the fields that are set, each within its range. */
  onChange(value: Sampling): void;
}

/** The fields alone. Inside a Form, one that is out of range keeps it from being sent. */
export function SamplingForm({ value, ignores, onChange }: Props) {
  // A reset also drops text that was out of range, which the value never held.
  const [resets, setResets] = useState(0);
  const set = (change: Sampling) =>
    onChange(Object.fromEntries(Object.entries({ ...value, ...change }).filter(([, each]) => each !== undefined)));
  const look = (key: keyof Sampling) => (ignores.includes(key) ? "field ignored" : "field");
  const hint = (key: keyof Sampling, usual: Phrase) => t(ignores.includes(key) ? "This model ignores it" : usual);
  function reset() {
    setResets(resets + 1);
    onChange({});
  }
  return (
    <div key={resets} class="stack">
      <div class={look("reasoning_effort")}>
        <span class="label">{t(samplingLabels.reasoning_effort)}</span>
        <Choice
          label={t(samplingLabels.reasoning_effort)}
          look="tiles"
          value={value.reasoning_effort ?? "unset"}
          options={[
            { value: "unset", label: t("Not set") },
            { value: "none", label: t("None") },
            { value: "low", label: t("Low") },
            { value: "medium", label: t("Medium") },
            { value: "high", label: t("High") },
            { value: "max", label: t("Highest") },
          ]}
          onChange={(effort) => set({ reasoning_effort: effort === "unset" ? undefined : effort })}
        />
        <small>{hint("reasoning_effort", "More thought takes longer and costs more.")}</small>
      </div>
      <div class="fields">
        {numbers.map(([key, range, usual]) => (
          <div key={key} class={look(key)}>
            <NumberField
              {...range}
              label={t(samplingLabels[key])}
              value={value[key]}
              placeholder={t("Not set")}
              hint={hint(key, usual)}
              onChange={(number) => set({ [key]: number })}
            />
          </div>
        ))}
      </div>
      <div class={look("stop")}>
        <Stops
          value={value.stop}
          hint={hint("stop", "A reply ends at any of these. One to a line; \\n is a line break.")}
          onChange={(stop) => set({ stop })}
        />
      </div>
      <div class={look("preserve_thinking")}>
        <span class="label">{t(samplingLabels.preserve_thinking)}</span>
        <Choice
          label={t(samplingLabels.preserve_thinking)}
          look="segments"
          value={String(value.preserve_thinking)}
          options={[
            { value: "undefined", label: t("Not set") },
            { value: "true", label: t("Yes") },
            { value: "false", label: t("No") },
          ]}
          onChange={(keep) => set({ preserve_thinking: keep === "undefined" ? undefined : keep === "true" })}
        />
        <small>{hint("preserve_thinking", "Gives the model its reasoning from earlier turns back.")}</small>
      </div>
      {Object.keys(value).length > 0 && (
        <button type="button" class="button quiet" onClick={reset}>
          {t("Unset all")}
        </button>
      )}
    </div>
  );
}
