package server

// SnapshotsOptions are for the routes below.
type SnapshotsOptions struct{}

func (s *Server) snapshotsRoutes() {}
