package config

// Python configures the Python tools.
type Python struct{}
