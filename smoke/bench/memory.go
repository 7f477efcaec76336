package main

var memoryRows []row
