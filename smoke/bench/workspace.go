package main

var workspaceRows = []row{}
