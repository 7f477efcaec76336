package export_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// exported has each table that an export carries. A column after the bar is left out, for the reason in the comment.
var exported = map[string]string{
	"sessions":       "id title outside offered created_at updated_at pinned",
	"session_states": "session_id state",
	"messages":       "session_id turn_id created_at body | id", // A row's number is only its order.
	"calls":          "id session_id source tool risk summary decision status created_at fingerprint input result | position",
	"memories":       "id note text at day stored_at source session_id outside waiting corrects superseded | position",
	"memory_images":  "media_type data | position",
	"daily_log":      "id day at tool text times matters source session_id outside waiting | position",
	"documents":      "id title source format hash size outside added_at | position",
	"passages":       "place text | id document",
	// Today's uses start again, and every allow arrives off.
	"grants":        "id tool session_id subject code_hash effect expires_at daily_limit created_at pattern | used_day used switched_off",
	"projects":      "id name folder run health | port", // The port was one that was free on that phone.
	"spending":      "day session_id job model input_tokens cached_tokens output_tokens nano_usd priced_calls unpriced_calls",
	"counters":      "day name label value",
	"disclosures":   "session_id kind provider first_at last_at turns",
	"inbox":         "id kind title text details created_at",
	"held_settings": "key value",
}

const (
	derived = "made again from the rows that it indexes"
	history = "the undo history describes one phone's files, and stays with them"
)

// leftOut says why each other table is in no export. SQLite's own tables behind a virtual one go with it.
var leftOut = map[string]string{
	"secrets":          "only in a backup under a passphrase, through the vault",
	"tokens":           "a device is paired with one daemon",
	"marked_files":     "in the backup's ZIP, with the files that it marks",
	"command_spans":    "tells which of this phone's files a command may have written",
	"open_turns":       "written as turns that have ended, so that nothing runs",
	"message_keys":     "only keeps a sender's retry from starting a second turn",
	"taps":             "belongs to notifications on this phone",
	"milestones":       "belongs to this data folder",
	"goose_db_version": "belongs to this data folder",
	"objects":          history,
	"last_scan":        history,
	"snapshots":        history,
	"undo_records":     history,
	"message_index":    derived,
	"memory_index":     derived,
	"passage_index":    derived,
	"index_state":      derived,
	"index_missing":    derived,
	"index_stale":      derived,
	"vector_spaces":    derived,
	"vectors":          derived,
	"vector_sketches":  derived,
	"vector_queue":     derived,
}

func TestEveryTableAndColumnIsExportedOrLeftOutOnPurpose(t *testing.T) {
	t.Parallel()
	first, second := newHome(t), newHome(t)
	first.take(sample(t))
	second.take(first.export())
	tables := first.rows("SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT LIKE 'sqlite_%' ORDER BY name")
	if diff := cmp.Diff(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(exported)), maps.Keys(leftOut)))), tables); diff != "" {
		t.Errorf("give each new table a part, or a reason in leftOut:\n%s", diff)
	}
	for table, columns := range exported {
		known := strings.Fields(strings.Replace(columns, "|", "", 1))
		slices.Sort(known)
		if diff := cmp.Diff(known, first.rows("SELECT name FROM pragma_table_info('"+table+"') ORDER BY name")); diff != "" {
			t.Errorf("give each new column of %s a field in its item, or list it as left out:\n%s", table, diff)
		}
		// The list is true only if a value in each column makes the journey.
		carried, _, _ := strings.Cut(columns, "|")
		for column := range strings.FieldsSeq(carried) {
			query := "SELECT " + column + " FROM " + table + " WHERE " + column + " NOT IN ('', 0) ORDER BY 1"
			if values := first.rows(query); len(values) == 0 || !slices.Equal(values, second.rows(query)) {
				t.Errorf("%s.%s has %q, and then %q", table, column, values, second.rows(query))
			}
		}
	}
}

// A conversation's state is one column, whose fields only its source lists.
func TestEveryFieldOfAConversationsStateIsExportedOrLeftOutOnPurpose(t *testing.T) {
	t.Parallel()
	file, err := parser.ParseFile(token.NewFileSet(), "../session/state.go", nil, parser.SkipObjectResolution)
	ok(t, err)
	var fields []string
	for node := range ast.Preorder(file) {
		if spec, isType := node.(*ast.TypeSpec); isType && (spec.Name.Name == "state" || spec.Name.Name == "Choices") {
			for _, field := range spec.Type.(*ast.StructType).Fields.List {
				name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
				fields = append(fields, name)
			}
		}
	}
	h := newHome(t)
	ok(t, h.appliers().Settings(t.Context(), []byte(`{"llm":{"base_url":"http://127.0.0.1:9/v1"}}`)))
	h.take(sample(t))
	carried := h.rows("SELECT key FROM session_states, json_tree(state) WHERE path IN ('$', '$.settings') AND key NOT NULL")
	// A plan is left out, so that nothing runs. A held model travels as the model.
	same(t, slices.Sorted(slices.Values(fields)), slices.Sorted(slices.Values(append(carried, "plan", "held_model"))))
}
