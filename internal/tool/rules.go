package tool

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

// rule is what an input's field says about its value, in these tags:
//
//	enum:"on,off"    one of these words, which the schema lists
//	default:"10"     the value of a field that is left out
//	range:"1,200"    the least and the greatest number
//	longest:"5000"   text of at most so many characters, without NUL, and not blank unless optional
//
// Only enum goes into the schema. The rest would cost tokens in every request and give poorer messages.
type rule struct {
	field       []int
	name        string
	optional    bool
	choices     []string
	fallback    string
	least, most float64
	longest     int
}

func rulesOf(input reflect.Type) []rule {
	var rules []rule
	for _, field := range reflect.VisibleFields(input) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		r := rule{field: field.Index, name: name, optional: options != "", fallback: field.Tag.Get("default")}
		if choices := field.Tag.Get("enum"); choices != "" {
			r.choices = strings.Split(choices, ",")
		}
		if least, most, ok := strings.Cut(field.Tag.Get("range"), ","); ok {
			r.least, r.most = must(strconv.ParseFloat(least, 64)), must(strconv.ParseFloat(most, 64))
		}
		if longest := field.Tag.Get("longest"); longest != "" {
			r.longest = must(strconv.Atoi(longest))
		}
		if r.choices != nil || r.fallback != "" || r.least != r.most || r.longest > 0 {
			rules = append(rules, r)
		}
	}
	return rules
}

func (r rule) apply(value reflect.Value) error {
	switch {
	case !value.IsZero() || !r.optional:
		return r.check(reflect.Indirect(value))
	case r.fallback == "":
	case value.CanInt():
		value.SetInt(must(strconv.ParseInt(r.fallback, 10, 64)))
	default:
		value.SetString(r.fallback)
	}
	return nil
}

func (r rule) check(value reflect.Value) error {
	switch value.Kind() {
	case reflect.Slice:
		for _, element := range value.Seq2() {
			if err := r.check(element); err != nil {
				return err
			}
		}
	case reflect.String:
		return r.checkText(value.String())
	default:
		if number := value.Convert(reflect.TypeFor[float64]()).Float(); r.least != r.most && (number < r.least || number > r.most) {
			return BadArgument(r.name, fmt.Sprintf("must be from %.10g to %.10g", r.least, r.most))
		}
	}
	return nil
}

func (r rule) checkText(text string) error {
	switch {
	case r.longest == 0:
	case utf8.RuneCountInString(text) > r.longest:
		return BadArgument(r.name, fmt.Sprintf("must have at most %d characters", r.longest))
	case strings.ContainsRune(text, 0):
		return BadArgument(r.name, "must not hold a NUL character")
	case !r.optional && strings.TrimSpace(text) == "":
		return BadArgument(r.name, "must not be empty")
	}
	return nil
}
