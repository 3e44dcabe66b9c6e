#!/usr/bin/env bash
# The demo turns a clip, whatever its name, into a file that plays, and says how.
set -euo pipefail
demo=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

clip='a "clip" ! of 100%.mkv'
gst-launch-1.0 -q videotestsrc num-buffers=2 ! jpegenc ! matroskamux ! filesink location=clip
mv clip "$clip"

"$demo" out "$clip" | tee report
grep -q '^Device: *[[:alpha:]]' report
grep -q '^Frame rate: .* over 2 frames' report

gst-launch-1.0 -q filesrc location=out/demo.webm ! decodebin ! filesink location=frames
(($(stat --format=%s frames) == 2 * 1280 * 720 * 3 / 2))

echo 'not a video' >letter
if "$demo" out letter; then
  exit 1
fi
