#!/usr/bin/env bash
# Drives the viewer with real key and mouse events. It needs a display, which tools/with-display provides.
set -euo pipefail
sinew=$1
drop=$2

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

# Waits for the viewer to have printed so many lines.
printed() { timeout 60 bash -c "until ((\$(wc -l <out) >= $1)); do sleep 0.05; done"; }
click() { xdotool mousemove --window "$window" "$1" "$2" click 1; }
# Takes a screenshot, and prints its digest.
picture() {
  local lines
  lines=$(wc -l <out)
  xdotool key F12
  printed $((lines + 1))
  md5sum <"$(tail -1 out)"
}

# The picture is 494 by 305 here, over the timeline and beside the panel.
"$sinew" view --size 800x400 >out &
viewer=$!
window=$(titled '[a-z]+')
xdotool windowfocus --sync "$window"
click 60 95
titled run
click 40 325
titled 'run \(paused\)'
click 250 370
# The panels take a click in over several frames, and each picture takes at least one.
for _ in 1 2 3 4; do picture >/dev/null; done
plain=$(picture)
for overlay in F1 F2 F3 F4 F6 F7; do
  xdotool key $overlay
  [[ $(picture) != "$plain" ]]
  xdotool key $overlay
done
xdotool key period
[[ $(picture) != "$plain" ]]
xdotool key comma
[[ $(picture) == "$plain" ]]

# A click on the chest prints a line that puts a node there.
lines=$(wc -l <out)
click 247 115
printed $((lines + 1))
printf 'nodes.hero.model.file = "mannequin"\n[nodes.badge]\n%s\n' "$(tail -1 out)" >badge.toml
"$sinew" simulate badge.toml --seconds 0.02 --trace badge --json | grep -E '"position":\[[^,]+,1\.[1-4]'

# Dropped files play: a folder, and then a scene.
mkdir 'my clips'
"$sinew" convert mannequin --clip kick -o 'my clips/high kick.glb'
"$drop" "$window" "file://$PWD/my%20clips"
titled 'high kick'
"$drop" "$window" "file://$PWD/badge.toml"
titled '.*badge.toml'
xdotool key Escape
wait $viewer

# Of two clips, one is mirrored, and the other removed and brought back. The recipe has that.
"$sinew" convert mannequin --clip jab --clip kick -o two.glb
"$sinew" view two.glb --size 800x400 >out &
viewer=$!
window=$(titled '[a-z]+')
xdotool windowfocus --sync "$window" key space 2
# The panels take a click in over several frames.
press() {
  click "$1" "$2"
  for _ in 1 2 3 4; do picture >/dev/null; done
  titled '[a-z]+ \(paused\)'
}
press 600 97
press 516 181
titled 'kick \(paused\)'
xdotool key 1
titled 'jab \(paused\)'
press 680 181
titled 'kick \(paused\)'
press 648 215
click 560 237
timeout 60 bash -c 'until grep -q toml out; do sleep 0.05; done'
xdotool key Escape
wait $viewer
tr '\n' ' ' <sinew-001.toml | grep -E 'clips..jab[^[]*\[clips..kick[^[]*mirror = true'
"$sinew" info sinew-001.toml | grep 'clips: 2'

# A click on the clip's left knee, and then on the character's right one, pairs the two.
rm sinew-001.toml
"$sinew" convert mannequin --clip idle -o idle.bvh
"$sinew" view two.glb idle.bvh --size 800x470 >out &
viewer=$!
window=$(titled '[a-z]+')
xdotool windowfocus --sync "$window" key space 3
press 600 119
press 550 284
press 577 431
press 703 431
press 560 259
timeout 60 bash -c 'until grep -q toml out; do sleep 0.05; done'
xdotool key Escape
wait $viewer
grep '"LeftLeg" = "RightLeg"' sinew-001.toml

# What is recorded is what happened after the last rewind.
"$sinew" view arena --size 320x240 --record keys.txt >out &
viewer=$!
window=$(titled arena)
xdotool windowfocus --sync "$window" key space period k period period Home j period period period Escape
wait $viewer
"$sinew" simulate arena --seconds 3 --input keys.txt --json | grep -oE '"(jab|kick)"' | diff - <(echo '"jab"')

# On a French keyboard, the key in W's place types z. Shift, space and the mouse reach the scene too.
printf 'values = { a = 0, b = 0, x = "mouse_x" }\nkeys = { key_w.hold = "a", z.hold = "b", w.hold = "b", shift.hold = "a", space.hold = "b", mouse_right.hold = "a" }\n' >keys.toml
"$sinew" view keys.toml --size 320x240 --record keys.txt >out &
viewer=$!
window=$(titled keys.toml)
setxkbmap fr
xdotool windowfocus --sync "$window" mousemove --window "$window" 50 50 sleep 0.5 key 25 shift space click 3 sleep 0.5 \
  mousemove_relative 20 0 sleep 0.5 key Escape
wait $viewer
setxkbmap us
for event in 'key_w down' 'z down' 'shift down' 'space down' 'mouse_right down' 'mouse_x 20'; do grep " $event$" keys.txt; done
if grep ' w down' keys.txt; then exit 1; fi

# A character plays in the playground, here on desktop OpenGL, and what is recorded replays it.
SINEW_GL=desktop "$sinew" play 'my clips/high kick.glb' --size 320x240 --record keys.txt >out &
viewer=$!
window=$(titled '.*high kick.glb')
xdotool windowfocus --sync "$window" keydown w sleep 1.5 keyup w sleep 0.5 key p
titled '.*paused.'
xdotool key Escape
wait $viewer
"$sinew" simulate playground --set 'nodes.player.model.file=my clips/high kick.glb' --input keys.txt --seconds 9 --trace player --json |
  tail -1 | grep -E '"position":\[[^,]+,[^,]+,(0\.[5-9]|[1-4]\.)'
