package main

var exportRows []row
