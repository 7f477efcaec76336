package main

var snapshotsRows = []row{}
