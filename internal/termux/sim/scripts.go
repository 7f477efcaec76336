package sim

import "regexp"

// scripts are the commands of the termux-api package.
func scripts() map[string]script {
	return map[string]script{
		"termux-audio-info":           {method: "AudioInfo"},
		"termux-battery-status":       {method: "BatteryStatus"},
		"termux-brightness":           {method: "Brightness", operands: brightnessOperand},
		"termux-call-log":             {method: "CallLog", options: options{"-l": "--ei limit $", "-o": "--ei offset $"}},
		"termux-camera-info":          {method: "CameraInfo"},
		"termux-camera-photo":         {method: "CameraPhoto", options: options{"-c": "--es camera $"}, operands: photoOperand},
		"termux-clipboard-get":        {method: "Clipboard"},
		"termux-clipboard-set":        {method: "Clipboard -e api_version 2 --ez set true", input: stdinOrEcho},
		"termux-contact-list":         {method: "ContactList"},
		"termux-infrared-frequencies": {method: "InfraredFrequencies"},
		"termux-infrared-transmit": {
			method: "InfraredTransmit", options: options{"-f": "--ei frequency $"}, needs: "-f", operands: one(`.`, "--eia pattern $", 1),
		},
		"termux-location":             {method: "Location", options: options{"-p": "--es provider $", "-r": "--es request $"}},
		"termux-media-player":         {method: "MediaPlayer", operands: playerOperands},
		"termux-notification-list":    {method: "NotificationList"},
		"termux-notification-remove":  {method: "NotificationRemove", operands: one(``, `--es id "$"`, 1)},
		"termux-sms-list":             {method: "SmsInbox", options: options{"-l": "--ei limit $", "-o": "--ei offset $", "-t": "--ei type $box"}},
		"termux-sms-send":             {method: "SmsSend", options: options{"-n": "--esa recipients $", "-s": "--ei slot $"}, needs: "-n", input: stdinOrEcho},
		"termux-telephony-call":       {method: "TelephonyCall", operands: one(``, `--es number "$"`, 1)},
		"termux-telephony-cellinfo":   {method: "TelephonyCellInfo"},
		"termux-telephony-deviceinfo": {method: "TelephonyDeviceInfo"},
		"termux-toast":                {method: "Toast", options: options{"-s": "--ez short true", "-g": "--es gravity $"}, input: throughEcho},
		"termux-torch":                {method: "Torch", operands: one(`^(on|off)$`, "--ez enabled $on", 1)},
		"termux-tts-engines":          {method: "TextToSpeech --es engine LIST_AVAILABLE"},
		"termux-vibrate":              {method: "Vibrate", options: options{"-d": "--ei duration_ms $", "-f": "--ez force true"}},
		"termux-volume":               {method: "Volume", operands: volumeOperands},
		"termux-wallpaper":            {method: "Wallpaper", options: options{"-f": `--es file "$file"`, "-l": "--ez lockscreen true"}, needs: "-f"},
		"termux-wifi-connectioninfo":  {method: "WifiConnectionInfo"},
		"termux-wifi-enable":          {method: "WifiEnable", operands: one(`^(true|false)$`, `--ez enabled "$"`, 1)},
		"termux-wifi-scaninfo":        {method: "WifiScanInfo"},
		"termux-dialog": {method: "Dialog", first: dialogWidget, options: options{
			"-t": `--es input_title "$"`, "-i": `--es input_hint "$"`, "-v": `--es input_values "$"`, "-d": `--es date_format "$"`,
		}},
		"termux-fingerprint": {method: "Fingerprint", options: options{
			"-t": `--es title "$"`, "-d": `--es description "$"`, "-s": `--es subtitle "$"`, "-c": `--es cancel "$"`,
		}},
		"termux-job-scheduler": {method: "JobScheduler", dropsEmpty: true, options: options{
			"-s": `--es script "$"`, "--script": `--es script "$"`, "--job-id": `--ei job_id "$"`, "--period-ms": `--ei period_ms "$"`,
			"--network": `--es network "$"`, "--persisted": `--ez persisted "$"`, "--battery-not-low": `--ez battery_not_low "$"`,
			"-p": "--ez pending 1", "--pending": "--ez pending 1", "--cancel": "--ez cancel 1",
		}},
		"termux-microphone-record": {method: "MicRecorder", options: options{
			"-f": `--es file "$" -a record`, "-l": "--ei limit $ms -a record", "-e": `--es encoder "$" -a record`, "-i": "-a info", "-q": "-a quit",
		}},
		"termux-notification": {method: "Notification", dropsEmpty: true, input: throughEcho, operands: none, options: options{
			"--id": `--es id "$"`, "--title": `--es title "$"`, "--channel": `--es channel "$"`, "--priority": `--es priority "$"`,
			"--action": `--es action "$"`, "--group": `--es group "$"`, "--alert-once": "--ez alert-once true",
			"--button1": `--es button_text_1 "$"`, "--button1-action": `--es button_action_1 "$"`,
			"--button2": `--es button_text_2 "$"`, "--button2-action": `--es button_action_2 "$"`,
			"--button3": `--es button_text_3 "$"`, "--button3-action": `--es button_action_3 "$"`,
		}},
		"termux-sensor": {method: "Sensor", options: options{
			"-l": "-a list", "-c": "-a cleanup", "-s": `-a sensors --es sensors "$"`, "-d": `--ei delay "$"`, "-n": `--ei limit "$"`,
		}},
		"termux-share": {method: "Share", operands: shareOperand, input: stdinOnly, options: options{
			"-a": "--es action $", "-c": "--es content-type $", "-t": "--es title $",
		}},
		"termux-tts-speak": {method: "TextToSpeech", input: stdinOrEcho, options: options{
			"-l": "--es language $", "-n": "--es region $", "-r": "--ef rate $", "-p": "--ef pitch $", "-s": "--es stream $",
		}},
	}
}

