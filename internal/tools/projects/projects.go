// Package projects declares the tools that keep and serve projects. No result of theirs holds a key.
package projects

import (
	"context"
	"strings"

	"joey/internal/project"
	"joey/internal/tool"
)

const family = "project"

type kit struct{ *project.Service }

// Tools returns the tools.
func Tools(service *project.Service) []*tool.Tool {
	k := kit{service}
	return []*tool.Tool{
		k.create(), k.list(), k.status(), k.serve(),
		k.change("Stop serving", service.Stop, tool.Info{
			Name: "project_unserve", Title: "Stop serving a project", Doc: "Stop serving a project, and end its run command.",
			Keywords: []string{"server_stop", "stop serving", "stop the server", "~offline", "~site", "~stop", "停止服务", "下线", "~项目", "~停止"},
		}),
		k.change("Rotate the key of", service.RotateKey, tool.Info{
			Name: "project_rotate_key", Title: "Rotate a project's key", Doc: "Give a project a new key. Its old links and open connections stop working.",
			Keywords: []string{"server_rotate_key", "~revoke", "~link", "~key", "~rotate", "更换密钥", "轮换", "~密钥", "~链接", "~项目"},
		}),
		k.change("Forget the project", service.Delete, tool.Info{
			Name: "project_delete", Title: "Forget a project", Doc: "Stop a project and forget it. Its files stay.",
			Keywords: []string{"~delete", "~remove", "~forget", "~删除", "~项目"},
		}),
	}
}

type named struct {
	Name string `json:"name" longest:"200"`
}

func subject(typed string) (string, error) { return project.CleanName(typed), nil }

type createInput struct {
	Name   string `json:"name" longest:"200"`
	Folder string `json:"folder,omitempty" longest:"4096" jsonschema:"in the workspace; default: the name"`
	Run    string `json:"run,omitempty" longest:"4096" jsonschema:"shell command that serves HTTP on $HOST:$PORT in the foreground; leave out for static files"`
	Health string `json:"health,omitempty" longest:"1000" jsonschema:"path to GET, such as /health"`
}

func (in createInput) setup() project.Setup {
	return project.Setup{Folder: in.Folder, Run: in.Run, Health: in.Health}
}

func (k kit) create() *tool.Tool {
	return tool.New(tool.Spec[createInput, *project.Project]{
		Info: tool.Info{
			Name: "project_create", Family: family, Title: "Save a project", Risk: tool.Write, Sends: true, Notable: true,
			Doc:      "Save a workspace folder as a named project that can be served, or replace all the settings of one. Runs nothing.",
			Keywords: []string{"project_update", "website", "web app", "~site", "~new", "~serve", "网站", "项目", "~新建", "~创建"},
		},
		Prepare: func(in *createInput) (tool.Action, error) {
			setup := in.setup()
			err := k.Normalise(&in.Name, &setup)
			in.Folder, in.Run, in.Health = setup.Folder, setup.Run, setup.Health
			return tool.Action{Summary: "Save the project " + in.Name}, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in createInput) (*project.Project, error) {
			saved, err := k.Save(ctx, in.Name, in.setup())
			if err != nil {
				return nil, err
			}
			return &saved, nil
		},
	})
}

type listing struct {
	Items []project.Project `json:"items"`
}

func (k kit) list() *tool.Tool {
	return tool.New(tool.Spec[struct{}, *listing]{
		Info: tool.Info{
			Name: "project_list", Family: family, Title: "List projects", Risk: tool.Safe, ReadOnly: true,
			Doc:      "List the projects, and where each is being served.",
			Keywords: []string{"project_serve_list", "serve list", "~served", "~sites", "~servers", "~running", "项目"},
		},
		Run: func(ctx context.Context, _ tool.Caller, _ struct{}) (*listing, error) {
			items, err := k.List(ctx)
			if err != nil {
				return nil, err
			}
			return &listing{items}, nil
		},
	})
}

