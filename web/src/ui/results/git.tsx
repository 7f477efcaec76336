import { GitBranch } from "lucide-preact";
import type { Schemas } from "../../api/client";
import { count, moment } from "../format";
import { t } from "../i18n";
import { printed } from "../printed";
import { Output } from "./files";
import { Generic } from "./generic";
import { List } from "./List";
import { Changes } from "./workspace";

const short = (hash: string): string => hash.slice(0, 7);

export function GitStatus({ branch, commit = "", ahead, behind, busy, items, truncated }: Schemas["RepoStatus"]) {
  const facts = [
    branch || t("No branch, at {commit}", { commit: short(commit) }),
    ahead > 0 && t("{count} ahead", { count: count(ahead) }),
    behind > 0 && t("{count} behind", { count: count(behind) }),
  ];
  const changes = items.map(({ path, staged, unstaged }) => ({
    path,
    change: unstaged === "deleted" || unstaged === "conflicted" ? unstaged : staged || unstaged,
  }));
  return (
    <>
      <small class="status-line">
        <GitBranch />
        {facts.filter(Boolean).join(" · ")}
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
          <code>{short(hash)}</code> · {author} · {moment(time)}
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
          ...(commit && { commit: short(commit) }),
          outcome: note,
        }}
      />
      {server_said && <Output text={printed(server_said)} />}
    </>
  );
}
