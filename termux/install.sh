#!/bin/sh
# Installs Joey in Termux, or upgrades it. This file needs no other.
set -eu

usage() {
  cat <<'END'
Usage: install.sh [SOURCE] [--port N] [--lan]

SOURCE is a checkout, a git URL, joey-android-arm64, or the .deb. Without one,
the checkout that holds this script is used, or else the release file beside it.
END
}

fail() {
  printf 'install.sh: %s\n' "$*" >&2
  exit 1
}

# need PROGRAM:PACKAGE... installs the packages whose program is missing.
need() {
  missing=
  for pair; do
    command -v "${pair%:*}" >/dev/null || missing="$missing ${pair#*:}"
  done
  # shellcheck disable=SC2086 # a list of words
  [ -z "$missing" ] || pkg install -y $missing ||
    fail "These Termux packages could not be installed:$missing. Check the network, run 'pkg update', and try again."
}

# find_source picks what lies around this script.
find_source() {
  here=$(dirname -- "$0")
  if [ -d "$here/../cmd/joey" ]; then
    source=$here/..
  elif [ -f "$here/joey-android-arm64" ]; then
    source=$here/joey-android-arm64
  else
    set -- "$here"/joey_*.deb
    if [ $# != 1 ] || [ ! -f "$1" ]; then
      fail "Say what to install: a checkout, a git URL, joey-android-arm64 or the .deb."
    fi
    source=$1
  fi
}

# verify goes by the sum alone, since a browser may rename a download.
verify() {
  sums=$(dirname -- "$1")/SHA256SUMS
  if [ ! -f "$sums" ]; then
    echo "There is no SHA256SUMS beside $1, so it is not verified."
    return
  fi
  sum=$(sha256sum <"$1")
  grep -qi "${sum%% *}" <"$sums" || fail "$1 does not match $sums. Download both again. Nothing was changed."
}

build() {
  [ -d "$1/cmd/joey" ] || fail "$source does not hold Joey's source."
  version=$(sed -n 's/^VERSION := //p' <"$1/Makefile")
  echo "Building Joey $version. The first build takes some minutes."
  (CDPATH='' cd -- "$1" && CGO_ENABLED=0 go build -buildvcs=false -trimpath -ldflags "-s -w -X joey/internal/cli.version=$version" -o "$work/joey" ./cmd/joey) ||
    fail "The build failed, so Joey was left as it was."
}

check_runs() {
  chmod 755 "$1"
  case $("$1" version </dev/null) in
  "joey "*) ;;
  *) fail "$source does not run here, so Joey was left as it was. A phone needs joey-android-arm64 or the .deb." ;;
  esac
}

# set_up makes the staged binary the installed one, and goes back if it will not serve.
set_up() {
  check_runs "$work/joey"
  [ ! -f "$joey" ] || cp -p "$joey" "$work/previous"
  mv -f "$work/joey" "$joey"
  # shellcheck disable=SC2086 # a list of words
  "$joey" service install $options && return
  [ -f "$work/previous" ] || exit 1
  mv -f "$work/previous" "$joey"
  [ -e "$stopped" ] || "$joey" service restart || :
  fail "The upgrade failed, so the previous Joey was put back."
}

install_deb() {
  dpkg-deb --extract "$1" "$work/deb" || fail "$1 is not a whole .deb. Download it again."
  [ -f "$work/deb$joey" ] || fail "$1 is not Joey's package for this Termux."
  check_runs "$work/deb$joey"
  JOEY_INSTALL_OPTIONS=$options dpkg --install "$1"
  # The package keeps quiet about a failure, which would jam apt.
  [ -e "$stopped" ] || "$joey" service start >/dev/null
}

source='' options=''
while [ $# -gt 0 ]; do
  case $1 in
  -h | --help) usage && exit ;;
  --lan | --lan=true | --lan=false) options="$options $1" ;;
  --port | --port=*)
    port=${1#--port=}
    if [ "$1" = --port ] && [ $# -gt 1 ]; then shift && port=$1; fi
    case $port in '' | *[!0-9]*) fail "--port needs a number." ;; esac
    options="$options --port $port"
    ;;
  -*) usage >&2 && fail "There is no option $1." ;;
  *)
    [ -z "$source" ] || fail "Give one source only."
    source=$1
    ;;
  esac
  shift
done

PREFIX=${PREFIX:-/data/data/com.termux/files/usr}
PATH=$PREFIX/bin:$PATH
export PREFIX PATH
[ -x "$PREFIX/bin/pkg" ] || fail "This is for Termux on Android. Elsewhere, run 'make build', then 'bin/joey serve'."
joey=$PREFIX/bin/joey stopped=$PREFIX/var/service/joey/down
[ -n "$source" ] || find_source

# On the file system of the target, so that the binary is replaced in one step.
work=$(mktemp -d "$PREFIX/.joey-install.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
runtime='termux-battery-status:termux-api service-daemon:termux-services'

# shellcheck disable=SC2086 # $runtime is a list of words
if [ -f "$source" ]; then
  verify "$source"
  need $runtime
  if [ "$(head -c 7 <"$source" | tr -d '\0')" = '!<arch>' ]; then
    install_deb "$source"
    exit
  fi
  cp -- "$source" "$work/joey"
elif [ -d "$source/cmd/joey" ]; then
  need $runtime go:golang
  build "$source"
else
  case $source in
  *:* | *.git | *.git/) ;;
  *) fail "$source is not a release file, a checkout of Joey or a git URL." ;;
  esac
  need $runtime git:git go:golang
  git clone --quiet --depth 1 -- "$source" "$work/checkout" || fail "$source could not be cloned, so Joey was left as it was."
  build "$work/checkout"
fi
set_up
