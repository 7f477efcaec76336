package main

var projectsRows = []row{}
