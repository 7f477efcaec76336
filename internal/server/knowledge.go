package server

// KnowledgeOptions are what these routes need.
type KnowledgeOptions struct{}

func (s *Server) knowledgeRoutes() {}
