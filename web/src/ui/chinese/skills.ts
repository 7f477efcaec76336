export const skills = {
  // The list.
  "Install skills": "安装技能",
  "Write a skill": "编写技能",
  "Search skills": "搜索技能",
  "No skill matches.": "没有匹配的技能。",
  "A skill teaches Joey one job. Install one, write one, or ask Joey to save a script that worked.":
    "一个技能教会 Joey 做一件事。你可以安装、自己编写，或让 Joey 把好用的脚本保存下来。",
  Broken: "无法使用",
  "To review": "待审阅",

  // One skill.
  "Copied into the skills folder": "手动复制到技能文件夹",
  "Written or edited by you": "由你编写或修改",
  "Saved by Joey": "由 Joey 保存",
  "Installed from {origin}": "安装自 {origin}",
  "It came with an import, and stays off until you have read it and switched it on.":
    "它是导入的，在你阅读并开启之前保持关闭。",
  "Joey saved this after reading {outside}. It is in no prompt until you have read it and accepted it.":
    "这是 Joey 读取{outside}之后保存的。你阅读并接受之前，它不会进入任何提示词。",
  "Joey may use it": "允许 Joey 使用",
  "It grants no permission.": "它不会授予任何权限。",
  "Accept and switch on": "接受并开启",
  "Delete this skill?": "删除这个技能？",
  "{name} goes for good, with all its files.": "{name} 及其所有文件都会删除，无法恢复。",
  "Show it": "显示方式",
  Formatted: "排版",
  "As written": "原文",
  "not text, so it cannot be shown": "不是文本，无法显示",
  "Hidden text": "有隐藏字符",
  "Characters that you could not see, or that turn text around, are spelt out below: {count}.":
    "有 {count} 个看不见或会改变文字方向的字符，已在下面标出。",
  "It asks for permissions ({keys}). That grants nothing: Joey asks you as it always does.":
    "它要求了权限（{keys}）。这不会授予任何权限：Joey 照常先问你。",
  "Links are left out: {paths}": "链接不包含在内：{paths}",

  // Writing.
  "When to use it": "何时使用",
  "This and the name are all that Joey sees, until it reads the skill.": "读取技能之前，Joey 只看得到名称和这段话。",
  "What to do": "怎么做",
  "Steps and examples, in Markdown.": "步骤和示例，可用 Markdown。",

  // Installing.
  "You see all that a skill holds before it is installed. Joey follows its instructions, so take only what you trust.":
    "安装之前你会看到技能的全部内容。Joey 会照它的说明去做，所以只安装你信任的。",
  "From a file": "从文件安装",
  "A ZIP, a .skill file or a SKILL.md.": "ZIP、.skill 文件或 SKILL.md。",
  "Pick a file": "选择文件",
  "The file is over 8 MB. Pack fewer skills, or give a git address.":
    "文件超过 8 MB。请少打包一些技能，或改用 git 地址。",
  "From git": "从 git 安装",
  "The address of a repository, or of a folder in one": "仓库或其中某个文件夹的地址",
  "Look for skills": "查找技能",
  "Looking for skills…": "正在查找技能…",
  "Skills found: {count}. Tick one to read it.": "找到 {count} 个技能。勾选后即可阅读。",
  "Replaces the one that you have": "将替换你现有的同名技能",
  "Install {count}": "安装 {count} 个",

  // In a chat.
  "Open in Skills": "在技能中打开",
  "No skill is switched on.": "没有已开启的技能。",
  "The skill {name} was deleted.": "技能 {name} 已删除。",
  "It was saved after reading outside text, so Joey offers it in no prompt until you accept it.":
    "它是在读取外部文本之后保存的，你接受之前不会进入任何提示词。",
};

/** The daemon's words. */
export const skillsDaemon = {
  tool: {
    read_skill: "阅读技能",
    skill_list: "列出技能",
    skill_save: "把脚本保存为技能",
    skill_run: "运行技能的脚本",
    skill_delete: "删除技能",
  },
  field: { script: "脚本", args: "参数", can_import: "它可以导入" },
  value: {
    "warning.This skill was written under outside text, and you have not accepted it.":
      "这个技能是在读取外部文本之后写下的，你还没有接受它。",
  },
  code: {
    skill_missing: "没有这个技能，它可能已被删除。",
    skill_off: "这个技能已关闭或无法使用。可以在“中心 > 技能”中开启，或查看原因。",
    skill_unseen: "这个技能是导入的，或是在读取外部文本之后写下的。请先阅读，再开启。",
    skill_changed: "技能在显示之后有了变化，所以什么也没做。请重新查看后再试。",
    skill_name_taken: "已有同名的技能。请换一个名称，或先删除那一个。",
    skill_bad_name: "这不能作为技能或其中文件的名称。技能名称最多 64 个字母、数字或连字符。",
    skill_front_matter: "SKILL.md 的开头不对。它应以四行开始：---、name: 名称、description: 何时使用、---。",
    skill_no_instructions: "没有找到 SKILL.md。技能是一个直接包含 SKILL.md 的文件夹。",
    skill_packed_again: "没有找到 SKILL.md，里面只有另一个 ZIP 或 .skill 文件。请先取出那个文件，再安装它。",
    skill_not_folder: "这是文件或链接，而技能应是文件夹。请把文件夹本身复制过去，或在这里安装该文件。",
    skill_too_large: "内容超出了技能的上限。请去掉用不到的文件，或只提供一个技能的 ZIP 或地址。",
    skill_unreadable: "无法读取技能的文件。请修改文件权限，或删除这个技能。",
    skill_file_missing: "技能中没有这个文件。",
    skill_script_missing: "没有找到要运行的 Python 脚本。",
    skill_preview_gone: "预览已过期。请重新选择文件或地址。",
    git_link_missing: "仓库中没有这个分支或文件夹。请在浏览器中打开它，重新复制地址。",
    git_link_too_large: "仓库的文件超过 100 MB。请把需要的文件夹打包成 ZIP。",
    zip_unreadable: "无法作为 ZIP 读取。请重新下载，或重新打包成没有密码的普通 ZIP。",
    zip_unsafe_path: "ZIP 中有不安全的路径，所以没有解压。",
    zip_too_large: "ZIP 中的内容太多，所以没有解压。",
  },
};
