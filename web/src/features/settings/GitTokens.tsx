import { Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body } from "../../api/client";
import { Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { Field, Form, IconButton, Sheet } from "../../ui/controls";
import { t } from "../../ui/i18n";

const ofHost = (host: string) => ({ params: { path: { host } } });

/** People paste a repository's whole address. */
const hostIn = (typed: string): string => typed.trim().replace(/^(\w+:\/\/)?([^/]*@)?|\/.*/g, "");

function TokenForm({ onSaved }: { onSaved(): void }) {
  const [host, setHost] = useState("");
  const [user, setUser] = useState("");
  const [token, setToken] = useState("");
  const action = useAction();
  const save = () =>
    action.run(() =>
      api.PUT("/api/git/tokens/{host}", { ...ofHost(hostIn(host)), body: { user, token } }).then(onSaved),
    );
  return (
    <Form onSubmit={save}>
      <Field label={t("Host")} kind="url" placeholder="github.com" value={host} onInput={setHost} />
      <Field label={t("User name, if the host needs one")} value={user} onInput={setUser} />
      <Field
        label={t("Access token")}
        hint={t("Stored encrypted on this phone.")}
        kind="secret"
        value={token}
        onInput={setToken}
      />
      <Failure error={action.error} show />
      <button type="submit" class="button primary" disabled={action.busy || !hostIn(host) || !token.trim()}>
        {t("Save")}
      </button>
    </Form>
  );
}

export function GitTokens() {
  const [adding, setAdding] = useState(false);
  const load = useLoad(() => body(api.GET("/api/git/tokens")), [adding]);
  const action = useAction();
  const remove = (host: string) =>
    action.run(() => api.DELETE("/api/git/tokens/{host}", ofHost(host)).then(load.reload));
  return (
    <>
      <Loaded from={load}>
        {({ items }) => (
          <ul class="group">
            {items.map(({ host, user, token }) => (
              <li key={host} class="row">
                <span class="grow">
                  {host}
                  <small>{[user, token].filter(Boolean).join(" · ")}</small>
                </span>
                <IconButton icon={Trash2} label={t("Remove {name}", { name: host })} onClick={() => remove(host)} />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <Failure error={action.error} />
      <button type="button" class="button" onClick={() => setAdding(true)}>
        <Plus />
        {t("Add a token")}
      </button>
      {adding && (
        <Sheet title={t("Add a token")} onClose={() => setAdding(false)}>
          <TokenForm onSaved={() => setAdding(false)} />
        </Sheet>
      )}
    </>
  );
}
