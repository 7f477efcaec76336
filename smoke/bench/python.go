package main

var pythonRows = []row{}