func none(operands []string) ([]string, error) {
	if len(operands) > 0 {
		return nil, usage{1, "too many arguments"}
	}
	return nil, nil
}

// one takes a single operand that fits a pattern.
func one(pattern, template string, exitCode int) func([]string) ([]string, error) {
	return func(operands []string) ([]string, error) {
		if len(operands) != 1 || !regexp.MustCompile(pattern).MatchString(operands[0]) {
			return nil, usage{exitCode, "ERROR: one fitting argument is needed"}
		}
		return expand(template, operands[0])
	}
}

func brightnessOperand(operands []string) ([]string, error) {
	if len(operands) == 1 && operands[0] == "auto" {
		return []string{"--ez", "auto", "true"}, nil
	}
	return one(`^[0-9]+$`, "--ei brightness $ --ez auto false", 0)(operands)
}

func volumeOperands(operands []string) ([]string, error) {
	if len(operands) == 0 {
		return nil, nil
	}
	stream, _ := expand("-a set-volume --es stream $", operands[0])
	level, err := one(`^[0-9]+$`, "--ei volume $", 0)(operands[1:])
	return append(stream, level...), err
}

func photoOperand(operands []string) ([]string, error) {
	extras, err := one(`.`, "--es file $", 1)(operands)
	if err != nil {
		return nil, err
	}
	return extras, touch(operands[0])
}

func shareOperand(operands []string) ([]string, error) {
	if len(operands) == 0 {
		return nil, nil
	}
	return one(``, `--es file "$file"`, 1)(operands)
}

func playerOperands(operands []string) ([]string, error) {
	switch {
	case len(operands) == 2 && operands[0] == "play":
		return expand(`-a play --es file "$file"`, operands[1])
	case len(operands) == 1 && operands[0] == "play":
		return []string{"-a", "resume"}, nil
	}
	return one(`^(info|pause|stop)$`, "-a $", 1)(operands)
}

func dialogWidget(widget string, given map[string]bool) ([]string, error) {
	if lists := widget == "radio" || widget == "checkbox"; lists != given["-v"] {
		return nil, usage{1, "ERROR: Invalid option(s) for " + widget}
	}
	return one(`^(text|confirm|radio|checkbox|date|time|speech)$`, "--es input_method $", 0)([]string{widget})
}
