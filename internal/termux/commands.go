package termux

// Command is a program that drives the phone.
type Command string

// The commands of the termux-api package.
const (
	AudioInfo           Command = "termux-audio-info"
	BatteryStatus       Command = "termux-battery-status"
	Brightness          Command = "termux-brightness"
	CallLog             Command = "termux-call-log"
	CameraInfo          Command = "termux-camera-info"
	CameraPhoto         Command = "termux-camera-photo"
	ClipboardGet        Command = "termux-clipboard-get"
	ClipboardSet        Command = "termux-clipboard-set"
	ContactList         Command = "termux-contact-list"
	Dialog              Command = "termux-dialog"
	Fingerprint         Command = "termux-fingerprint"
	InfraredFrequencies Command = "termux-infrared-frequencies"
	InfraredTransmit    Command = "termux-infrared-transmit"
	JobScheduler        Command = "termux-job-scheduler"
	Location            Command = "termux-location"
	MediaPlayer         Command = "termux-media-player"
	MicrophoneRecord    Command = "termux-microphone-record"
	Notification        Command = "termux-notification"
	NotificationList    Command = "termux-notification-list"
	NotificationRemove  Command = "termux-notification-remove"
	Sensor              Command = "termux-sensor"
	Share               Command = "termux-share"
	SMSList             Command = "termux-sms-list"
	SMSSend             Command = "termux-sms-send"
	TelephonyCall       Command = "termux-telephony-call"
	TelephonyCellInfo   Command = "termux-telephony-cellinfo"
	TelephonyDeviceInfo Command = "termux-telephony-deviceinfo"
	Toast               Command = "termux-toast"
	Torch               Command = "termux-torch"
	TTSEngines          Command = "termux-tts-engines"
	TTSSpeak            Command = "termux-tts-speak"
	Vibrate             Command = "termux-vibrate"
	Volume              Command = "termux-volume"
	Wallpaper           Command = "termux-wallpaper"
	WifiConnectionInfo  Command = "termux-wifi-connectioninfo"
	WifiEnable          Command = "termux-wifi-enable"
	WifiScanInfo        Command = "termux-wifi-scaninfo"
)

// The commands that come with Termux itself.
const (
	ActivityManager Command = "am"
	SystemService   Command = "cmd"
	GetProp         Command = "getprop"
	WakeLock        Command = "termux-wake-lock"
	WakeUnlock      Command = "termux-wake-unlock"
)

// The ways to Android's shell user.
const (
	rish Command = "rish"
	adb  Command = "adb"
)
