package main

var embeddingRows []row
