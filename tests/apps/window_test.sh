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

# A scene is loaded again when it or its shader is saved, and plays on after a faulty edit.
scratch=$(mktemp -d)
trap 'kill $viewer 2>/dev/null || true; rm -r "$scratch"' EXIT
cd "$scratch"
shader='vec4 surface(vec4 color, vec2 uv, vec3 position) { return color; }'
scene='materials.m.shader = "m.glsl"
nodes.a.shape = { type = "box", material = "m" }'
echo "$shader" >m.glsl
echo "$scene" >a.toml
"$sinew" view a.toml --size 320x240 2>log &
viewer=$!
window=$(titled 'a.toml')
for edit in "a.toml:${scene/box/bocks}" "m.glsl:${shader/return/retrun}"; do
  echo "${edit#*:}" >"${edit%%:*}"
  titled 'a.toml \(error\)'
  echo "$shader" >m.glsl
  echo "$scene" >a.toml
  titled 'a.toml'
done
xdotool windowfocus --sync "$window" key Escape
wait $viewer
grep 'a.toml:2: unknown type "bocks"' log
grep 'm.glsl:1: ' log
