package server

// GitOptions are for the routes below.
type GitOptions struct{}

func (s *Server) gitRoutes() {}
