package server

// ExportOptions are what these routes need.
type ExportOptions struct{}

func (s *Server) exportRoutes() {}
