package git

import "time"

// State says how a file differs, and is empty where it does not.
type State string

// The states.
const (
	Added      State = "added"
	Modified   State = "modified"
	Deleted    State = "deleted"
	Untracked  State = "untracked"
	Conflicted State = "conflicted"
)

// RepoChange is a file that is not as the last commit has it.
type RepoChange struct {
	Path     string `json:"path" doc:"From the repository's folder. A repository inside it ends with a slash"`
	Staged   State  `json:"staged" doc:"added, modified, deleted, conflicted, or empty"`
	Unstaged State  `json:"unstaged" doc:"added, modified, deleted, untracked, conflicted, or empty"`
}

// RepoStatus is where a repository stands.
type RepoStatus struct {
	Path      string       `json:"path"`
	Branch    string       `json:"branch" doc:"Empty when no branch is checked out"`
	Commit    string       `json:"commit,omitempty" doc:"Absent before the first commit"`
	Remote    string       `json:"remote,omitempty" doc:"The address that the branch is pushed to and pulled from"`
	Ahead     int          `json:"ahead"`
	Behind    int          `json:"behind" doc:"As of the last pull"`
	Busy      string       `json:"busy,omitempty" doc:"What the git program has left unfinished, such as merge or rebase"`
	Items     []RepoChange `json:"items"`
	Truncated bool         `json:"truncated,omitempty"`
}

// RepoCommit is one entry of the history.
type RepoCommit struct {
	Hash    string    `json:"hash"`
	Message string    `json:"message"`
	Author  string    `json:"author"`
	Time    time.Time `json:"time"`
}

// HostToken is a host's token as it may be shown.
type HostToken struct {
	Host  string `json:"host"`
	User  string `json:"user"`
	Token string `json:"token" doc:"Masked"`
}
