package phone

// keywords are, by tool, the words and phrases with which people ask for it, and its names in other agents.
var keywords = map[string]string{
	"android_battery": "charge, plugged in, juice, overheating, how much power, last till, last until, about to die, gonna die, charger, " +
		"low power, ~power, ~plugged, ~percent, ~drain, ~dying, ~die, ~hot, ~phone, ~last, ~left, 电池, 充电, 没电, 多少电, 还有电, 充满, 耗电, " +
		"几格电, 的电, 电够, 电还, 充上, 发烫, 撑到, 能撑, 电撑, 剩多少电, 电量, 快没电, 百分之, 在充, ~电",
	"android_device_info": "android version, version of android, which android, what android, what phone, which phone, ram, processor, chipset, " +
		"cpu, specs, security patch, uptime, hardware, kind of phone, phone is this, phone do i, phone am i, brand, manufacturer, ~model, ~phone, " +
		"~memory, ~device, ~version, 型号, 机型, 安卓, 内存, 运存, 处理器, 么手机, 牌子, 哪款, 芯片, 系统版, ~版本, ~配置, ~手机, ~系统",
	"android_storage": "free space, much space, enough space, of space, space left, disk, gb, gigs, 1 gb, room for, room left, much room, " +
		"out of room, out of space, running out, filling up, fit on, ~space, ~room, ~left, ~enough, ~full, ~phone, ~download, ~photos, ~videos, " +
		"存储, 储存, 空间, 容量, 内存, 多少 g, 存得下, 装得下, 还能存, 还能装, 还能下, 放得下, 快满, 个 g, ~满了, ~剩, ~多少",
	"android_network": "online, offline, internet, connection, mobile data, on data, cellular, on wifi, no service, nothing loads, wont load, " +
		"not loading, using data, ~connected, ~loading, ~data, 网络, 联网, 上网, 断网, 没网, 有网, 流量, 网断, 连网, 着网, 上不了, 有没有网, 网是不, " +
		"网通, 网还, 网不好, 网怎么, 网卡, 打不开, 加载",
	"android_screen": "locked, unlocked, resolution, display on, screen on, screen off, gone to sleep, asleep, ~display, ~screen, 屏幕, 锁屏, " +
		"分辨率, 亮屏, 息屏, 锁着, 亮着, 黑屏",
	"android_snapshot": "status, overview, overall, rundown, phone doing, hows my phone, at a glance, once over, lowdown, my phone, ~summary, " +
		"~state, ~everything, ~phone, ~report, ~check, 状态, 整体, 概况, 总览, 总体, 概览, 状况, 全面, 各项, 手机现, 手机怎, 汇报, ~情况, ~手机, " +
		"~怎么样",
	"android_list_apps": "installed, applications, which apps, what apps, my apps, got installed, ~do i have, 应用, 软件, 安装, 装了, 装没, " +
		"没有装, 装有, 都有哪",
	"android_launch_app": "open, fire up, pull up, bring up, switch to, spotify, youtube, maps, calculator, load up, boot up, get me into, " +
		"take me to, instagram, tiktok, netflix, chrome, gmail, facebook, telegram, uber, take me into, get into, go into, jump into, ~start, " +
		"~go to, ~whatsapp, ~settings, 打开, 启动, 开一下, 开下, 切到, 支付宝, 抖音, 淘宝, 地图, 点开, 开个, 进一下, 跳到, 美团, 小红书, 高德, " +
		"计算器, b 站, 京东, 拼多多, 网易云, ~进入, ~微信",
	"sms_list": "read_sms, text, message, inbox, unread, replied, sent me, written back, wrote back, write back, heard back, got back, " +
		"gotten back, hear from, heard from, anything from, word from, did my, did the, has my, has the, what did, ~say, ~said, ~wrote, ~get back, " +
		"~code, ~parcel, ~did, ~has, ~yet, ~from, ~send, ~bank, ~delivery, 短信, 消息, 验证码, 取件码, 发来, 回我, 未读, 我发, 回了, 回没, 回复, " +
		"有没有回, 说了啥, 说什么, 说了什, 发了什, 发了啥, 发的, 收到, ~信息, ~快递, ~银行",
	"sms_send": "send_sms, text, txt, message, msg, reply, tell my, tell the, tell mum, tell mom, tell dad, tell her, tell him, " +
		"tell them, let my, let the, ask my, ask the, respond, write to, a line, drop my, drop a, get back to, and say, saying, wish my, wish her, " +
		"wish him, thank my, remind my, inform, let mum, let dad, let mom, let her, let him, let them, ask mum, ask dad, ask mom, tell 555, send my, " +
		"send mum, send dad, ping my, answer my, send a text, send a message, ~send, ~tell, ~let, ~know, ~ask, ~im, ~ill, ~late, 短信, 消息, 回复, " +
		"发送, 发给, 告诉, 说一声, 说声, 发条, 回一句, 转告, 问问, 问一下, 捎, 发个, 发一, 回他, 回她, 就说, 通知一, 留言, 跟他, 跟她, 跟妈, 跟我, " +
		"讲一声, ~信息, ~跟, ~说, ~给, ~发",
	"sms_reveal_code": "otp, verification code, one time code, 2fa, ~code, 验证码",
	"call_make": "make_call, ring, dial, phone my, phone the, phone mum, phone dad, on the phone, on the line, speak to, speak with, " +
		"talk to, put me through, get hold of, phone them, phone him, phone her, phone 555, phone mom, phone home, a bell, connect me, get me the, " +
		"redial, cal, ~phone, ~home, ~back, 电话, 拨, 呼叫, 打给, 回电, 打过去, 打回去, 打个, 打一下, 接通, 接一下, 联系一, 联系下, 通个话, 通话, " +
		"打 555, 说说话",
	"call_list": "call log, missed, rang, who called, caller, last call, ring me, tried to reach, trying to reach, on the phone, " +
		"who was that, phone me, spoke to, talk for, ~history, ~phoned, ~who, 通话, 未接, 来电, 谁打, 打来, 打过, 漏接, 没接, 电话, 找过我, 找我, " +
		"通了, 通过话, ~记录",
	"contacts_list": "contacts_get, number for, address book, phonebook, phone number, details for, whose number, my phone book, who is 555, " +
		"~number, ~look up, ~email, ~whose, ~whats, ~find, ~mobile, ~have, 联系人, 通讯录, 号码, 手机号, 电话是, 电话多, 的电话, 联系方, 是谁的, " +
		"的号, 邮箱, 电话本",
	"contacts_create": "new contact, save this, save 555, save the, add 555, ~save, ~add, ~as, ~number, ~store, ~555, ~under, ~remember, ~keep, " +
		"~new, ~555 0100, 联系人, 通讯录, 号码, 存一下, 存为, 存成, 存上, 存下, 存个, 存到, 存进, 记个号, 的号, ~存, ~添加, ~新建, ~备注",
	"contacts_update": "rename, new number, changed number, changed her, changed his, changed their, old number, wrong number, ~change, ~edit, " +
		"~update, ~number, ~fix, ~email, 联系人, 通讯录, 换号, 号码, 备注, 换了, 改个名, 的号, 改一下, 改为, ~修改, ~改成, ~更新",
	"calendar_list_events": "schedule, agenda, appointment, meeting, am i busy, am i free, whats on, coming up, anything on, got on, have on, diary, " +
		"my day, my week, what time is, when is my, whens my, whens the, booked, am i doing, am i seeing, do i have, have i got, lined up, planned, " +
		"clash, ~plans, ~busy, ~free, ~tomorrow, ~week, ~weekend, ~today, ~afternoon, ~have, ~when is, ~tonight, ~monday, ~friday, ~saturday, " +
		"~sunday, ~next, 日程, 日历, 安排, 行程, 会议, 有空, 有会, 有事, 个会, 的会, 约在, 约了, 约的, 哪天, 几号, 有啥事, 要干, 忙不忙, 忙吗, " +
		"空不空, 排了, 活动, ~什么事, ~明天, ~这周, ~下周, ~几点, ~今天, ~下午, ~周末, ~有没有, ~什么时",
	"calendar_create_event": "schedule, appointment, meeting, block out, block off, pencil, diary, put in, put down, put me down, book in, book me, " +
		"slot, set up a, note down, save the date, ~add, ~book, ~put, ~block, ~lunch, ~dinner, ~monday, ~tuesday, ~wednesday, ~thursday, ~friday, " +
		"~saturday, ~sunday, ~at 7, ~7 pm, ~7 am, ~7 th, ~next, ~tomorrow, ~party, ~birthday, 日程, 日历, 安排, 预约, 会议, 开会, 排上, 排进, 排个, " +
		"记上, 加上, 加到, 加进, 约了, 聚会, 有个会, ~添加, ~加个, ~记一下, ~记到, ~下周, ~周, ~点, ~7 点, ~7 号, ~7 月, ~晚上, ~下午, ~上午, ~记",
	"calendar_delete_event": "cancel, appointment, meeting, called off, not going, isnt happening, scrap, scratch, is off, fell through, " +
		"not happening, ~remove, ~delete, ~take off, 日程, 日历, 取消, 会议, 不去了, 不开了, 撤了, 黄了, 去掉, ~删除, ~删掉, ~删了",
	"clock_set_alarm": "alarm_set, wake, get me up, be up, up at, up by, remind me, oversleep, lie in, get up, set one for, out of bed, " +
		"quarter past, half past, quarter to, sleep past, sleep in, ~morning, ~oclock, ~at 7, ~for 7, ~7 am, ~tomorrow, ~early, ~sleep, 闹钟, 闹铃, " +
		"叫我, 喊我, 起床, 叫醒, 提醒我, 醒, 睡, 点起, 早起, 定个, 叫一下, 必须起, 要起, 得起, ~7 点, ~明早, ~早上, ~起",
	"clock_set_timer": "countdown, count down, half an hour, an hour, remind me, pomodoro, 9 minutes, 9 mins, 9 seconds, 9 secs, 9 hours, " +
		"a shout, time me, time my, time the, time this, stopwatch, ~hour, ~nap, ~minutes, ~oven, ~eggs, 计时, 定时, 分钟, 个小时, 半小时, 提醒我, " +
		"9 秒, 掐表, 掐个, 9 小时, 刻钟, 计个时, 定个, ~秒",
	"notify_send": "notification, alert, ping, shade, status bar, ~post, ~pin, ~reminder, 通知, 推送, 状态栏, 挂一条, 弹个通, ~提醒",
	"notify_list": "notifications, alerts, i miss, anything new, buzzed, unread, pinged, pinging, that ping, that ding, that buzz, " +
		"what buzzed, popped up, came in, catch me up, come in, slack, while i was, ~whatsapp, ~email, ~any, ~new, ~gmail, ~anything, ~instagram, " +
		"~telegram, 通知, 推送, 新消息, 未读, 弹了, 响了, 错过, 刚才响, ~微信, ~消息",
	"notify_remove": "notification, dismiss, swipe, ~clear, ~get rid, 通知, 清掉, 撤掉, 划掉, ~清除, ~去掉",
	"location_get": "get_location, where am, where i am, where are we, gps, coordinates, im lost, near me, nearby, latitude, position, " +
		"my address, what town, which town, what city, which city, what street, what road, what area, which street, whereabouts, where is this, " +
		"this place, am i near, how far am, pin me, ~address, ~street, ~am i, ~where, 位置, 定位, 我在哪, 在在哪, 是在哪, 这是哪, 们在哪, 坐标, " +
		"经纬度, 迷路, 附近, 到哪了, 到哪儿, 在什么, 哪条, 什么路, 什么地, 哪个区, 哪个城, 我的地, 当前地, ~哪里, ~哪儿, ~现在",
	"camera_take_photo": "take_photo, picture, pic, selfie, snap, photograph, shot of, a shot, capture, say cheese, image of, ~shot, 拍, 照片, " +
		"相机, 摄像头, 照一张, 照张, 照个, 照下, 照相, 咔嚓, 合影",
	"camera_list": "cameras, lens, lenses, megapixels, 摄像头, 镜头, 像素",
	"microphone_record": "mic, voice memo, voice note, start taping, tape this, noise, ~audio, ~tape, ~capture, ~sound, ~lecture, ~meeting, 录音, " +
		"录一, 录下, 录个, 录段, 开始录, 麦克风, 录上, 录着, 录 9, 录制",
	"microphone_stop": "recording, mic, ~finish, ~end, 录音, 别录, 不录, 用录了, 录完, ~停止, ~结束",
	"sensor_list":     "list_sensors, gyroscope, barometer, 传感器, 陀螺仪",
	"sensor_read": "light level, lux, many steps, step count, my steps, walked, pedometer, pressure, barometer, compass, north, facing, " +
		"accelerometer, gyroscope, tilt, proximity, magnetic, ambient, how bright, how dark, humidity, which way, how far have, altitude, how high, " +
		"temperature in, is it level, light in, light is, ~steps, ~direction, ~level, 传感器, 步数, 多少步, 几步, 气压, 光线, 光照, 指南针, 方向, " +
		"朝向, 是北, 朝哪, 加速度, 走了多, 哪边, 哪个方, 海拔, 多亮, 有多暗, 东南西, 平不平, ~水平",
	"tts_speak": "aloud, out loud, pronounce, read out, announce, to me, say this, say it, say the, read it, read this, read me, ~say, " +
		"~voice, 朗读, 念, 读出来, 读给, 读一, 说出来, 播报, 语音, 发音, 说一句, 喊一, 读出, 怎么读, 读下, 出声, ~大声",
	"tts_list_engines": "voices, 引擎",
	"speech_listen": "dictate, dictation, transcribe, speech to text, voice input, take down, i say, cant type, ill say, ill speak, ill talk, " +
		"my voice, voice to text, ~talk, ~type, 听写, 语音, 转文字, 成文字, 口述, 听我, 你来记, 你记, 打字, ~我说",
	"android_volume": "how loud, muted, silent, ringer, sound level, ~sound, ~level, 音量, 声音, 静音, 多大声, 多响, 开多大",
	"android_set_volume": "louder, quieter, too loud, too quiet, mute, unmute, silence, silent, turn up, turn down, it up, it down, ringer, " +
		"cant hear, barely hear, crank, keep it down, shush, hush, deafening, blasting, pump, softer, dont ring, on vibrate, no sound, ~loud, " +
		"~quiet, ~sound, ~hear, ~turn, ~up, ~down, ~max, 音量, 声音, 静音, 大声, 小声, 点声, 调大, 调小, 太吵, 铃声, 听不, 吵, 响一点, 太响, 轻一点, " +
		"轻点, 别响, 震动模, 消音, ~调高, ~调低",
	"audio_get_info": "headphones, headset, earbuds, earphones, speaker, ~plugged, ~output, 耳机, 外放, 扬声器",
	"player_control": "play, mp3, m4a, wav, ogg, audio file, playback, ~recording, ~memo, 播放, 放一下, 音频, ~录音",
	"media_play": "resume, unpause, music, podcast, keep playing, back on, audiobook, start playing, keep going, pick up where, tunes, " +
		"~song, ~continue, ~carry on, 播放, 继续放, 继续播, 音乐, 放歌, 接着放, 接着播, 播客, 放起来, 接着听, 继续听, 恢复, ~继续, ~歌",
	"media_pause": "music, podcast, audiobook, stop playing, stop the, hold on, hang on, ~stop, ~song, ~hold, ~playing, 暂停, 音乐, 别放, " +
		"播客, 停一下, 先停, 停下, 停了, ~停, ~歌",
	"media_next": "next song, next track, next one, skip, something else, not this, sick of, change the song, change the track, " +
		"different song, move on, following, heard this, ~next, ~song, ~track, ~episode, ~another, 下一首, 下一曲, 下一集, 切歌, 换一首, 换首, " +
		"换个歌, 跳过, 不好听, 下首, 下一个, 换歌, 切掉, 切了, 听腻, 难听",
	"media_previous": "last song, last track, replay, last one, one before, that song again, that again, back one, back a, rewind, go back, " +
		"~song, ~track, ~again, ~before, 上一首, 上一曲, 上一集, 那首, 倒回, 前一首, 退回, 回到上, 上首, 再放一, 再听, 再来一",
	"media_get_info": "playing, what song, this song, artist, sings, singer, listening to, album, whos this, this tune, this track, " +
		"whats this, who is this, ~song, ~track, 什么歌, 这首, 这歌, 歌名, 谁唱, 在放, 在播, 啥歌, 放的, 播的, 哪首, 歌手, ~歌",
	"wifi_get_info": "get_wifi_info, wi fi, ssid, which network, ip, router, wlan, ~connected, ~signal, ~speed, 无线, 连的, 路由器, ~信号",
	"wifi_scan": "scan_wifi, wi fi, networks, in range, hotspots, wlan, ~nearby, ~around, ~available, 无线, 扫描, 热点, ~附近, ~周围, " +
		"~搜",
	"wifi_set_enabled":   "wi fi, wlan, ~switch, ~disable, ~enable, ~on, ~off, ~turn, 无线, ~开, ~关",
	"wifi_list_networks": "wi fi, ~list, ~saved, ~remembered, ~known, ~before, 无线, 连过, 存过, ~保存",
	"telephony_get_info": "carrier, operator, sim, roaming, 5g, 4g, lte, mobile network, which network am, network am i, phone company, ~provider, " +
		"运营商, 漫游, 手机卡, 电话卡, 联通, 电信, 哪家的, 哪个网, 什么卡, 张卡, ~移动, ~卡",
	"telephony_list_cells":      "signal, reception, bars, tower, mast, coverage, dbm, 信号, 基站",
	"bluetooth_get_state":       "bt, 蓝牙",
	"bluetooth_list_devices":    "paired, earbuds, ~watch, ~speaker, ~car, ~connected, 蓝牙, 配对, ~设备",
	"infrared_list_frequencies": "ir, blaster, 红外",
	"infrared_transmit": "ir, remote, tv, telly, television, air conditioner, aircon, ac, blaster, projector, the fan, 红外, 遥控, 电视, 空调, " +
		"风扇, 投影, 机顶盒",
	"torch_set": "set_torch, flashlight, flash, light, lamp, its dark, too dark, pitch black, cant see, some light, see anything, " +
		"see a thing, power cut, power is out, ~dark, 手电, 电筒, 灯, 太黑, 好黑, 照明, 照一下, 个亮, 看不见, 黑乎乎, 黑漆漆, 停电, 照照, 照亮, " +
		"照下",
	"vibration_start": "vibrate, buzz, haptic, rumble, ~shake, 震, 振动, 振一, 抖",
	"brightness_set": "bright, brighter, brighten, dim, dimmer, darker, screen, blinding, glare, display, cant read, in the sun, backlight, " +
		"too dark, ~eyes, 亮度, 调亮, 调暗, 亮一, 暗一, 亮点, 暗点, 太亮, 太暗, 刺眼, 屏幕, 晃眼, 看不清, 调到最, 最亮, 最暗, 伤眼",
	"toast_show": "popup, pop up, on screen, briefly, on the screen, ~flash, ~brief, ~screen, ~little, ~quick, ~message, 弹, 气泡, 小提示, " +
		"闪一, 浮窗, 飘, ~提示",
	"dialog_show":   "popup, pop up, picker, yes or no, ask me, ~prompt, ~box, ~choose, ~pick, 对话框, 弹, ~框, ~选",
	"wallpaper_set": "background, lock screen, home screen, 壁纸, 桌面, 背景, 锁屏, 墙纸",
	"clipboard_get": "get_clipboard, copied, paste what, paste it, ~paste, ~what, 剪贴板, 剪切板, 粘贴, 复制",
	"clipboard_set": "copy, can paste, to paste, ~paste, 剪贴板, 剪切板, 复制, 拷贝",
	"share_send":    "forward, another app, send this, send it to, pass this, ~sheet, ~export, ~send, 分享, 转发, 发到, 发出去",
	"url_open": "link, website, site, browser, www, http, https, com, org, net, cn, navigate, directions to, co uk, gov, edu, io, " +
		"wikipedia, homepage, ~web, ~page, ~open, ~go to, ~visit, ~google, 网址, 网站, 网页, 链接, 浏览器, 官网, 导航, 访问, 百度一, 页面",
}
