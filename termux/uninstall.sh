#!/bin/sh
# Removes Joey from Termux. The data stays, unless you add --purge.
set -eu
PREFIX=${PREFIX:-/data/data/com.termux/files/usr}
PATH=$PREFIX/bin:$PATH
joey=$PREFIX/bin/joey

case $* in
'' | --purge) ;;
*) echo "Usage: uninstall.sh [--purge]" >&2 && exit 1 ;;
esac
if [ ! -e "$joey" ]; then
  echo "uninstall.sh: Joey is not installed. Any data is still in ${AGENT_HOME:-~/.joey}." >&2
  exit 1
fi

"$joey" service uninstall "$@"
if dpkg --status joey >/dev/null 2>&1; then
  dpkg --remove joey
else
  rm "$joey"
fi
echo "Joey is uninstalled."
