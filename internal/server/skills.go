package server

import "joey/internal/skill"

// SkillOptions are what these routes need.
type SkillOptions struct {
	Skills *skill.Library
}

func (s *Server) skillRoutes() {}
