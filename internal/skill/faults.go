package skill

import (
	"errors"
	"fmt"
	"io/fs"

	"joey/internal/fault"
	"joey/internal/tool"
)

var (
	errNoFolder = &fault.Error{
		Kind:    fault.Invalid,
		Code:    "skill_not_folder",
		Message: "This is a file or a link, and a skill is a folder.",
		Fix:     "Copy the skill's folder itself there, or install the file in Hub > Skills.",
	}
	errNoMain = &fault.Error{
		Kind:    fault.Invalid,
		Code:    "skill_no_instructions",
		Message: "No SKILL.md was found.",
		Fix:     "A skill is a folder with a SKILL.md directly in it, which is a file and not a link.",
	}
	errPackedAgain = &fault.Error{
		Kind:    fault.Invalid,
		Code:    "skill_packed_again",
		Message: "No SKILL.md was found, only another ZIP or .skill file.",
		Fix:     "Take that file out, and install it.",
	}
	errLongMain = tooLarge("SKILL.md is over 1 MB")
	errChanged  = &fault.Error{
		Kind:    fault.Conflict,
		Code:    "skill_changed",
		Message: "The skill has changed since it was shown, so nothing was done.",
		Fix:     "Look at it again, and then repeat this.",
	}
)

func missing(name string) error {
	return &fault.Error{
		Kind:    fault.NotFound,
		Code:    "skill_missing",
		Message: fmt.Sprintf("There is no skill %q.", tool.Clip(name, 100)),
		Fix:     "Use a name from skill_list, or from Hub > Skills.",
	}
}

func nameTaken(name string) error {
	return &fault.Error{
		Kind:    fault.Conflict,
		Code:    "skill_name_taken",
		Message: fmt.Sprintf("Another skill has the name %q.", name),
		Fix:     "Give this one another name. That one can be edited or deleted in Hub > Skills.",
	}
}

func badName(name string) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "skill_bad_name",
		Message: fmt.Sprintf("%q cannot be the name of a skill, or of a file in one.", tool.Clip(name, 100)),
		Fix:     "Name a skill with up to 64 letters, digits and hyphens, and each file once, by a path inside its folder.",
	}
}

func badFront(why string) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "skill_front_matter",
		Message: fmt.Sprintf("SKILL.md %s.", why),
		Fix:     "Start it with four lines: ---, then name: and a name, then description: and when to use it, then --- again.",
	}
}

func tooLarge(why string) error {
	return &fault.Error{
		Kind:    fault.TooLarge,
		Code:    "skill_too_large",
		Message: fmt.Sprintf("That is too much for a skill: %s.", why),
		Fix:     "Leave out what it does not need, or give the ZIP or the address of one skill's folder alone.",
	}
}

// unreadable words a failure of the file system. Any other error stays as it is.
func unreadable(err error) error {
	failure, ofFile := errors.AsType[*fs.PathError](err)
	if !ofFile || fault.From(err).Code != "internal" {
		return err
	}
	return &fault.Error{
		Code:    "skill_unreadable",
		Message: fmt.Sprintf("A skill's files cannot be read (%v).", failure),
		Fix:     "Make them readable, as with chmod -R u+rwX, or delete the skill.",
	}
}
