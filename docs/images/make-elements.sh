#!/usr/bin/env bash
# Draws elements.png with the elements themselves. Needs the plugin on GST_PLUGIN_PATH, and
# ImageMagick and the DejaVu fonts for the labels.
set -euo pipefail
output=$(dirname "$(realpath "$0")")/elements.png
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

# Colour bars under a grid, which shows where the pixels go.
gst-launch-1.0 -q videotestsrc num-buffers=1 pattern=smpte75 \
  ! video/x-raw,format=RGB,width=280,height=200 ! pngenc ! filesink location=bars.png
convert bars.png -stroke black -strokewidth 2 \
  -draw "$(for at in {20..260..40}; do echo "line $at,0 $at,199 line 0,$at 279,$at"; done)" \
  PNG24:input.png
gst-launch-1.0 -q videotestsrc num-buffers=1 pattern=pinwheel \
  ! video/x-raw,format=RGB,width=170,height=170 ! pngenc ! filesink location=layer.png
cat >lens.yaml <<'END'
camera_matrix: [140, 0, 139.5, 0, 140, 99.5, 0, 0, 1]
distortion_coefficients: [0.3, 0, 0, 0, 0]
END

tiles=(-label input input.png)
tile() {
  gst-launch-1.0 -q filesrc location=input.png ! pngdec ! "$@" ! pngenc ! filesink location="$1.png"
  tiles+=(-label "$1" "$1.png")
}
tile hipresize method=lanczos border-color=0xff404040 ! video/x-raw,width=160,height=160,pixel-aspect-ratio=1/1
tile hipblur sigma=5
tile hipwarp corners='<-90,-20,370,-50,290,210,-20,220>' border-color=0xff404040
tile hipremap location=lens.yaml border-color=0xff404040
tile hipcomposite location=layer.png xpos=90 ypos=15 feather=0.3

montage -font DejaVu-Sans-Mono -pointsize 18 "${tiles[@]}" -tile 3x2 -geometry '280x200>+8+6' \
  -depth 8 -strip "$output"
