package main

var skillsRows []row
