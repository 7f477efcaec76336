package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"joey/internal/backup"
	"joey/internal/tool"
)

func printSaved(path string, summary *backup.BackupSummary) {
	size := fmt.Sprintf("%.1f MB", float64(summary.Size)/1e6)
	if summary.Size < 1e6 {
		size = fmt.Sprintf("%.1f kB", float64(summary.Size)/1e3)
	}
	fmt.Printf("Saved %s (%s). Files from the workspace: %d.\n", plain(path), size, summary.Files)
	if summary.Encrypted {
		fmt.Println("It is encrypted, and holds your API keys and tokens.")
	} else {
		fmt.Println("It is not encrypted, and holds no API keys or tokens. --encrypt changes both.")
	}
	printClosed(summary.Closed)
	printPaths("Left out", summary.LeftOut)
}

func printRestored(report *backup.RestoreReport) {
	if report.CreatedAt.IsZero() {
		fmt.Println("Imported the export.")
	} else {
		fmt.Printf("Restored the backup of %s.\n", report.CreatedAt.Format(time.DateTime))
	}
	added, skipped := report.Counts()
	if len(added) == 0 {
		fmt.Println("Nothing was new.")
	}
	printCounts("Added", added)
	printCounts("Already here", skipped)
	printCounts("Switched off, until you switch them on in the page", report.Data.SwitchedOff)
	if len(report.Data.Held) > 0 {
		fmt.Printf("Settings held, until you apply them in Hub > Backup: %s.\n", tool.Visible(strings.Join(report.Data.Held, ", ")))
	}
	printPaths("Different here, so yours stay and the backup's are copies", report.Files.Aside)
	printPaths("Could run by themselves, so switched off until you rename them", report.Files.SwitchedOff)
	if report.UnreadSecrets > 0 {
		fmt.Println("Its API keys and tokens were left out. They are restored only from the encrypted file.")
	}
	if report.NeedsKeys {
		fmt.Println("No API key came with its model. If that needs one, paste it in Settings > Model.")
	}
	printClosed(report.Files.Closed)
	printPaths("Left out", report.Files.LeftOut)
}

func printCounts(title string, counts map[string]int64) {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s %d", strings.ReplaceAll(kind, "_", " "), counts[kind]))
	}
	if parts != nil {
		fmt.Printf("%s: %s.\n", title, strings.Join(parts, ", "))
	}
}

func printClosed(count int) {
	if count > 0 {
		fmt.Printf("Left out, as closed to Joey (.ssh, .gnupg and what you have blocked): %d.\n", count)
	}
}

func printPaths(title string, paths backup.NotedPaths) {
	if paths.Count > 0 {
		fmt.Printf("%s:\n", title)
	}
	for _, noted := range paths.Items {
		if noted.To != "" {
			fmt.Printf("  %q is at %q\n", noted.Path, noted.To)
		} else {
			fmt.Printf("  %q %s\n", noted.Path, reasonWords(noted.Why))
		}
	}
	if more := paths.Count - len(paths.Items); more > 0 {
		fmt.Printf("  and %d more\n", more)
	}
}

func reasonWords(why backup.Reason) string {
	return map[backup.Reason]string{
		backup.Unreadable: "could not be read for the backup",
		backup.IsBackup:   "is an earlier backup",
		backup.Missing:    "has been taken out of the ZIP",
		backup.Unlisted:   "was put into the ZIP later",
		backup.InTheWay:   "is different here, and so is the copy from an earlier restore",
		backup.Unwritable: "could not be written",
	}[why]
}
