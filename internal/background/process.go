package background

import "time"

// State is how far a command has come.
type State string

// The states.
const (
	Running State = "running"
	Exited  State = "exited"
	Stopped State = "stopped"
	Expired State = "expired"
)

// Spec is a command to start.
type Spec struct {
	// Line is run by the shell.
	Line string
	// Dir is an absolute path; the default is the workspace.
	Dir string
	// Env adds variables, each as NAME=value.
	Env []string
	// Label says what the command is for, such as the name of a project.
	Label string
	// Lifetime is at most MaxLifetime, which is also the default.
	Lifetime time.Duration
}

// Process is a command that runs, or lately did.
type Process struct {
	ID        string    `json:"id"`
	Command   string    `json:"command"`
	Label     string    `json:"label,omitempty" doc:"What it is for, such as the name of a project"`
	State     State     `json:"state" enum:"running,exited,stopped,expired"`
	ExitCode  *int      `json:"exit_code,omitempty" doc:"Present once it has exited by itself"`
	StartedAt time.Time `json:"started_at"`
	EndsAt    time.Time `json:"ends_at" doc:"When it ended, or else when it will be stopped"`
}

// ProcessOutput is a process with the end of what it has printed.
type ProcessOutput struct {
	Process
	Output  string `json:"output" doc:"Stdout and stderr together"`
	LeftOut int64  `json:"left_out,omitempty" doc:"How many bytes came before the output"`
}
