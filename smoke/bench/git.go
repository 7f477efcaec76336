package main

var gitRows = []row{}
