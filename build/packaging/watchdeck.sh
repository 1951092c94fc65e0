#!/bin/sh
# The `watchdeck` command of a package. It runs on the app's own Electron, so it needs no Node.
self=$0
while [ -L "$self" ]; do
  target=$(readlink "$self")
  case $target in
    /*) self=$target ;;
    *) self=$(dirname "$self")/$target ;;
  esac
done
base=$(CDPATH='' cd -P -- "$(dirname "$self")/.." && pwd) || exit

export ELECTRON_RUN_AS_NODE=1
if [ -d "$base/../MacOS" ]; then
  exec "$base/../MacOS/Watchdeck" "$base/app/out/cli.cjs" "$@"
fi
exec "$base/watchdeck" "$base/resources/app/out/cli.cjs" "$@"
