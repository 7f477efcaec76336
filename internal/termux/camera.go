package termux

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"joey/internal/fault"
)

// Camera is one of the phone's cameras.
type Camera struct {
	ID string `json:"id"`
	// Facing is front, back or other.
	Facing     string  `json:"facing"`
	Megapixels float64 `json:"megapixels"`
}

// Cameras lists the cameras.
func (p *Phone) Cameras(ctx context.Context) ([]Camera, error) {
	rows, err := readList[struct {
		ID, Facing string
		Sizes      []struct{ Width, Height float64 } `json:"jpeg_output_sizes"`
	}](ctx, p, CameraInfo)
	cameras := make([]Camera, len(rows))
	for i, row := range rows {
		cameras[i] = Camera{ID: row.ID, Facing: "other"}
		if row.Facing != "" {
			cameras[i].Facing = row.Facing
		}
		for _, size := range row.Sizes {
			cameras[i].Megapixels = max(cameras[i].Megapixels, round(size.Width*size.Height/1e6, 1))
		}
	}
	return cameras, err
}

// Photograph takes a picture with the first camera that faces that way, and hands the JPEG to keep.
func (p *Phone) Photograph(ctx context.Context, facing string, keep func(jpeg io.Reader, size int64) error) error {
	cameras, err := p.Cameras(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(cameras, func(c Camera) bool { return c.Facing == facing })
	if i < 0 {
		return NoHardware(facing + " camera")
	}
	// The script splits its path at spaces, which the workspace's may have.
	staged, err := os.CreateTemp("", "joey-*.jpg")
	if err != nil {
		return err
	}
	defer func() { _ = errors.Join(staged.Close(), os.Remove(staged.Name())) }()
	if strings.ContainsAny(staged.Name(), " \t\n*?[") {
		return refusal(string(CameraPhoto), "it cannot write under a TMPDIR with a space or a wildcard in its name")
	}
	if _, err := p.ask(ctx, call{command: CameraPhoto, args: []string{"-c", cameras[i].ID, staged.Name()}}); err != nil {
		return err
	}
	photo, err := os.Open(staged.Name())
	if err != nil {
		return err
	}
	defer func() { _ = photo.Close() }()
	info, err := photo.Stat()
	if err != nil || info.Size() == 0 {
		return inBackground("camera")
	}
	return keep(photo, info.Size())
}

// NoHardware is the fault for a part that this phone lacks.
func NoHardware(part string) error {
	return &fault.Error{
		Kind:    fault.Unsupported,
		Code:    "no_hardware",
		Message: fmt.Sprintf("This phone has no %s.", part),
		Fix:     "Nothing can enable it.",
	}
}

func inBackground(part string) error {
	return &fault.Error{
		Code:    "capture_empty",
		Message: fmt.Sprintf("The %s gave nothing. Android may withhold it from an app that is not on screen, or another app is using it.", part),
		Fix:     "Close any app that uses it, bring Termux to the front, and try again.",
	}
}
