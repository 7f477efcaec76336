package server

import (
	"cmp"
	"context"
	"strings"

	"joey/internal/access"
)

// PairRequest trades a link's secret, or a short code, for a token.
type PairRequest struct {
	Code string `json:"code" maxLength:"100"`
	Name string `json:"name,omitempty" maxLength:"100"`
}

// Invitation lets one page pair.
type Invitation struct {
	access.Offer
	Links []string `json:"links" doc:"One for each address of the page, the local one first"`
}

// TokenRequest asks for a token for a script.
type TokenRequest struct {
	Name  string       `json:"name" minLength:"1" maxLength:"100"`
	Scope access.Scope `json:"scope" enum:"owner,metrics"`
	Reset bool         `json:"reset,omitempty" doc:"Revoke every other token"`
}

// Devices are the holders of tokens.
type Devices struct {
	Items   []access.Device `json:"items"`
	Current string          `json:"current,omitempty" doc:"The ID of the device that asks"`
}

func (s *Server) deviceRoutes() {
	route(s, "POST /api/pair", "Trade a pairing link's secret, or its code, for a token",
		func(ctx context.Context, in *withBody[PairRequest]) (access.Issued, error) {
			return s.Pairing.Redeem(ctx, in.Body.Code, cmp.Or(strings.TrimSpace(in.Body.Name), "Browser"))
		})
	route(s, "POST /api/invitations", "Make a one-time pairing link and code", func(context.Context, *nothing) (Invitation, error) {
		return s.Invite(), nil
	})
	route(s, "GET /api/devices", "List the holders of tokens", func(ctx context.Context, _ *nothing) (Devices, error) {
		items, err := s.Tokens.Devices(ctx)
		return Devices{Items: items, Current: deviceOf(ctx).ID}, err
	})
	route(s, "POST /api/devices", "Make a token, which is shown this once", func(ctx context.Context, in *withBody[TokenRequest]) (access.Issued, error) {
		if in.Body.Reset {
			s.Pairing.Withdraw()
		}
		return s.Tokens.Mint(ctx, in.Body.Name, in.Body.Scope, in.Body.Reset)
	})
	command(s, "DELETE /api/devices/{id}", "Revoke a token and end its open requests", func(ctx context.Context, in *ByID) error {
		return s.Tokens.Revoke(ctx, in.ID)
	})
}

// Invite makes a pairing offer. Its secret is in the fragment, which browsers send to nobody.
func (s *Server) Invite() Invitation {
	invitation := Invitation{Offer: s.Pairing.Offer()}
	for _, address := range s.Addresses() {
		invitation.Links = append(invitation.Links, address+"/#pair="+invitation.Secret)
	}
	return invitation
}
