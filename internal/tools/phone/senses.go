package phone

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"joey/internal/termux"
	"joey/internal/tool"
)

func (k kit) senses() []*tool.Tool {
	return []*tool.Tool{
		k.locate(),
		k.photograph(),
		listing(tool.Info{
			Name: "camera_list", Family: "camera", Title: "List the cameras", Risk: tool.Safe, Missing: k.needs(termux.CameraInfo),
			Doc: "The phone's cameras and their megapixels.",
		}, k.Phone.Cameras),
		k.record(),
		k.stopRecording(),
		listing(tool.Info{
			Name: "sensor_list", Family: "sensor", Title: "List the sensors", Risk: tool.Safe, Missing: k.needs(termux.Sensor),
			Doc: "The names of the phone's sensors.",
		}, k.Phone.Sensors),
		k.readSensors(),
	}
}

type locateInput struct {
	Precise bool `json:"precise,omitempty" jsonschema:"by satellite: slow, and needs open sky"`
}

func (k kit) locate() *tool.Tool {
	return tool.New(tool.Spec[locateInput, *termux.Place]{
		Info: tool.Info{
			Name: "location_get", Family: "location", Title: "Find where the phone is", Risk: tool.Write, Missing: k.needs(termux.Location),
			ReadOnly: true, Private: "location",
			Doc: "The phone's latitude and longitude.",
		},
		Run: func(ctx context.Context, _ tool.Caller, in locateInput) (*termux.Place, error) {
			return k.Phone.Locate(ctx, in.Precise)
		},
	})
}

// captured is a photo or a recording in the workspace. The model gets its path, and not what is in it.
type captured struct {
	Path    string `json:"path,omitempty"`
	Size    int64  `json:"size,omitempty"`
	Outcome string `json:"outcome,omitempty"`
}

func (k kit) dated(extension string) string {
	return k.Now().Format("2006-01-02_15-04-05") + extension
}

type photoInput struct {
	Camera string `json:"camera,omitempty" default:"back" enum:"back,front"`
}

func (k kit) photograph() *tool.Tool {
	return tool.New(tool.Spec[photoInput, *captured]{
		Info: tool.Info{
			Name: "camera_take_photo", Family: "camera", Title: "Take a photo", Risk: tool.Write, Sends: true, Missing: k.needs(termux.CameraPhoto),
			Doc: "Take a photo at once, into the workspace. The owner sees it; you get its path.",
		},
		Prepare: func(in *photoInput) (tool.Action, error) { return says("Take a photo with the %s camera", in.Camera) },
		Run: func(ctx context.Context, _ tool.Caller, in photoInput) (*captured, error) {
			photo := &captured{}
			if err := k.Phone.Photograph(ctx, in.Camera, func(jpeg io.Reader, size int64) (err error) {
				photo.Size = size
				photo.Path, err = k.Workspace.Add(ctx, "photos", k.dated(".jpg"), jpeg, "")
				return err
			}); err != nil {
				return nil, err
			}
			return photo, nil
		},
	})
}

type recordInput struct {
	Seconds int `json:"seconds" range:"1,14400"`
}

func (k kit) record() *tool.Tool {
	const awaited = 60
	return tool.New(tool.Spec[recordInput, *captured]{
		Info: tool.Info{
			Name: "microphone_record", Family: "microphone", Title: "Record the microphone", Risk: tool.Write, Sends: true, Missing: k.needs(termux.MicrophoneRecord),
			Doc: "Record audio into the workspace. Over 60 seconds, it returns while the recording goes on.",
		},
		Prepare: func(in *recordInput) (tool.Action, error) {
			return says("Record the microphone for %v", seconds(in.Seconds))
		},
		Run: func(ctx context.Context, _ tool.Caller, in recordInput) (*captured, error) {
			path, err := k.Workspace.Unused("recordings/" + k.dated(".m4a"))
			recording, file := &captured{Path: path}, filepath.Join(k.Workspace.Dir, path)
			if err == nil && in.Seconds > awaited {
				recording.Outcome, err = "still recording", k.Phone.StartRecording(ctx, file, seconds(in.Seconds))
			} else if err == nil {
				recording.Size, err = k.Phone.Record(ctx, file, seconds(in.Seconds))
			}
			if err != nil {
				return nil, err
			}
			return recording, nil
		},
	})
}

func (k kit) stopRecording() *tool.Tool {
	return tool.New(tool.Spec[struct{}, *captured]{
		Info: tool.Info{
			Name: "microphone_stop", Family: "microphone", Title: "Stop recording", Risk: tool.Safe, Missing: k.needs(termux.MicrophoneRecord),
			Doc: "End a recording early.",
		},
		Run: func(ctx context.Context, _ tool.Caller, _ struct{}) (*captured, error) {
			file, err := k.Phone.StopRecording(ctx)
			if err != nil {
				return nil, err
			} else if file == "" {
				return &captured{Outcome: "nothing was being recorded"}, nil
			}
			path, _ := k.Workspace.Clean(file) // The owner may have started it, somewhere else.
			return &captured{Path: path, Outcome: "stopped"}, nil
		},
	})
}

type sensorsInput struct {
	Sensors []string `json:"sensors" longest:"100" jsonschema:"parts of names, such as light, step, pressure, accel, magnet, proximity"`
}

func (k kit) readSensors() *tool.Tool {
	const most = 20
	return tool.New(tool.Spec[sensorsInput, *list[termux.Reading]]{
		Info: tool.Info{
			Name: "sensor_read", Family: "sensor", Title: "Read sensors", Risk: tool.Write, Missing: k.needs(termux.Sensor),
			ReadOnly: true, Private: "sensor readings",
			Doc: "Read sensors once.",
		},
		Prepare: func(in *sensorsInput) (tool.Action, error) {
			if len(in.Sensors) == 0 || len(in.Sensors) > most || slices.ContainsFunc(in.Sensors, func(name string) bool { return strings.Contains(name, ",") }) {
				return tool.Action{}, tool.BadArgument("sensors", "must have from 1 to 20 names, none with a comma")
			}
			for i, name := range in.Sensors {
				in.Sensors[i] = strings.TrimSpace(name)
			}
			return says("Read the sensors: %s", short(strings.Join(in.Sensors, ", ")))
		},
		Run: func(ctx context.Context, _ tool.Caller, in sensorsInput) (*list[termux.Reading], error) {
			return listed(k.Phone.ReadSensors(ctx, in.Sensors))
		},
	})
}
