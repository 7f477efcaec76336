package termux

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/renameio/v2"

	"joey/internal/fault"
)

// Permission is one switch in Android's settings that Termux:API needs.
type Permission struct {
	ID string
	// Name is what Android's settings call it.
	Name string
	// special permissions have a page of their own.
	special  bool
	manifest []string
	commands []Command
	// prompt makes the first command harmless. Run so, it has Android ask for the permission if it is missing.
	prompt []string
}

// The permissions that need handling of their own.
var (
	locationPermission = Permission{
		ID: "location", Name: "Location", manifest: []string{"ACCESS_FINE_LOCATION", "ACCESS_COARSE_LOCATION"},
		commands: []Command{WifiScanInfo, Location, TelephonyCellInfo},
	}
	microphonePermission = Permission{
		ID: "microphone", Name: "Microphone", manifest: []string{"RECORD_AUDIO"}, commands: []Command{MicrophoneRecord}, prompt: []string{"-i"},
	}
	notificationAccess = Permission{
		ID: "notification_access", Name: "Notification access", special: true, commands: []Command{NotificationList},
	}
	systemSettings = Permission{
		ID: "system_settings", Name: "Modify system settings", special: true, manifest: []string{"WRITE_SETTINGS"}, commands: []Command{Brightness},
	}
)

// Permissions lists them all.
var Permissions = []Permission{
	{ID: "contacts", Name: "Contacts", manifest: []string{"READ_CONTACTS"}, commands: []Command{ContactList, SMSList}},
	{ID: "sms", Name: "SMS", manifest: []string{"READ_SMS", "SEND_SMS"}, commands: []Command{SMSList, SMSSend}, prompt: []string{"-l", "1"}},
	{
		ID: "phone", Name: "Phone", manifest: []string{"READ_PHONE_STATE", "CALL_PHONE"},
		commands: []Command{TelephonyDeviceInfo, TelephonyCall, SMSSend},
	},
	{ID: "call_log", Name: "Call logs", manifest: []string{"READ_CALL_LOG"}, commands: []Command{CallLog}, prompt: []string{"-l", "1"}},
	locationPermission,
	// No camera has that ID, so no picture is taken.
	{ID: "camera", Name: "Camera", manifest: []string{"CAMERA"}, commands: []Command{CameraPhoto}, prompt: []string{"-c", "none", os.DevNull}},
	microphonePermission,
	notificationAccess,
	systemSettings,
}

// Where is the way to the permission's switch.
func (p Permission) Where() string {
	if p.special {
		return "Allow Termux:API in Settings > Apps > Special app access > " + p.Name
	}
	return "Allow " + p.Name + " in Settings > Apps > Termux:API > Permissions"
}

func permissionsWhere(applies func(Permission) bool) (found []Permission) {
	for _, permission := range Permissions {
		if applies(permission) {
			found = append(found, permission)
		}
	}
	return found
}

func permissionsFor(command Command) []Permission {
	return permissionsWhere(func(p Permission) bool { return slices.Contains(p.commands, command) })
}

// permissionsIn returns those that a command's complaint names.
func permissionsIn(complaint string) []Permission {
	return permissionsWhere(func(p Permission) bool {
		return slices.ContainsFunc(p.manifest, func(name string) bool { return strings.Contains(complaint, "android.permission."+name) })
	})
}

func withheldFault(withheld ...Permission) error {
	var names []string
	for _, permission := range withheld {
		names = append(names, permission.Name)
	}
	all := withheld[0]
	all.Name = strings.Join(names, " and ")
	return &fault.Error{
		Code:    "android_permission",
		Message: "Android has not given Termux:API the permission for this.",
		Fix:     all.Where() + ", then try again.",
	}
}

// learned is what real use has shown about each permission. Android tells an app's shell nothing without prompting.
type learned struct {
	mu      sync.Mutex
	path    string
	granted map[string]bool
}

// RememberIn keeps what is learned about permissions in the data folder. Call it before any command.
func (p *Phone) RememberIn(dataDir string) {
	p.learned.path = filepath.Join(dataDir, "permissions.json")
}

// load needs the lock. A file that is absent or damaged only means that nothing is known yet.
func (l *learned) load() {
	if l.granted == nil {
		saved, _ := os.ReadFile(l.path)
		if json.Unmarshal(saved, &l.granted) != nil || l.granted == nil {
			l.granted = map[string]bool{}
		}
	}
}

func (l *learned) note(granted bool, permissions ...Permission) {
	l.mu.Lock()
	defer l.mu.Unlock()
	changed := false
	for _, permission := range permissions {
		l.load()
		before, known := l.granted[permission.ID]
		l.granted[permission.ID], changed = granted, changed || !known || before != granted
	}
	if !changed || l.path == "" {
		return
	}
	text, _ := json.Marshal(l.granted)
	if err := renameio.WriteFile(l.path, text, 0o600, renameio.WithTempDir(filepath.Dir(l.path))); err != nil {
		slog.Warn("could not note a permission", "error", err)
	}
}

// Granted says, by ID, which permissions Termux:API has, and leaves out those that it cannot tell.
// It never prompts: without the shell user, it goes by each one's last use.
func (p *Phone) Granted(ctx context.Context) map[string]bool {
	if dump, err := p.query(ctx, "dumpsys", "package", apiPackage); err == nil && strings.Contains(dump, "Package ["+apiPackage+"]") {
		for _, permission := range permissionsWhere(func(p Permission) bool { return !p.special }) {
			p.learned.note(strings.Contains(dump, "android.permission."+permission.manifest[0]+": granted=true"), permission)
		}
		if listeners, err := p.query(ctx, "settings", "get", "secure", "enabled_notification_listeners"); err == nil {
			p.learned.note(strings.Contains(listeners, apiPackage+"/"), notificationAccess)
		}
	}
	p.learned.mu.Lock()
	defer p.learned.mu.Unlock()
	p.learned.load()
	return maps.Clone(p.learned.granted)
}

// Request has Android ask the owner for a permission, unless it is given already. It keeps nothing that it reads.
func (p *Phone) Request(ctx context.Context, permission Permission) error {
	switch permission.ID {
	case systemSettings.ID:
		return p.OpenSettings(ctx, "android.settings.action.MANAGE_WRITE_SETTINGS", apiPackage)
	case notificationAccess.ID:
		_, err := p.Notifications(ctx)
		return err
	}
	_, err := p.ask(ctx, call{command: permission.commands[0], args: permission.prompt})
	// Any other complaint comes from past the app's check of the permission.
	if fault.Is(err, codeRefusal) {
		p.learned.note(true, permission)
		return nil
	}
	return err
}
