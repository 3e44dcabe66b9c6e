#!/usr/bin/env python3
"""Sends a video, or a test pattern, through the five elements into FOLDER/demo.webm.

Usage: demo.py FOLDER [VIDEO]
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

CAMERA = """\
camera_matrix: [900, 0, 639.5, 0, 900, 359.5, 0, 0, 1]
distortion_coefficients: [0.25, 0, 0, 0, 0]
"""
LOGO = """videotestsrc pattern=pinwheel num-buffers=1 foreground-color=0xffff8000
  ! video/x-raw,format=RGB,width=200,height=200 ! pngenc ! filesink location=logo.png"""
PATTERN = "videotestsrc num-buffers=90 horizontal-speed=4 ! video/x-raw,format=I420"
VIDEO = "uridecodebin uri={} ! videoconvert ! deinterlace"

CHAIN = """
  ! hipresize method=lanczos ! video/x-raw,width=1280,height=720,pixel-aspect-ratio=1/1
  ! hipblur sigma=2
  ! hipwarp rotation=-6 zoom=0.9
  ! hipremap location=camera.yaml
  ! hipcomposite location=logo.png xpos=1040 ypos=40 feather=0.2
  ! videoconvert ! vp8enc deadline=1 cpu-used=8 target-bitrate=6000000
  ! identity name=counter silent=false ! webmmux ! filesink location=demo.webm"""


def launch(pipeline: str) -> str:
    """Gives what gst-launch reports, which is every change of a property."""
    command = ["gst-launch-1.0", "--verbose", *pipeline.split()]
    english = os.environ | {"LANGUAGE": "en"}
    result = subprocess.run(command, stdout=subprocess.PIPE, errors="replace", env=english)
    if result.returncode:
        sys.exit("The pipeline failed, for the reason above")
    return result.stdout


def main(folder: Path, video: Path | None) -> None:
    output = folder / "demo.webm"
    if video == output:
        sys.exit(f"{video} is where the demo writes; give it a copy")
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    Path("camera.yaml").write_text(CAMERA)
    launch(LOGO)

    pipeline = (VIDEO.format(video.as_uri()) if video else PATTERN) + CHAIN
    print(f"Pipeline:   cd {shlex.quote(str(folder))}; gst-launch-1.0 \\")
    print("  " + pipeline.replace("\n", " \\\n"), flush=True)
    report = launch(pipeline)

    devices = set(re.findall(r"device-name = (.*)", report))
    frames = len(re.findall(r"counter: last-message = chain", report))
    hours, minutes, seconds = re.findall(r"ended after (\d+):(\d+):([\d.]+)", report)[0]
    seconds = (int(hours) * 60 + int(minutes)) * 60 + float(seconds)
    print(f"Device:     {', '.join(sorted(devices))}")
    print(f"Frame rate: {frames / seconds:.0f} a second over {frames} frames, encoding included")
    print(f"Output:     {output}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve() if sys.argv[2:] else None)
