/** The words of the Workspace tab, by their English. */
export const workspace = {
  Workspace: "工作区",
  Files: "文件",
  "Browse, edit and upload": "浏览、编辑和上传",
  Snapshots: "快照",
  "Go back to how it was": "回到以前的样子",
  Git: "Git",
  "Changes and commits": "改动与提交",
  Projects: "项目",
  "Run and serve": "运行并提供访问",
  Commands: "命令",
  "What runs in the background": "后台运行的命令",
};
