package backup

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"joey/internal/archive"
	"joey/internal/fault"
)

// maxUnpacked only keeps sums from overflowing: the quota and the disk are what bound a restore.
const maxUnpacked = 1 << 40

// contents are a backup whose directory and listing have been checked. A plain export has only its document.
type contents struct {
	heading
	document     func() (io.ReadCloser, error)
	documentSize int64
	items        []item
	// files are the content of the items that have some, by path.
	files    map[rawText]archive.Entry
	unlisted []string
	// secrets is true of a file that was encrypted.
	secrets bool
}

func open(ctx context.Context, file *io.SectionReader, passphrase string) (_ *contents, err error) {
	c := &contents{secrets: IsEncrypted(file)}
	if c.secrets {
		if file, err = decrypt(file, passphrase); err != nil {
			return nil, err
		}
	}
	if !startsWith(file, "PK") {
		c.documentSize = file.Size()
		c.document = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(file, 0, file.Size())), nil }
		return c, nil
	}
	entries, err := archive.Read(ctx, file, file.Size(), archive.Limits{Files: 2 * maxEntries, Bytes: maxUnpacked}) // macOS adds one to each.
	if err != nil {
		return nil, err
	}
	return c, c.read(entries)
}

func (c *contents) read(entries []archive.Entry) error {
	byName := make(map[string]archive.Entry, len(entries))
	for _, entry := range entries {
		if entry.Mode.IsRegular() {
			byName[sameName(entry.Path)] = entry
		}
	}
	document, hasDocument := byName[exportName]
	listing, hasListing := byName[listingName]
	switch {
	case !hasListing:
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "not_a_backup",
			Message: "This ZIP is not one of Joey's backups: it has no joey-backup.jsonl at its top. Nothing was changed.",
			Fix:     "Choose a file that `joey backup` or Hub > Backup made, or an export as JSON. A skill's ZIP goes to Hub > Skills.",
		}
	case !hasDocument:
		return damaged("it has no " + exportName)
	case listing.Size > maxListingBytes:
		return damaged(listingName + " is too large")
	}
	c.document, c.documentSize = document.Open, document.Size
	if err := reading(listing.Open, func(lines io.Reader) (err error) {
		c.heading, c.items, err = readListing(lines)
		return err
	}); err != nil {
		return err
	}

	c.files = make(map[rawText]archive.Entry, len(c.items))
	for _, it := range c.items {
		name := sameName(filesFolder + "/" + cmp.Or(it.Stored, string(it.Path)))
		if entry, stored := byName[name]; stored && it.isFile() && it.LeftOut == "" {
			c.files[it.Path] = entry
		}
		delete(byName, name)
	}
	for _, entry := range byName {
		// An unzipped folder gathers these by being looked at.
		litter := slices.ContainsFunc([]string{"/.DS_Store", "/Thumbs.db", "/desktop.ini"}, func(name string) bool { return strings.HasSuffix(entry.Path, name) })
		if path, isFile := strings.CutPrefix(entry.Path, filesFolder+"/"); isFile && !litter {
			c.unlisted = append(c.unlisted, path)
		}
	}
	slices.Sort(c.unlisted)
	return nil
}

func reading(open func() (io.ReadCloser, error), read func(io.Reader) error) error {
	content, err := open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	return read(content)
}
