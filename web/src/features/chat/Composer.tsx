import { ArrowUp, Camera, type LucideIcon, Paperclip, SlidersHorizontal, Square } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { agentName } from "../../api/settings";
import { type Action, Failure, Spinner } from "../../ui/async";
import { Choice, Form, IconButton } from "../../ui/controls";
import { t } from "../../ui/i18n";
import type { Draft } from "./draft";

interface Props {
  /** It and the text outlive the page until their message is stored. */
  draft: Draft;
  action: Action;
  onSend(text: string): Promise<void>;
  /** Set while a turn runs. */
  onStop?: () => Promise<unknown>;
  onTune(): void;
  /** Whether the model or its sampling differs from the usual. */
  tuned: boolean;
  /** Set while the agent waits for an answer, which the text then is. */
  answering: boolean;
  /** What goes with the message. */
  children?: ComponentChildren;
}

/** Stop takes the place of Send, under the second tap of a double tap. */
const DOUBLE_TAP_MS = 600;

// It outlasts the composer, which is replaced when its message starts a conversation.
let sentAt = 0;

function Pick({ icon, label, camera, draft }: { icon: LucideIcon; label: string; camera?: boolean; draft: Draft }) {
  const input = useRef<HTMLInputElement>(null);
  function picked({ currentTarget }: { currentTarget: HTMLInputElement }) {
    draft.attach(currentTarget.files ?? []);
    currentTarget.value = ""; // So that the same file can be picked again.
  }
  const kind = camera ? { accept: "image/*", capture: "environment" as const } : { multiple: true };
  return (
    <>
      <IconButton icon={icon} label={label} onClick={() => input.current?.click()} />
      <input ref={input} type="file" hidden {...kind} onChange={picked} />
    </>
  );
}

export function Composer({ draft, action, onSend, onStop, onTune, tuned, answering, children }: Props) {
  const key = `draft.${draft.key}`;
  const [text, setText] = useState(() => localStorage.getItem(key) ?? "");
  const input = useRef<HTMLTextAreaElement>(null);
  const hasMouse = matchMedia("(pointer: fine)").matches;
  const { mode = "act" } = draft.extras.value;
  const files = answering ? [] : draft.attachments;
  const ready = (text.trim() !== "" || files.length > 0) && files.every(({ path }) => path);

  // It takes the focus when it appears, and at the end of a turn if a card has left it nowhere.
  useLayoutEffect(() => {
    if (hasMouse) input.current?.focus();
  }, []);
  useEffect(() => {
    if (hasMouse && !onStop && document.activeElement === document.body && getSelection()?.isCollapsed)
      input.current?.focus();
  }, [!onStop]);

  function edit(value: string) {
    setText(value);
    if (value) localStorage.setItem(key, value);
    else localStorage.removeItem(key);
  }

  function submit() {
    if (!ready || action.busy) return;
    sentAt = Date.now();
    void action.run(async () => {
      await onSend(text.trim());
      // What was typed while it was on its way stays.
      const now = input.current?.value ?? text;
      edit(now.startsWith(text) ? now.slice(text.length) : now);
    });
  }

  function keyDown(event: KeyboardEvent) {
    // A phone's Enter makes a new line, and an input method's picks a word.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !hasMouse) return;
    event.preventDefault();
    submit();
  }

  function paste(event: ClipboardEvent) {
    // Cells and paragraphs come with a picture of themselves, and the text is what was meant.
    if (!event.clipboardData?.files.length || event.clipboardData.getData("text/plain")) return;
    event.preventDefault();
    draft.attach(event.clipboardData.files);
  }

  const idle = mode === "plan" ? "Ask {name} for a plan" : "Ask {name}";
  return (
    <div class="composer column stack tight">
      <Failure error={action.error} />
      {children}
      <Form class="box" onSubmit={submit}>
        <textarea
          ref={input}
          rows={1}
          value={text}
          aria-label={t("Message")}
          placeholder={t(answering ? "Type your answer" : onStop ? "Add a message to the queue" : idle, {
            name: agentName(),
          })}
          onInput={(event) => edit(event.currentTarget.value)}
          onKeyDown={keyDown}
          onPaste={paste}
        />
        <Pick icon={Paperclip} label={t("Attach files")} draft={draft} />
        {!hasMouse && <Pick icon={Camera} label={t("Take a photo")} camera draft={draft} />}
        <span class={tuned ? "tuned" : undefined}>
          <IconButton icon={SlidersHorizontal} label={t("Model and sampling")} onClick={onTune} />
        </span>
        <Choice
          label={t("Act or plan")}
          look="segments"
          value={mode}
          options={[
            { value: "act", label: t("Act") },
            { value: "plan", label: t("Plan") },
          ]}
          onChange={(picked) => draft.change({ mode: picked === "plan" ? picked : undefined })}
        />
        {onStop && (
          <button
            type="button"
            class="icon-button stop"
            aria-label={t("Stop")}
            onClick={() => Date.now() - sentAt > DOUBLE_TAP_MS && action.run(onStop)}
          >
            <Square />
          </button>
        )}
        {(!onStop || text || files.length > 0) && (
          <button
            type="submit"
            class="icon-button send"
            aria-label={t("Send")}
            disabled={!ready}
            onPointerDown={(event) => event.preventDefault() /* The keyboard stays up. */}
          >
            {action.busy ? <Spinner /> : <ArrowUp />}
          </button>
        )}
      </Form>
    </div>
  );
}
