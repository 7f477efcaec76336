import type { ComponentChildren } from "preact";
import { settings } from "../../api/settings";
import { Section } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { GitTokens } from "./GitTokens";
import { asList, asNumber, SavedField } from "./SavedField";
import { SavedList } from "./SavedList";
import { SavedSwitch } from "./SavedSwitch";
import { ShellRules } from "./ShellRules";

const usualRoots: [path: string, name: Phrase][] = [
  ["~", "Termux's home"],
  ["~/storage", "Termux's links to storage"],
  ["/sdcard", "The phone's storage"],
];

function Roots() {
  const roots = settings.value?.workspace?.roots ?? [];
  return (
    <>
      <div class="stack tight">
        {usualRoots.map(([path, name]) => (
          <SavedSwitch
            key={path}
            label={t(name)}
            hint={path}
            saved={roots.includes(path)}
            change={(on) => ({ workspace: { roots: on ? [...roots, path] : roots.filter((root) => root !== path) } })}
          />
        ))}
      </div>
      <SavedList
        label={t("Another folder")}
        hint={t("Its whole path, such as /sdcard/Download.")}
        saved={roots}
        except={usualRoots.map(([path]) => path)}
        change={(roots) => ({ workspace: { roots } })}
      />
    </>
  );
}

const Blocked = () => (
  <>
    <SavedList
      label={t("Blocked paths")}
      hint={t("A path or a pattern, such as private, /sdcard/DCIM or **/*.key.")}
      saved={settings.value?.workspace?.blocked_paths}
      change={(blocked_paths) => ({ workspace: { blocked_paths } })}
    />
    <SavedField
      label={t("Blocked extensions")}
      hint={t("Separate them with commas, as in .kdbx, .pem")}
      saved={settings.value?.workspace?.blocked_extensions?.join(", ")}
      change={(text) => ({ workspace: { blocked_extensions: asList(text) } })}
    />
  </>
);

const quotas = [
  ["max_file_mb", "Largest file, in MB", undefined],
  ["max_total_mb", "Whole workspace, in MB", undefined],
  ["history_mb", "Undo and automatic snapshots, in MB", "Past this size, the oldest are dropped."],
] as const;

const Quotas = () => (
  <>
    {quotas.map(([name, label, hint]) => (
      <SavedField
        key={name}
        label={t(label)}
        hint={hint && t(hint)}
        kind="numeric"
        saved={settings.value?.workspace?.[name]}
        change={(text) => ({ workspace: { [name]: asNumber(text) } })}
      />
    ))}
  </>
);

function Python() {
  const { timeout, blocked_imports, jupyter_url, jupyter_token } = settings.value?.python ?? {};
  return (
    <>
      <SavedField
        label={t("Seconds that code may run")}
        kind="numeric"
        saved={timeout}
        change={(text) => ({ python: { timeout: asNumber(text) } })}
      />
      <SavedField
        label={t("Blocked imports")}
        hint={t("Separate them with commas. This is a guard rail, not a sandbox.")}
        saved={blocked_imports?.join(", ")}
        change={(text) => ({ python: { blocked_imports: asList(text) } })}
      />
      <SavedField
        label={t("Jupyter address")}
        hint={t("To run code on another computer. Paste the address that Jupyter prints, token and all.")}
        kind="url"
        saved={jupyter_url}
        change={(jupyter_url) => ({ python: { jupyter_url } })}
      />
      {jupyter_url && (
        <SavedField
          label={t("Jupyter token")}
          hint={t("Stored encrypted, and forgotten when the address changes.")}
          kind="secret"
          placeholder={jupyter_token}
          saved=""
          change={(jupyter_token) => ({ python: { jupyter_token } })}
        />
      )}
    </>
  );
}

const Part = ({ title, hint, children }: { title: Phrase; hint?: Phrase; children: ComponentChildren }) => (
  <Section title={t(title)} hint={hint && t(hint)}>
    <div class="stack">{children}</div>
  </Section>
);

export const Workspace = () => (
  <>
    <Part
      title="Folders beyond the workspace"
      hint="The file tools may reach these too. Reading there asks first, except in Auto mode."
    >
      <Roots />
    </Part>
    <Part title="Always closed" hint="Besides these, the file tools never open .ssh, .gnupg or Joey's own data.">
      <Blocked />
    </Part>
    <Part title="Space">
      <Quotas />
    </Part>
    <ShellRules />
    <Part title="Python">
      <Python />
    </Part>
    <Part title="Git tokens" hint="For pushing, and for private repositories. Each goes only to its own host.">
      <GitTokens />
    </Part>
    <Part
      title="Servers on your own network"
      hint="Git reaches this device or a private network only at the hosts listed here, and there also over plain HTTP."
    >
      <SavedList
        label={t("Server")}
        hint={t("A host, with or without a port, such as nas.local:3000.")}
        saved={settings.value?.network?.allow_private}
        change={(allow_private) => ({ network: { allow_private } })}
      />
    </Part>
  </>
);
