import { History } from "lucide-preact";
import { Failure, Spinner, useAction } from "../../../ui/async";
import { restore } from "./snapshot";

export function Restore({ id, path, label, look }: { id: string; path?: string; label: string; look: string }) {
  const action = useAction();
  return (
    <>
      <button
        type="button"
        class={`button ${look}`}
        disabled={action.busy}
        onClick={() => action.run(() => restore(id, path))}
      >
        {action.busy ? <Spinner /> : <History />}
        {label}
      </button>
      <Failure error={action.error} show />
    </>
  );
}
