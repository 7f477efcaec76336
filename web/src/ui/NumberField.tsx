import { X } from "lucide-preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "./controls";
import { locale, t } from "./i18n";
import { parseNumber } from "./number";
import "./fields.css";

export interface Range {
  min?: number;
  max?: number;
  whole?: boolean;
}

interface Props extends Range {
  label: string;
  value: number | undefined;
  placeholder?: string;
  hint?: string;
  required?: boolean;
  onChange(value: number | undefined): void;
}

function problemWith(number: number | undefined, { min, max, whole }: Range): string {
  if (number === undefined) return "";
  if (whole && !Number.isSafeInteger(number)) return t("Give a whole number.");
  if (!Number.isFinite(number)) return t("Give a number, such as 1.5.");
  if (min === undefined || (number >= min && number <= (max ?? number))) return "";
  if (max === undefined) return t("Give {min} or more.", { min });
  return t("Give a number from {min} to {max}.", {
    min: min.toLocaleString(locale.value),
    max: max.toLocaleString(locale.value),
  });
}

/** A number that may be unset. One out of range counts as unset, says why, and keeps its form from being sent. */
export function NumberField({ label, value, placeholder, hint, required, onChange, ...range }: Props) {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<{ text: string; meant?: number }>();
  const text = typed && typed.meant === value ? typed.text : String(value ?? "");
  const problem = problemWith(parseNumber(text, range.whole), range);
  useLayoutEffect(() => input.current?.setCustomValidity(problem), [problem]);

  function type(text: string) {
    const number = parseNumber(text, range.whole);
    const meant = problemWith(number, range) ? undefined : number;
    setTyped({ text, meant });
    onChange(meant);
  }
  // Some number pads have no minus.
  const keys = (range.min ?? 0) < 0 ? "text" : range.whole ? "numeric" : "decimal";
  return (
    <div class="field number">
      <label for={id}>{label}</label>
      <input
        ref={input}
        id={id}
        type="text"
        inputMode={keys}
        autocomplete="off"
        value={text}
        placeholder={placeholder}
        required={required}
        aria-invalid={Boolean(problem)}
        aria-describedby={`${id}-hint`}
        onInput={(event) => type(event.currentTarget.value)}
      />
      {text && <IconButton icon={X} label={t("Clear {name}", { name: label })} onClick={() => type("")} />}
      <small id={`${id}-hint`}>{problem || hint}</small>
    </div>
  );
}
