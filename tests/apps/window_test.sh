#!/usr/bin/env bash
# Drives the viewer with real key presses. It needs a display, which xvfb-run provides.
set -euo pipefail
sinew=$1

# Waits for the window to have this title, and prints its id.
titled() { timeout 60 xdotool search --sync --onlyvisible --name "^Sinew: $1\$"; }

"$sinew" view mannequin --size 320x240 &
viewer=$!
trap 'kill $viewer 2>/dev/null || true' EXIT

window=$(titled '[a-z]+')
xdotool windowfocus --sync "$window" key space 3
titled 'run \(paused\)'
xdotool key Left
titled 'walk \(paused\)'
xdotool windowsize --sync "$window" 200 400 key space Escape
wait $viewer
