package main

var backupRows []row
