import { ArrowLeft, Check, ChevronRight, Copy, type LucideIcon, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { type Phrase, t } from "./i18n";
import { legible } from "./paths";

interface Parent {
  children?: ComponentChildren;
}

export const Logo = ({ size }: { size: number }) => <img src="/icon.svg" alt="" width={size} height={size} />;

export function IconButton({ icon: Icon, label, onClick }: { icon: LucideIcon; label: string; onClick(): void }) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon />
    </button>
  );
}

/** Browsers offer the clipboard only on localhost and over HTTPS; elsewhere there is no button. */
export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  if (!navigator.clipboard) return null;
  async function copy() {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return <IconButton icon={copied ? Check : Copy} label={copied ? t("Copied") : t("Copy")} onClick={copy} />;
}

export function Copyable({ text }: { text: string }) {
  return (
    <div class="copyable">
      <code class="grow">{text}</code>
      <CopyButton text={text} />
    </div>
  );
}

/** A row that leads to another screen. */
export function LinkRow({
  href,
  icon: Icon,
  title,
  hint,
}: {
  href: string;
  icon: LucideIcon;
  title: string;
  hint: string;
}) {
  return (
    <a class="row" href={href}>
      <span class="tool-icon accent">
        <Icon />
      </span>
      <span class="grow">
        {title}
        <small>{hint}</small>
      </span>
      <ChevronRight />
    </a>
  );
}

export function ShowMore({ label = "Show older", onClick }: { label?: Phrase; onClick?: () => void }) {
  if (!onClick) return null;
  return (
    <button type="button" class="button quiet" onClick={onClick}>
      {t(label)}
    </button>
  );
}

export function Empty({ icon: Icon, children }: Parent & { icon: LucideIcon }) {
  return (
    <div class="empty">
      <Icon />
      <p>{children}</p>
    </div>
  );
}

interface Titled extends Parent {
  title: string;
  back?: string;
  /** Buttons at the end of the bar. */
  actions?: ComponentChildren;
}

/** A titled page that lays out its own body. */
export function Pane({ title, back, actions, children }: Titled) {
  return (
    <section class="screen">
      <header class="bar">
        {back && (
          <a class="icon-button back" href={back} aria-label={t("Back")}>
            <ArrowLeft />
          </a>
        )}
        <h1 title={title}>{legible(title)}</h1>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** A titled page that scrolls. */
export function Screen({ children, ...bar }: Titled) {
  return (
    <Pane {...bar}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll a screen that has no controls */}
      <div class="scroll" tabIndex={0}>
        <div class="column stack roomy">{children}</div>
      </div>
    </Pane>
  );
}

export function Section({ title, hint, children }: Parent & { title: string; hint?: string }) {
  return (
    <section class="stack tight">
      <h2>{title}</h2>
      {hint && <p class="hint">{hint}</p>}
      {children}
    </section>
  );
}

/** A modal panel: from the bottom on a phone, in the middle on a desktop. */
export function Sheet({ title, onClose, children }: Parent & { title: string; onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.focus(); // Else Close has it, and is ringed as if it were the thing to tap.
    const close = () => dialog.current?.close();
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, []);
  return (
    <dialog ref={dialog} class="sheet" aria-label={title} tabIndex={-1} closedby="any" onClose={onClose}>
      <header class="bar">
        <h2>{title}</h2>
        <IconButton icon={X} label={t("Close")} onClick={onClose} />
      </header>
      <div class="scroll stack">{children}</div>
    </dialog>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value | undefined;
  options: { value: Value; label: string; hint?: string }[];
  look: "segments" | "rows" | "tiles";
  onChange(value: NoInfer<Value>): void;
}

/** One of a few values, as radio buttons in one of three looks. */
export function Choice<Value extends string>({ label, value, options, look, onChange }: ChoiceProps<Value>) {
  const name = useId();
  return (
    <div class={`choice ${look}`} role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
          <span>
            {option.label}
            {option.hint && <small>{option.hint}</small>}
          </span>
        </label>
      ))}
    </div>
  );
}

interface FieldProps {
  label: string;
  hint?: ComponentChildren;
  value: string;
  placeholder?: string;
  kind?: "text" | "url" | "numeric" | "secret" | "datetime-local";
  onInput(value: string): void;
}

export function Field({ label, hint, value, placeholder, kind = "text", onInput }: FieldProps) {
  const id = useId();
  const shared = {
    id,
    value,
    placeholder,
    "aria-describedby": hint ? `${id}-hint` : undefined,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    onInput: (event: { currentTarget: HTMLInputElement }) => onInput(event.currentTarget.value),
  } as const;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {kind === "secret" && <input {...shared} type="password" />}
      {kind === "datetime-local" && <input {...shared} type="datetime-local" />}
      {(kind === "text" || kind === "url" || kind === "numeric") && <input {...shared} type="text" inputMode={kind} />}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Form({ onSubmit, children, class: name = "stack" }: Parent & { onSubmit(): void; class?: string }) {
  function submit(event: Event) {
    event.preventDefault();
    onSubmit();
  }
  return (
    <form class={name} onSubmit={submit}>
      {children}
    </form>
  );
}
