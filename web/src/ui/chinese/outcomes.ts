/** The words in a tool's result. */
export const outcomes = {
  "handed to Android, which does not report the outcome": "已交给 Android，系统不会反馈结果",
  "handed to Android, which does not report the outcome, and drops it if Termux:API is in the background and may not display over other apps":
    "已交给 Android，系统不会反馈结果；如果 Termux:API 在后台且不能显示在其他应用上层，则不会执行",
  "handed to Android, which does not report the outcome; android_network shows it after a few seconds":
    "已交给 Android，系统不会反馈结果；几秒后可查看网络连接",
  "handed to Android, which does not report delivery": "已交给 Android，系统不会反馈是否送达",
  "handed to Android, which does not report delivery, and sends nothing if that slot has no SIM":
    "已交给 Android，系统不会反馈是否送达；如果该卡槽没有 SIM 卡，则不会发送",
  "handed to Android, which does not report whether it is shown": "已交给 Android，系统不会反馈是否显示",
  "handed to the Clock app, which does not report back": "已交给时钟应用，它不会反馈结果",
  "handed to the speech engine, which does not report whether it was heard": "已交给语音引擎，它不会反馈是否播出",
  "pressed the key; Android does not report whether an app took it": "已按下媒体键，系统不会反馈是否有应用响应",
  "opened the form only: nothing is saved until the owner saves it there": "只打开了表单：你在其中保存后才会生效",
  "saved on the phone, in no account": "已保存在手机上，不属于任何账号",
  "saved, but another app's copy of the contact stays as it was": "已保存，但另一个应用里的这份联系人没有改动",
  saved: "已保存",
  deleted: "已删除",
  opened: "已打开",
  set: "已设置",
  stopped: "已停止",
  "still recording": "仍在录音",
  "nothing was being recorded": "没有正在进行的录音",
  "steps since the phone started": "步（自开机以来）",
  "No newline at end of file": "文件末尾没有换行符",
  "Too large to compare line by line": "文件太大，无法逐行比较",
  "Binary file, from # to # bytes": "二进制文件，从 # 字节变为 # 字节",
  "# (# bytes)": "# 个（# 字节）",
  "Empty file": "空文件",
  "Only the line ends or the encoding differ": "只有换行符或编码不同",
  "The line ends or the encoding differ too": "换行符或编码也不同",
  "The rest is too long to show": "其余内容太长，无法显示",
  "Already up to date.": "已是最新。",
  "The remote has no commits yet.": "远程仓库还没有提交。",
  "Left out as too large or unreadable: #.": "有 # 个文件因过大或无法读取而未包含。",
  "Pushed, but that could not be noted in the repository. The next pull will.":
    "已推送，但未能记入本地仓库，下次拉取时会补上。",
  "Joey could not record what this changed, and tries again before the next change or undo.":
    "Joey 未能记录这次更改，会在下次更改或撤销之前重试。",
  "Too large to keep or unreadable, so undo does not cover:": "以下文件过大或无法读取，不在撤销范围内：",
  "Left as they are, being too large to keep, unreadable, unwritable or in use:":
    "以下文件过大、无法读写或正在使用，因此保持原样：",
  "This is not UTF-#, and was read as Western Windows text (#). If it looks wrong, convert the file, as with iconv.":
    "这个文件不是 UTF-#，已按西欧 Windows 编码（#）读取。如果出现乱码，请用 iconv 等工具转换。",
  "Some of this file is not UTF-#, and shows as \uFFFD. Convert it, as with iconv, before you change it, or that text is lost.":
    "文件中有部分内容不是 UTF-#，显示为 \uFFFD。修改前请先用 iconv 等工具转换，否则这些内容会丢失。",
  "The kernel could not be deleted, and may still be on the server.": "内核未能删除，可能仍留在服务器上。",
};
