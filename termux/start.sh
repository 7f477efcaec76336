#!/bin/sh
# Starts the installed service, and waits until Joey answers.
exec "${PREFIX:-/data/data/com.termux/files/usr}/bin/joey" service start "$@"
