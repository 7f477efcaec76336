package main

var recallRows []row

var locomoFile string
