import { GitBranch } from "lucide-preact";
import type { Schemas } from "../../api/client";
import { moment } from "../format";
import { changeOf, overview, shortHash } from "../git";
import { t } from "../i18n";
import { printed } from "../printed";
import { Output } from "./files";
import { Generic } from "./generic";
import { List } from "./List";
import { Changes } from "./workspace";

export function GitStatus(status: Schemas["RepoStatus"]) {
  const { busy, items, truncated } = status;
  const changes = items.map((item) => ({ path: item.path, change: changeOf(item) }));
  return (
    <>
      <small class="status-line">
        <GitBranch />
        {overview(status)}
      </small>
      {busy && (
        <p class="callout warn">{t("Git has not finished this: {work}. Finish it in Termux.", { work: busy })}</p>
      )}
      <Changes items={changes} empty={t("Everything is committed.")} />
      {truncated && <small>{t("More files have changed than are shown.")}</small>}
    </>
  );
}

export const Commits = ({ items }: { items: Schemas["RepoCommit"][] }) => (
  <List items={items} empty={t("No commits yet.")}>
    {({ hash, message, author, time }) => (
      <div class="grow">
        <strong class="words">{message.split("\n")[0]}</strong>
        <small>
          <code>{shortHash(hash)}</code> · {author} · {moment(time)}
        </small>
      </div>
    )}
  </List>
);

/** What a commit, a switch or a transfer came to. */
export function GitOutcome({ path, commit, note, server_said, ...rest }: Partial<Record<string, string>>) {
  return (
    <>
      <Generic
        data={{
          ...(path && path !== "." && { path }),
          ...rest,
          ...(commit && { commit: shortHash(commit) }),
          outcome: note,
        }}
      />
      {server_said && <Output text={printed(server_said)} />}
    </>
  );
}
