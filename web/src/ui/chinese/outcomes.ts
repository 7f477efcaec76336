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
};
