package server

// BackupOptions are what these routes need.
type BackupOptions struct{}

func (s *Server) backupRoutes() {}
