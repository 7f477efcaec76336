package server

// ProjectsOptions are for the routes below.
type ProjectsOptions struct{}

func (s *Server) projectsRoutes() {}
