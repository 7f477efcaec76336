export const shell = {
  "Shell rules": "命令规则",
  "Each command in a line is matched by itself. Deny outranks ask, and ask outranks allow.":
    "一行中的每条命令分别匹配。拒绝优先于询问，询问优先于允许。",
  "There are no rules yet.": "还没有规则。",
  "Add a rule": "添加规则",
  "What the rule does": "规则的作用",
  "How it matches": "匹配方式",
  Prefix: "前缀",
  "Regular expression": "正则表达式",
  Pattern: "匹配内容",
  "The first words of a command.": "命令开头的几个词。",
  "It must match the whole command.": "必须匹配整条命令。",
  "It may match any part of a command.": "匹配命令的任何部分即可。",
  "starts with {subject}": "以 {subject} 开头",
  "matches {subject}": "匹配 {subject}",
  "Try a command, without running it": "测试一条命令（不会运行）",
  Try: "测试",
  "It would run without asking.": "会直接运行，不再询问。",
  "It would run without asking, until the conversation has read outside text or a command's output.":
    "会直接运行；对话读过外部文本或命令输出后则会询问。",
  "It would ask you first.": "会先询问你。",
  "It would ask every time: it could reach the phone or Joey, or Joey cannot tell what it runs.":
    "每次都会询问：它可能操作手机或 Joey，或者 Joey 看不出它要运行什么。",
  "It would be denied.": "会被拒绝。",
  "It is refused, whatever the rules say.": "无论规则如何，都不会运行。",
  "A rule allows only plain words: no variables, wildcards, loops or writing to files.":
    "规则只允许普通的词：不能有变量、通配符、循环或写入文件。",
  "No rule allows a program that runs code.": "规则不能允许会运行代码的程序。",
  "No rule allows a command in the background.": "规则不能允许后台命令。",
  "It names a place that is closed or outside the workspace, and the rule does not spell it out.":
    "它用到了已禁止或工作区之外的位置，而规则里没有写明这个位置。",
  "Git needs a rule that names it, added since its settings last changed, and nothing beside it that writes.":
    "git 需要一条写明它的规则，且须在其设置最后一次改动之后添加；同一行里也不能有写文件的命令。",
  "The rule is used up for today.": "这条规则今天的次数已用完。",
  "No rule matches.": "没有匹配的规则。",
  "By the rule {rule}": "依据规则 {rule}",
  "Its hidden words could match the rule {rule}": "运行时才确定的部分可能匹配规则 {rule}",

  "Nothing runs in the background. Ask Joey to start a long command there, and you can watch and stop it here.":
    "后台没有命令在运行。让 Joey 在后台启动耗时的命令后，可以在这里查看和停止。",
  "Running now": "正在运行",
  "Lately ended": "最近结束",
  "Started {start} · stops by {end}": "{start} 启动 · 最晚 {end} 停止",
  "Finished at {end}": "{end} 完成",
  "Failed with exit code {code} at {end}": "{end} 失败，退出码 {code}",
  "Stopped at {end}": "{end} 已停止",
  "Ran out of time at {end}": "{end} 到时结束",
  "The {size} before this is not kept.": "此前的 {size} 未保留。",
};
