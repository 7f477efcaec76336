package config

// Memory bounds what Joey remembers.
type Memory struct {
	RetentionDays int `json:"retention_days,omitempty" minimum:"0" maximum:"36500" doc:"Days after which a stored memory is deleted. Unset, none is. The profile stays."`
}
