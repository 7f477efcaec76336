package store

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// irregularForms has each word before those of its forms that no rule leads back to it.
// A form that is as often another word, such as "rose" or "ground", is left out.
const irregularForms = `arise arose arisen,awake awoke awoken,beat beaten,become became,begin began begun,bend bent,
bite bitten,bleed bled,blow blew blown,break broke broken,breed bred,bring brought,build built,burn burnt,buy bought,
catch caught,choose chose chosen,come came,creep crept,deal dealt,dig dug,draw drew drawn,dream dreamt,drink drank drunk,
drive drove driven,eat ate eaten,fall fell fallen,feed fed,feel felt,fight fought,find found,flee fled,fly flew flown,
forbid forbade forbidden,forget forgot forgotten,forgive forgave forgiven,freeze froze frozen,get got gotten,
give gave given,go goes went gone,grow grew grown,hang hung,hear heard,hide hid hidden,hold held,keep kept,kneel knelt,
know knew known,lay laid,lead led,leap leapt,learn learnt,leave left,lend lent,light lit,lose lost,make made,mean meant,
meet met,mistake mistook mistaken,overcome overcame,pay paid,rebuild rebuilt,ride rode ridden,ring rang rung,rise risen,
run ran,say said,see saw seen,seek sought,sell sold,send sent,sew sewn,shake shook shaken,shine shone,shoot shot,
show shown,shrink shrank shrunk,sing sang sung,sink sank sunk,sit sat,sleep slept,slide slid,smell smelt,
speak spoke spoken,speed sped,spell spelt,spend spent,spill spilt,spin spun,stand stood,steal stole stolen,stick stuck,
sting stung,strike struck,swear swore sworn,sweep swept,swim swam swum,swing swung,take took taken,teach taught,
tear tore torn,tell told,think thought,throw threw thrown,undergo underwent undergone,understand understood,
wake woke woken,wear wore worn,weep wept,win won,withdraw withdrew withdrawn,write wrote written,
bus buses,calf calves,child children,foot feet,goose geese,grandchild grandchildren,half halves,knife knives,loaf loaves,
man men,mouse mice,person people,scarf scarves,shelf shelves,thief thieves,tooth teeth,wife wives,wolf wolves,woman women`

// irregulars gives the stem of each irregular form, and the irregular forms of each stem.
var irregulars = sync.OnceValues(func() (stems map[string]string, forms map[string][]string) {
	stems, forms = map[string]string{}, map[string][]string{}
	for line := range strings.SplitSeq(irregularForms, ",") {
		words := strings.Fields(line)
		base := english.Stem(words[0], true)
		forms[base] = words[1:]
		for _, form := range words[1:] {
			stems[form] = base
		}
	}
	return stems, forms
})

// stem is what the English forms of a word have in common.
func stem(folded string) string {
	if last := folded[len(folded)-1]; last < 'a' || last >= utf8.RuneSelf {
		return folded
	}
	stems, _ := irregulars()
	if base, ok := stems[folded]; ok {
		return base
	}
	return english.Stem(folded, false)
}

// hasStem is stem(folded) == wanted. Stemming is slow, and it changes no more than the end of a regular word.
func hasStem(folded, wanted string, irregular []string) bool {
	return slices.Contains(irregular, folded) || strings.HasPrefix(folded, wanted[:max(len(wanted)-2, 1)]) && stem(folded) == wanted
}

// isStopWord reports whether a word is grammar, which says nothing of what a text is about.
func isStopWord(w word) bool {
	const chinese, japanese = "的了吗呢吧啊是在有和我你您他她它们这那哪什么怎谁个请把被就都也还", "のはがをにでともへか"
	if w.single {
		return strings.ContainsAny(w.folded, chinese+japanese) && utf8.RuneCountInString(w.folded) == 1
	}
	switch w.folded {
	case "would", "could", "might", "must", "shall", "whose", "also", "ever", "many", "much", "please":
		return true
	}
	return english.IsStopWord(w.folded)
}

// tellsTime reports whether a word places something in time.
func tellsTime(w word) bool {
	switch strings.TrimSuffix(w.folded, "s") {
	case "yesterday", "today", "tonight", "tomorrow", "ago", "last", "next", "recently", "since",
		"morning", "evening", "night", "day", "week", "weekend", "month", "year",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday":
		return true
	}
	return monthOf(w.folded) != 0 || isYear(w.folded)
}
