package main

var knowledgeRows []row
