package files

import (
	"context"

	"joey/internal/tool"
	"joey/internal/workspace"
)

type noInput struct{}

func usage(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[noInput, *workspace.Occupancy]{
		Info: tool.Info{
			Name: "workspace_info", Family: "workspace", Title: "See how full the workspace is", Risk: tool.Safe, ReadOnly: true,
			Doc:      "Get the workspace's size and quotas in bytes, and the other folders that file tools may reach.",
			Keywords: []string{"quota", "workspace size", "工作区大小", "配额"},
		},
		Run: func(ctx context.Context, _ tool.Caller, _ noInput) (*workspace.Occupancy, error) {
			return space.Usage(ctx)
		},
	})
}

func describe(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[noInput, *workspace.Layout]{
		Info: tool.Info{
			Name: "workspace_describe", Family: "workspace", Title: "Describe the workspace", Risk: tool.Safe, ReadOnly: true,
			Doc:      "Get an overview of the workspace: each top folder's files, bytes and purpose.",
			Keywords: []string{"workspace layout", "workspace overview", "工作区结构", "工作区里有"},
		},
		Run: func(ctx context.Context, _ tool.Caller, _ noInput) (*workspace.Layout, error) {
			return space.Layout(ctx)
		},
	})
}

func listTemp(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[noInput, *workspace.Listing]{
		Info: tool.Info{
			Name: "temp_list", Family: "workspace", Title: "List scratch files", Risk: tool.Safe, ReadOnly: true,
			Doc: "List temp/, the folder for scratch files.", Keywords: []string{"temp files", "temporary files", "临时文件"},
		},
		Run: func(ctx context.Context, _ tool.Caller, _ noInput) (*workspace.Listing, error) {
			if !hasTemp(space) {
				return &workspace.Listing{Path: workspace.Temp, Items: []workspace.Entry{}}, nil
			}
			return space.List(ctx, workspace.Temp, 0)
		},
	})
}

// hasTemp is false of a file or a link by that name, which holds no scratch files.
func hasTemp(space *workspace.Workspace) bool {
	info, _ := space.Stat(workspace.Temp)
	return info.Mode.IsDir()
}

func clearTemp(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[noInput, *workspace.Extent]{
		Info: tool.Info{
			Name: "temp_clear", Family: "workspace", Title: "Clear scratch files", Risk: tool.Write,
			Within: overlap, Like: []string{"file_delete"},
			Doc: "Delete all that is in temp/.", Keywords: []string{"clear temp", "temp files", "temporary files", "临时文件"},
		},
		Resolve: func(ctx context.Context, caller tool.Caller, _ *noInput) (tool.Action, error) {
			action := change(space, "Delete all that is in temp", workspace.Temp)
			if !hasTemp(space) {
				return action, nil
			}
			return action, survey(ctx, space, caller, &action, workspace.Temp, "")
		},
		Run: func(ctx context.Context, _ tool.Caller, _ noInput) (*workspace.Extent, error) {
			if !hasTemp(space) {
				return &workspace.Extent{}, nil
			}
			extent, err := space.DeleteAll(ctx, workspace.Temp)
			if err != nil {
				return nil, err
			}
			return &extent, space.MakeFolder(workspace.Temp, 0o700)
		},
	})
}
