/** The words of diffs, undo and the workspace's settings, by their English. */
export const work = {
  "No lines differ.": "内容没有差异。",
  "Show it all: {added} added, {removed} removed": "显示全部：新增 {added} 行，删除 {removed} 行",
  Undo: "撤销更改",
  Redo: "重做",
  "Undone. Files put back: {count}": "已撤销，恢复了 {count} 个文件",
  "Later work is in the way": "与之后的更改冲突",
  "These files have changed since. Going on replaces those changes too; you can take that back.":
    "这些文件之后又被改过。继续会一并覆盖那些更改，但仍可以撤回。",
  "Replace them": "仍然覆盖",
};