func (k kit) status() *tool.Tool {
	return tool.New(tool.Spec[named, *project.Report]{
		Info: tool.Info{
			Name: "project_status", Family: family, Title: "Check a project", Risk: tool.Safe, ReadOnly: true,
			Doc:      "Check a project's health now, and read the end of its run command's output.",
			Keywords: []string{"server_status", "~status", "~server", "~healthy", "~site", "~running", "~项目", "~状态", "健康检查"},
		},
		Prepare: func(in *named) (tool.Action, error) { return tool.Action{Summary: "Check the project " + in.Name}, nil },
		Run: func(ctx context.Context, _ tool.Caller, in named) (*project.Report, error) {
			return k.Status(ctx, in.Name)
		},
	})
}

// serveInput holds the folder and the command, so that a card or a plan freezes them with the call.
type serveInput struct {
	Name   string `json:"name" longest:"200"`
	LAN    bool   `json:"lan,omitempty" jsonschema:"also reachable from other devices; only if the owner asks"`
	Folder string `json:"folder,omitempty" longest:"4096" jsonschema:"only in a plan that also saves the project: as given there"`
	Run    string `json:"run,omitempty" longest:"4096" jsonschema:"likewise"`
}

func (in serveInput) order() project.Order {
	return project.Order{Name: in.Name, Folder: in.Folder, Run: in.Run, LAN: in.LAN}
}

func (k kit) serve() *tool.Tool {
	describe := func(in *serveInput) (tool.Action, error) {
		order := in.order()
		action, err := k.Describe(&order)
		in.Name, in.Folder, in.Run = order.Name, order.Folder, order.Run
		return action, err
	}
	return tool.New(tool.Spec[serveInput, *project.Report]{
		Info: tool.Info{
			Name: "project_serve", Family: family, Title: "Serve a project", Risk: tool.Write, Sends: true,
			Doc: "Serve a saved project on its own port, or restart it. Its address needs a key that you never see: " +
				"tell the owner to open it from Workspace > Projects.",
			Keywords: []string{"server_start", "start the server", "website", "web server", "localhost", "~host", "~site", "~lan", "~preview", "网站", "局域网", "启动服务", "~项目", "~预览"},
			Subject:  func(typed string) (string, error) { return strings.TrimSpace(typed), nil },
			Within: func(subject, name string) bool {
				return strings.HasPrefix(strings.ToLower(subject), strings.ToLower(name)+" from ")
			},
		},
		// The registry looks at a frozen call's code again through Prepare alone.
		Prepare: func(in *serveInput) (tool.Action, error) { return describe(new(*in)) },
		Resolve: func(ctx context.Context, caller tool.Caller, in *serveInput) (tool.Action, error) {
			saved, err := k.Get(ctx, in.Name)
			switch {
			case caller.Early && (err != nil || in.Folder != "" || in.Run != ""):
				// An earlier call may save it as given. If it does not, this one is asked about again, or fails.
			case err != nil:
				return tool.Action{}, err
			case caller.Tapped && in.Folder != "":
				// The owner tapped on this folder and command, and no other may run in their place.
			default:
				in.Name, in.Folder, in.Run = saved.Name, saved.Folder, saved.Run
			}
			return describe(in)
		},
		Run: func(ctx context.Context, _ tool.Caller, in serveInput) (*project.Report, error) {
			return k.Serve(ctx, in.order())
		},
	})
}

// change declares a tool that does one thing to a named project.
func (k kit) change(verb string, do func(context.Context, string) error, info tool.Info) *tool.Tool {
	info.Family, info.Risk, info.Subject, info.Within = family, tool.Write, subject, strings.EqualFold
	return tool.New(tool.Spec[named, *named]{
		Info: info,
		Resolve: func(ctx context.Context, caller tool.Caller, in *named) (tool.Action, error) {
			if saved, err := k.Get(ctx, in.Name); err == nil {
				in.Name = saved.Name
			} else if !caller.Early {
				return tool.Action{}, err
			}
			return tool.Action{Summary: verb + " " + in.Name, Subject: in.Name}, nil
		},
		Run: func(ctx context.Context, _ tool.Caller, in named) (*named, error) {
			if err := do(ctx, in.Name); err != nil {
				return nil, err
			}
			return &in, nil
		},
	})
}
