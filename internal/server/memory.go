package server

// MemoryOptions are what these routes need.
type MemoryOptions struct{}

func (s *Server) memoryRoutes() {}
