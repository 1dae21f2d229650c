#!/bin/sh
# Installs the missing packages of some groups in packages.txt: install_packages.sh GROUP...
# It never stops the build. What cannot be installed is named, and CMake builds all that does not need it.
set -u

# pixi has installed them all.
[ -z "${PIXI_PROJECT_ROOT:-}" ] || exit 0
pixi_route="With no root and no apt, install pixi from https://pixi.sh, and use: pixi run convlab"

list="$(dirname "$0")/../packages.txt"
wanted=$(awk -v groups=" $* " '
  { sub(/#.*/, "") }
  /^\[/ { gsub(/[][]/, ""); chosen = 0; for (i = 1; i <= NF; ++i) chosen += index(groups, " " $i " "); next }
  chosen && NF { printf "%s ", $1 }' "$list")

find_missing() {
  missing=""
  for package in $wanted; do
    # shellcheck disable=SC2016
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -c '^installed')" -gt 0 ] ||
      missing="$missing $package"
  done
}

if ! command -v dpkg-query >/dev/null; then
  echo "This system has no apt. convlab needs what Debian calls: $wanted"
  echo "$pixi_route"
  exit 0
fi
find_missing
[ -n "$missing" ] || exit 0
echo "These packages are missing:$missing"

as_root=""
if [ "$(id -u)" -ne 0 ]; then
  # With no terminal, nobody could type a password.
  if [ -t 0 ]; then as_root="sudo"; else as_root="sudo -n"; fi
fi
if [ "${INSTALL_PACKAGES:-yes}" != no ] && command -v apt-get >/dev/null && $as_root true 2>/dev/null; then
  echo "Installing them with apt-get."
  apt="$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120"
  $apt update
  # One package that this release lacks must not keep out the others.
  # shellcheck disable=SC2086
  $apt install -y --no-install-recommends $missing ||
    for package in $missing; do $apt install -y --no-install-recommends "$package"; done
  find_missing
fi
[ -n "$missing" ] || exit 0
echo "Going on without these:"
for package in $missing; do awk -v name="$package" '$1 == name { print "  " $0 }' "$list"; done
echo "An administrator can run: apt-get install$missing"
echo "$pixi_route"
