package session

import (
	"fmt"
	"io"
	"slices"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/picture"
	"joey/internal/workspace"
)

const (
	mostAttachments = 10
	privatePhotos   = "photos"
	// Attached is the mark of a file that the owner attached, which others may have written.
	Attached = "attached files"
)

// attach checks a message's files, and takes in its pictures. The history keeps its own copy of those, since it must never change.
func (s *Service) attach(prompt *Prompt, more *extras) error {
	if len(prompt.Attachments) > mostAttachments {
		return &fault.Error{Kind: fault.TooLarge, Code: "too_many_attachments", Message: "A message can have at most 10 attachments.", Fix: "Send the rest in another."}
	}
	more.Attached = slices.Clone(prompt.Attachments) // An empty list, unlike none, takes the files off a message that is sent again.
	for i, typed := range prompt.Attachments {
		path, err := s.options.Workspace.Clean(typed)
		if err == nil {
			err = s.options.Workspace.Exists(path)
		}
		if err != nil {
			return err
		}
		if more.Attached[i], prompt.Outside = path, Attached; picture.Is(path) {
			image, err := Picture(s.options.Workspace, path)
			if err != nil {
				return err
			}
			more.Images = append(more.Images, image)
		}
	}
	return nil
}

// largestPicture bounds what is read into memory, whatever the workspace's quota is.
const largestPicture = 100 * workspace.MB

// Picture reads a workspace file as a model takes it. The path must be clean.
func Picture(space *workspace.Workspace, path string) (llm.Image, error) {
	file, _, err := space.Open(path)
	if err != nil {
		return llm.Image{}, err
	}
	defer func() { _ = file.Close() }()
	image := llm.Image{Path: path}
	whole, err := io.ReadAll(io.LimitReader(file, largestPicture))
	if err == nil {
		image.Data, image.MediaType, err = picture.Fit(whole)
	}
	return image, err
}

func attachmentNotes(more extras) []string {
	if len(more.Attached) == 0 {
		return nil
	}
	note := fmt.Sprintf("Attached, in the workspace: %q", more.Attached)
	if slices.ContainsFunc(more.Attached, picture.Is) {
		note += ". If you cannot see a picture, use image_analyze"
	}
	return []string{note}
}
