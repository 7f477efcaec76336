package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"joey/internal/access"
	"joey/internal/app"
	"joey/internal/fault"
	"joey/internal/server"
	"joey/internal/store"
)

func tokenCommand(g *globals) *cobra.Command {
	request := server.TokenRequest{Scope: access.Owner}
	var metrics bool
	command := &cobra.Command{
		Use:   "token",
		Short: "Print a new token for the HTTP API",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if metrics {
				request.Scope = access.Metrics
			}
			daemon, err := connect(g)
			if err != nil {
				return err
			}
			var issued access.Issued
			if err = daemon.call(command.Context(), "POST /api/devices", request, &issued); fault.Is(err, "not_running") {
				aside("Joey is not running on %s, so the token works once it does. For mock mode, add --mock.", daemon.home)
				issued, err = mintOffline(command.Context(), daemon.home, request)
			}
			if err == nil {
				fmt.Println(issued.Token)
			}
			return err
		},
	}
	command.Flags().BoolVar(&request.Reset, "reset", false, "revoke every other token, and sign every page out")
	command.Flags().BoolVar(&metrics, "metrics", false, "make a token that opens only /api/metrics")
	command.Flags().StringVar(&request.Name, "name", "Command line", "its name in Settings > Devices")
	return command
}

func mintOffline(ctx context.Context, home app.Home, request server.TokenRequest) (access.Issued, error) {
	database, err := store.Open(ctx, string(home))
	if err != nil {
		return access.Issued{}, err
	}
	issued, err := access.NewTokens(database).Mint(ctx, request.Name, request.Scope, request.Reset)
	return issued, errors.Join(err, database.Close())
}
