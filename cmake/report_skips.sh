#!/bin/sh
# report_skips.sh FOLDER: prints each skip that the tests have recorded below a folder, with its reason.
# With SKIPS=fail, it fails on any but those for a real GPU and for nvcc, which a machine cannot install.
set -eu

[ -d "$1" ] || exit 0
cd "$1"
skips=$(grep -r '' . | sed 's|^\./\([^:]*\)\.txt:|  \1: |' | sort)
printf 'Skipped, and so not passed:\n%s\n' "$skips"
if [ "${SKIPS:-}" = fail ] && printf '%s\n' "$skips" | grep -Evq '^[^:]*: (there is no NVIDIA GPU|nvcc is not in PATH) \('; then
  echo "Here a test may be skipped only for want of a real GPU, or of nvcc."
  exit 1
fi
