package server

// SkillOptions are what these routes need.
type SkillOptions struct{}

func (s *Server) skillRoutes() {}
