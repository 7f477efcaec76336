import type { ComponentChildren } from "preact";
import type { Schemas } from "../../api/client";
import { changeSettings } from "../../api/settings";
import { Failure, useAction } from "../../ui/async";

interface Props {
  label: string;
  hint: string;
  saved: boolean | undefined;
  change(on: boolean): Schemas["Settings"];
  /** Shown while the change is being made. */
  meanwhile?: ComponentChildren;
}

/** One setting that is on or off, saved at a tap. */
export function SavedSwitch({ label, hint, saved = false, change, meanwhile }: Props) {
  const action = useAction();
  return (
    <div class="stack tight">
      <div class="group">
        <label class="row">
          <span class="grow">
            {label}
            <small>{hint}</small>
          </span>
          <input
            type="checkbox"
            class="switch"
            checked={saved}
            disabled={action.busy}
            onChange={() => action.run(() => changeSettings(change(!saved)))}
          />
        </label>
      </div>
      {action.busy && meanwhile}
      <Failure error={action.error} />
    </div>
  );
}
