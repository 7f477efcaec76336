import { useId } from "preact/hooks";
import "./fields.css";

interface Props {
  label: string;
  value: string;
  hint?: string;
  onInput(value: string): void;
}

/** A field that grows with its text. */
export function TextArea({ label, value, hint, onInput }: Props) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea
        id={id}
        class="growing"
        rows={1}
        value={value}
        aria-describedby={hint && `${id}-hint`}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}
