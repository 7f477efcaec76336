import { printed } from "./printed";
import "./live-output.css";

export function LiveOutput({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <pre class="output live" tabIndex={0} aria-live="off">
      <span>{printed(text)}</span>
    </pre>
  );
}
