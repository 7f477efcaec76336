package workspace

import "testing"

// OpenSystemFolders lets a test use /dev/shm, the one other file system that every Linux has.
func OpenSystemFolders(t *testing.T) {
	closed := systemFolders
	systemFolders = nil
	t.Cleanup(func() { systemFolders = closed })
}
