package config

// Knowledge is where a search of the knowledge base also looks.
type Knowledge struct{}
