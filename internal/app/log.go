package app

import (
	"io"
	"log/slog"

	"gopkg.in/natefinch/lumberjack.v2"

	"joey/internal/secret"
)

// Logger writes everything to joey.log, which is kept to two files of 2 MB, and warnings to console too.
// Both sinks redact, so no caller has to remember to.
func (h Home) Logger(console io.Writer, redactor *secret.Redactor) *slog.Logger {
	file := &lumberjack.Logger{Filename: h.path("joey.log"), MaxSize: 2, MaxBackups: 1}
	return slog.New(slog.NewMultiHandler(
		slog.NewTextHandler(redactor.Writer(console), &slog.HandlerOptions{Level: slog.LevelWarn}),
		slog.NewTextHandler(redactor.Writer(file), nil),
	))
}
