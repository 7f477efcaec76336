/** The doctor's checks, by their IDs. */
export const check = {
  termux: "Termux",
  termux_api: "Termux:API",
  termux_api_version: "Termux:API 的版本",
  boot_app: "Termux:Boot",
  widget_app: "Termux:Widget",
  android_shell: "Shizuku 或 adb",
  contacts: "通讯录",
  sms: "短信",
  phone: "电话",
  call_log: "通话记录",
  location: "位置信息",
  camera: "相机",
  microphone: "麦克风",
  notification_access: "通知使用权",
  system_settings: "修改系统设置",
  overlay: "显示在其他应用的上层",
  phantom_killer: "后台子进程限制",
  battery_exemption: "电池优化豁免",
  service: "服务",
  boot: "开机启动",
  watchdog: "看门狗",
  share: "分享给 Joey",
  widgets: "桌面快捷方式",
  model: "模型",
  dns: "域名解析",
  certificates: "证书",
  disk: "磁盘",
  database: "数据库",
  python: "Python",
  python_packages: "Python 数据处理包",
};

/** What it says of them. Any other sentence stays in English. */
export const findings = {
  "This is the Play Store's Termux, which has no texts, calls, contacts, camera or location, and lets Joey start no programs.":
    "这是 Play 商店版的 Termux，不支持短信、电话、联系人、相机和位置，也不允许 Joey 启动程序。",
  "Back up Termux, uninstall it and its add-ons, and install them from F-Droid or GitHub.":
    "请备份 Termux，卸载它及其附加应用，再从 F-Droid 或 GitHub 安装。",
  "It is not installed.": "尚未安装。",
  "The app is not installed.": "应用尚未安装。",
  "The app answers.": "应用响应正常。",
  "The app does not answer.": "应用没有响应。",
  "The termux-api commands are not installed.": "尚未安装 termux-api 命令。",
  "To start Joey after a reboot, install Termux:Boot from the store that Termux came from, and open it once.":
    "要让 Joey 在重启后自动启动，请从安装 Termux 的同一来源安装 Termux:Boot，并打开一次。",
  "For shortcuts on the home screen, install Termux:Widget from the store that Termux came from.":
    "要使用桌面快捷方式，请从安装 Termux 的同一来源安装 Termux:Widget。",
  "Install Termux:API from the store that Termux came from.": "请从安装 Termux 的同一来源安装 Termux:API。",
  "On an Android phone, install the Termux:API app and run `pkg install termux-api`.":
    "请在 Android 手机上安装 Termux:API 应用，并运行 `pkg install termux-api`",
  "Check that the Termux:API app is installed from the same store as Termux, and is not battery-restricted.":
    "请确认 Termux:API 与 Termux 来自同一来源，且未受电池限制。",
  "# or later.": "# 或更高版本。",
  "Version # mixes up a notification's buttons, so Joey shows none.": "# 版会混淆通知按钮，因此 Joey 不显示按钮。",
  "For Allow and Deny in the notification shade, update Termux:API to # or later.":
    "要在通知栏中允许或拒绝，请将 Termux:API 更新到 # 或更高版本。",
  "Without one, Joey lacks the calendar, changing contacts, Bluetooth, other apps' media, the screen's state and saved networks.":
    "没有它们，Joey 无法使用日历、修改联系人、蓝牙、其他应用的媒体、屏幕状态和已保存的网络。",
  "One is installed and not running, so Joey lacks the calendar, changing contacts, Bluetooth, other apps' media, the screen's state and saved networks.":
    "已安装但未运行，因此 Joey 无法使用日历、修改联系人、蓝牙、其他应用的媒体、屏幕状态和已保存的网络。",
  "It gives Joey the calendar, changing contacts, Bluetooth, other apps' media, the screen's state and saved networks.":
    "Joey 可以使用日历、修改联系人、蓝牙、其他应用的媒体、屏幕状态和已保存的网络。",
  "Start Shizuku, or connect adb, again. A reboot stops both.":
    "请重新启动 Shizuku 或重新连接 adb。手机重启后两者都会停止。",
  "Start Shizuku and put its rish on Termux's PATH, or run `pkg install android-tools` and connect adb to # by wireless debugging.":
    "请启动 Shizuku 并把 rish 放入 Termux 的 PATH，或者运行 `pkg install android-tools` 再通过无线调试将 adb 连接到 #。",
  "It was not allowed when Joey last looked.": "Joey 上次查看时尚未获得此权限。",
  "Unless Termux is on screen, Joey cannot open an app, a link, an alarm or its own page.":
    "Termux 不在前台时，Joey 无法打开应用、链接、闹钟或它自己的页面。",
  "Allow Termux and Termux:API in Settings > Apps > Special app access > Display over other apps.":
    "请在“设置 > 应用 > 特殊应用权限 > 显示在其他应用的上层”中允许 Termux 和 Termux:API。",
  "Android kills Joey whenever all apps together have over # child processes.":
    "所有应用的子进程合计超过 # 个时，Android 就会终止 Joey。",
  "Run `adb shell settings put global settings_enable_monitor_phantom_procs false`.":
    "请运行 `adb shell settings put global settings_enable_monitor_phantom_procs false`",
  "Run `adb shell device_config put activity_manager max_phantom_processes #`.":
    "请运行 `adb shell device_config put activity_manager max_phantom_processes #`",
  "Switch on Settings > System > Developer options > Disable child process restrictions.":
    "请打开“设置 > 系统 > 开发者选项 > 停用子进程限制”。",
  "Android may stop Joey while the screen is off.": "熄屏时 Android 可能停止 Joey。",
  "Set Settings > Apps > Termux > Battery to Unrestricted, and the same for Termux:API. Some makers also need Autostart.":
    "请将“设置 > 应用 > Termux > 电池”设为“无限制”，Termux:API 同样如此。部分厂商还需要开启自启动。",
  "Nothing starts Joey again after a kill or a reboot.": "Joey 被终止或手机重启后，不会自动启动。",
  "Run `joey service install` in Termux.": "请在 Termux 中运行 `joey service install`",
  "Run `joey doctor --fix`.": "请运行 `joey doctor --fix`",
  "A file of yours is in the way, and Joey leaves it alone.": "那里已有你自己的文件，Joey 不会改动它。",
  "You have stopped the service. `joey service start` switches it on.":
    "你已停止服务。要启动它，请运行 `joey service start`",
  "Its supervisor, runit, is not running. `joey service start` starts it.":
    "守护程序 runit 没有运行。要启动它，请运行 `joey service start`",
  "It last ran # min ago.": "上次运行于 # 分钟前。",
  "It is not scheduled. That needs the Termux:API app.": "尚未安排运行，这需要 Termux:API 应用。",
  "It was handed to Android, and has yet to run.": "已交给 Android，尚未运行。",
  "Android has not run it for # hours. Exempt Termux:API from battery optimisation.":
    "Android 已有 # 小时没有运行它。请为 Termux:API 关闭电池优化。",
  "The scripted one of mock mode.": "模拟模式的脚本模型。",
  "None is set up.": "尚未设置。",
  "Pick a provider and a model in Settings > Model.": "请在“设置 > 模型”中选择服务商和模型。",
  "Not tried: the model needs no name looked up.": "未检测：该模型无需解析域名。",
  "Check the connection, and any VPN or Private DNS. On Android # and older, set network.dns in config.json.":
    "请检查网络连接，以及 VPN 或私人 DNS。在 Android # 及更早版本上，请在 config.json 中设置 network.dns。",
  "Joey finds no root certificates, so HTTPS fails.": "找不到根证书，因此 HTTPS 无法使用。",
  "Install the package ca-certificates, and restart Joey.": "请安装 ca-certificates 软件包，然后重启 Joey。",
  "# GB is free.": "剩余 # GB。",
  "It is full, and Joey acts only on what it can save.": "磁盘已满，而 Joey 只执行能够保存记录的操作。",
  "Free some space.": "请释放一些空间。",
  "Try again while the phone is idle.": "请在手机空闲时重试。",
  "Version #.": "版本 #。",
  "Python is not installed.": "尚未安装 Python。",
  "Run `pkg install python` in Termux.": "请在 Termux 中运行 `pkg install python`",
  "Run it in Termux to see why. `pkg upgrade` mends most causes.":
    "请在 Termux 中运行它以查看原因。多数问题可以这样解决：`pkg upgrade`",
  "Work with tables, pictures and web pages needs these.": "处理表格、图片和网页需要这些软件包。",
  "Work with tables, pictures and web pages needs these. For pandas, installing adds the Termux User Repository to Termux's sources.":
    "处理表格、图片和网页需要这些软件包。为安装 pandas，会把 Termux User Repository 加入 Termux 的软件源。",
  "Run `joey doctor --fix python_packages`.": "请运行 `joey doctor --fix python_packages`",
  Install: "安装",
  "This can take several minutes. It goes on if you leave.": "这可能需要几分钟。离开此页面后仍会继续。",
  "Joey is installing packages.": "Joey 正在安装软件包。",
  "Check again in a few minutes.": "请过几分钟再检查。",
  "Allow Contacts in Settings > Apps > Termux:API > Permissions.":
    "请在“设置 > 应用 > Termux:API > 权限”中允许“通讯录”。",
  "Allow SMS in Settings > Apps > Termux:API > Permissions.": "请在“设置 > 应用 > Termux:API > 权限”中允许“短信”。",
  "Allow Phone in Settings > Apps > Termux:API > Permissions.": "请在“设置 > 应用 > Termux:API > 权限”中允许“电话”。",
  "Allow Call logs in Settings > Apps > Termux:API > Permissions.":
    "请在“设置 > 应用 > Termux:API > 权限”中允许“通话记录”。",
  "Allow Location in Settings > Apps > Termux:API > Permissions.":
    "请在“设置 > 应用 > Termux:API > 权限”中允许“位置信息”。",
  "Allow Camera in Settings > Apps > Termux:API > Permissions.": "请在“设置 > 应用 > Termux:API > 权限”中允许“相机”。",
  "Allow Microphone in Settings > Apps > Termux:API > Permissions.":
    "请在“设置 > 应用 > Termux:API > 权限”中允许“麦克风”。",
  "Allow Termux:API in Settings > Apps > Special app access > Notification access.":
    "请在“设置 > 应用 > 特殊应用权限 > 通知使用权”中允许 Termux:API。",
  "Allow Termux:API in Settings > Apps > Special app access > Modify system settings.":
    "请在“设置 > 应用 > 特殊应用权限 > 修改系统设置”中允许 Termux:API。",
};
