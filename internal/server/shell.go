package server

// ShellOptions are for the routes below.
type ShellOptions struct{}

func (s *Server) shellRoutes() {}
