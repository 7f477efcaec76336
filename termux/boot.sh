#!/bin/sh
# Does what a reboot does: starts the installed service, unless you have stopped it.
exec "${PREFIX:-/data/data/com.termux/files/usr}/bin/joey" service boot "$@"
