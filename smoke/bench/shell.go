package main

var shellRows = []row{}
