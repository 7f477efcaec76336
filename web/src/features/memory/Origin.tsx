import { t, translated } from "../../ui/i18n";
import { about, type Entry } from "../../ui/memory";

export const outsideName = (outside = ""): string => translated(`outside.${outside}`) ?? outside;

/** When and how an entry came to be kept, and the way to its conversation. */
export function Origin({ entry }: { entry: Entry }) {
  const { session_id, outside, waiting } = entry;
  return (
    <div class="origin">
      <small>
        {about(entry)}
        {outside && !waiting && (
          <span class="block">
            {t("Joey wrote it after reading {outside}, and you accepted it.", { outside: outsideName(outside) })}
          </span>
        )}
      </small>
      {session_id && (
        <a class="button quiet small" href={`#/chat/${session_id}`}>
          {t("Open its conversation")}
        </a>
      )}
    </div>
  );
}
