import type { FunctionComponent } from "preact";
import type { Schemas } from "../../api/client";
import { Diff } from "../Diff";
import { Facts } from "../tools";
import { backupViews } from "./backup";
import { Battery, Findings, Sensors, Snapshot, Storage, Volume, Volumes } from "./device";
import { Listing, Output } from "./files";
import { Generic, Outcome } from "./generic";
import { Commits, GitOutcome, GitStatus } from "./git";
import { knowledgeViews } from "./knowledge";
import { Photo, Recording } from "./media";
import { memoryViews } from "./memory";
import { Place } from "./Place";
import { Calendar, Calls, Contacts, Notifications, Texts } from "./personal";
import { Background, Backgrounds, Command, Process, Project, Projects } from "./programs";
import { skillsViews } from "./skills";
import { Comparison, Hits, Kept, Layout, Occupancy, Snapshots } from "./workspace";
import "./results.css";
import "./work.css";

/** The results that are the model's business, or that the card's title already tells. */
export const foldedAway = new Set([
  "tool_search",
  "request_user_input",
  "result_read",
  "file_read",
  "file_write",
  "file_edit",
  "file_move",
  "file_delete",
  "temp_clear",
  "snapshot_delete",
  "git_init",
  "git_remote_set",
  "project_unserve",
  "project_rotate_key",
  "project_delete",
  "todo_write",
  "todo_clear",
  "memory_forget",
  "kb_delete",
  "read_skill",
  "skill_delete",
]);

const OutcomeAlone = ({ outcome }: { outcome: string }) => <Outcome words={outcome} />;

const Words = ({ text, model }: { text: string; model?: string }) => (
  <>
    <Output text={text} />
    {model && <small>{model}</small>}
  </>
);

const views: Record<string, (data: never) => unknown> = {
  ...memoryViews,
  ...knowledgeViews,
  ...skillsViews,
  ...backupViews,
  android_battery: Battery,
  android_storage: Storage,
  android_snapshot: Snapshot,
  android_volume: Volumes,
  android_set_volume: Volume,
  sensor_read: Sensors,
  sms_list: Texts,
  sms_send: OutcomeAlone,
  notify_send: OutcomeAlone,
  call_list: Calls,
  call_make: OutcomeAlone,
  contacts_list: Contacts,
  calendar_list_events: Calendar,
  notify_list: Notifications,
  location_get: Place,
  camera_take_photo: Photo,
  microphone_record: Recording,
  microphone_stop: Recording,
  doctor_check: Findings,
  doctor_fix: Findings,
  heartbeat_check: Findings,
  file_list: Listing,
  file_glob: Hits,
  file_grep: Hits,
  temp_list: Listing,
  workspace_info: Occupancy,
  workspace_describe: Layout,
  snapshot_create: (snapshot: Schemas["Snapshot"]) => <Snapshots items={[snapshot]} />,
  snapshot_list: Snapshots,
  snapshot_browse: Kept,
  snapshot_diff: Comparison,
  shell_exec: Command,
  shell_list: Backgrounds,
  shell_output: Background,
  shell_stop: Background,
  python_run: Process,
  python_run_remote: Process,
  git_status: GitStatus,
  git_log: Commits,
  git_diff: Diff,
  git_commit: GitOutcome,
  git_checkout: GitOutcome,
  git_clone: GitOutcome,
  git_pull: GitOutcome,
  git_push: GitOutcome,
  project_create: Project,
  project_list: Projects,
  project_status: Project,
  project_serve: Project,
  file_read: ({ content }: { content: string }) => <Output text={content} />,
  result_read: Words,
  image_analyze: Words,
  audio_transcribe: Words,
  tool_search: ({ items }: { items: { name: string; description: string }[] }) => (
    <Facts facts={items.map(({ name, description }) => ({ name, value: description }))} />
  ),
};

/** A tool's data, shown as what it is. */
export function ResultView({ name, data }: { name: string; data: unknown }) {
  const View = views[name] as FunctionComponent | undefined;
  return View && typeof data === "object" ? <View {...data} /> : <Generic data={data} />;
}
