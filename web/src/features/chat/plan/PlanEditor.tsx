import { ArrowDown, ArrowUp, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, type Schemas } from "../../../api/client";
import { Failure, Loaded, useAction, useLoad } from "../../../ui/async";
import { Choice, Field, Form, IconButton } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { TextArea } from "../../../ui/TextArea";
import { fieldName, fieldValue, toolTitle } from "../../../ui/tools";
import { type Argument, argumentsOf, type InputSchema, inputOf, parsed } from "./arguments";

const unreadable = (argument: Argument) => parsed(argument) instanceof Error;

function ArgumentField({ tool, argument, onInput }: { tool: string; argument: Argument; onInput(text: string): void }) {
  const { name, kind, text = "", required, choices } = argument;
  const label = fieldName(name, tool);
  const hint = unreadable(argument) && t(kind === "number" ? "This must be a number." : "This must be valid JSON.");
  if (kind === "number") return <Field label={label} value={text} hint={hint} onInput={onInput} />;
  const options =
    kind === "boolean"
      ? [
          { value: "true", label: t("Yes") },
          { value: "false", label: t("No") },
        ]
      : choices?.map((value) => ({ value, label: fieldValue(name, value) }));
  if (!options) return <TextArea label={label} value={text} hint={hint || undefined} onInput={onInput} />;
  return (
    <div class="field">
      <span>{label}</span>
      <Choice
        label={label}
        look="tiles"
        value={text}
        options={required ? options : [{ value: "", label: t("Default") }, ...options]}
        onChange={onInput}
      />
    </div>
  );
}

interface Props {
  plan: Schemas["Plan"];
  onSave(edit: Schemas["PlanEdit"]): Promise<unknown>;
  onCancel(): void;
}

function Editor({ plan, tools, onSave, onCancel }: Props & { tools: Schemas["Tool"][] }) {
  const [steps, setSteps] = useState(plan.steps);
  const [calls, setCalls] = useState(() =>
    plan.calls.map(({ name, input }, key) => {
      const tool = tools.find((known) => known.name === name);
      return {
        key,
        name,
        title: toolTitle(name, tool?.title ?? name),
        all: argumentsOf(input, tool?.input_schema as InputSchema),
      };
    }),
  );
  const action = useAction();
  const save = () =>
    action.run(() => onSave({ steps, calls: calls.map(({ name, all }) => ({ name, input: inputOf(all) })) }));
  return (
    <Form onSubmit={save}>
      <TextArea label={t("Steps")} value={steps} onInput={setSteps} />
      <ul class="calls">
        {calls.map((call, index) => {
          const others = calls.toSpliced(index, 1);
          const moveTo = (place: number) => () => setCalls(others.toSpliced(place, 0, call));
          return (
            <li key={call.key} class="stack tight">
              <div class="spread">
                <h3 class="grow">{`${index + 1}. ${call.title}`}</h3>
                {index > 0 && <IconButton icon={ArrowUp} label={t("Move up")} onClick={moveTo(index - 1)} />}
                {index < others.length && (
                  <IconButton icon={ArrowDown} label={t("Move down")} onClick={moveTo(index + 1)} />
                )}
                <IconButton icon={Trash2} label={t("Remove")} onClick={() => setCalls(others)} />
              </div>
              {call.all.map((argument, place) => (
                <ArgumentField
                  key={argument.name}
                  tool={call.name}
                  argument={argument}
                  onInput={(text) =>
                    setCalls(calls.with(index, { ...call, all: call.all.with(place, { ...argument, text }) }))
                  }
                />
              ))}
            </li>
          );
        })}
      </ul>
      <Failure error={action.error} show />
      <div class="pair">
        <button type="button" class="button" onClick={onCancel}>
          {t("Cancel")}
        </button>
        <button
          type="submit"
          class="button primary"
          disabled={action.busy || calls.some(({ all }) => all.some(unreadable))}
        >
          {t("Save plan")}
        </button>
      </div>
    </Form>
  );
}

/** Saving runs nothing: the edited plan comes back as a card of its own. */
export function PlanEditor(props: Props) {
  const tools = useLoad(() => body(api.GET("/api/tools")));
  return <Loaded from={tools}>{({ items }) => <Editor {...props} tools={items} />}</Loaded>;
}
