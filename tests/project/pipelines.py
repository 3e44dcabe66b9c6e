#!/usr/bin/python3
"""Runs each gst-launch-1.0 command that the README, the docs and the elements' comments print.

A command runs in a shell as it is printed, beside small files of the names that the docs use. Only
the screen, the camera and the length of endless sources are replaced. The clips show a drawn face,
and a command with a face detector must change the picture because of it.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import tap

ROOT = Path(__file__).resolve().parents[2]
HAS_GPU = os.environ.get("HIPFILTERS_REQUIRE_GPU") == "1"
NEEDS_GPU = r"\b(require-gpu=true|HIPFILTERS_REQUIRE_GPU=1|device-id=|vendor=)"
# An element that is missing for any other reason is a mistake.
NEEDS_HARDWARE = r"\b((nv|va)\w+(dec|enc)|(cuda|hip)(up|down)load)\b"
NEEDS_NETWORK = r"\b((rtsp|rtmp|udp|tcp|srt|souphttp)\w*(src|sink)\b|(?!file)[a-z]+://)"

SOURCE = "videotestsrc num-buffers={} ! video/x-raw,format={},width={},height={}"
CLIP_FRAMES = 3
CLIP = (
    "filesrc location=face.gray ! rawvideoparse format=gray8 width=640 height=480 framerate=30/1"
    " ! videoconvert ! video/x-raw,format=I420 ! openh264enc ! h264parse"
)
MEDIA = {
    "in.mkv": CLIP + " ! matroskamux",
    "in.mp4": CLIP + " ! mp4mux",
    "in.png": SOURCE.format(1, "RGB", 640, 480) + " ! pngenc",
    "in.jpg": SOURCE.format(1, "I420", 640, 480) + " ! jpegenc",
    "logo.png": SOURCE.format(1, "RGBA", 64, 48) + " ! pngenc",
    "mask.png": SOURCE.format(1, "GRAY8", 64, 48) + " ! pngenc",
}
CAMERA = "camera_matrix: [500, 0, 320, 0, 500, 240, 0, 0, 1]\n"
PINHOLE = CAMERA + "distortion_coefficients: [-0.2, 0.1, 0, 0, 0]\n"
FISHEYE = "{intrinsics: [500, 500, 320, 240], D: [-0.04, 0.02, 0, 0], distortion_model: equi}"
TEXTS = {
    "in.srt": "1\n00:00:00,000 --> 00:00:02,000\nHello\n\n",
    "camchain.yaml": f"cam0: {FISHEYE}\ncam1: {FISHEYE}\n",
    "camera.yaml": PINHOLE,
    "fisheye.yaml": CAMERA + "distortion_coefficients: [-0.04, 0.02, 0, 0]\n",
    "ros.yaml": PINHOLE + "distortion_model: plumb_bob\n",
}


# Ellipses: centre and radii in pixels from the middle of the frame, and grey.
FACE = [
    (0, 0, 80, 105, 200),  # head
    (-33, -42, 24, 4, 80),  # brows
    (33, -42, 24, 4, 80),
    (-33, -22, 20, 11, 50),  # eyes
    (33, -22, 20, 11, 50),
    (0, 24, 15, 6, 120),  # nose
    (0, 55, 30, 8, 70),  # mouth
]
DETECTOR = r"\bfacedetect( [\w-]+=\S+)*"


def draw_face() -> bytes:
    """A grey 640x480 picture in which OpenCV's Haar cascade finds one face."""
    y, x = np.mgrid[-240:240, -320:320]
    picture = np.full(x.shape, 90.0)
    for center_x, center_y, radius_x, radius_y, grey in FACE:
        distance = np.hypot((x - center_x) / radius_x, (y - center_y) / radius_y)
        picture += (grey - picture) * np.clip((1.2 - distance) * 3, 0, 1)
    return picture.astype(np.uint8).tobytes()


def write_samples(folder: Path) -> None:
    (folder / "face.gray").write_bytes(draw_face() * CLIP_FRAMES)
    for name, pipeline in MEDIA.items():
        command = f"gst-launch-1.0 -q {pipeline} ! filesink location={name}"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    for name, text in TEXTS.items():
        (folder / name).write_text(text)

    x, y = np.meshgrid(np.arange(320.0)[::-1], np.arange(240.0))
    np.save(folder / "map.npy", np.dstack([x, y]))
    for axis, half in ("x", x), ("y", y):
        np.save(folder / f"map_{axis}.npy", half)
        np.savetxt(folder / f"{axis}map.pgm", half, "%d", header="P2 320 240 65535", comments="")


def find_commands() -> Iterator[tuple[str, str]]:
    """Gives where each command stands, and its text on one line."""
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("gst/**/*.[ch]")]):
        text = path.read_text()
        blocks = r"^ *```sh$.*?^ *```$" if path.suffix == ".md" else r"\|\[.*?\]\|"
        for block in re.finditer(blocks, text, re.MULTILINE | re.DOTALL):
            for match in re.finditer(r"^[ *]*(.*gst-launch-1\.0 (.*\\\n)*.*)", block[0], re.M):
                line = text.count("\n", 0, block.start() + match.start()) + 1
                yield f"{path.relative_to(ROOT)}:{line}", re.sub(r"\\\n[ *]*", " ", match[1])


def make_finite(command: str) -> str:
    command = re.sub(r"\bautovideosink\b", "fakesink", command)
    command = re.sub(r"\bv4l2src( device=\S+)?", "videotestsrc", command)
    command = re.sub(r"\bnum-buffers=\d\d+", "num-buffers=3", command)
    return re.sub(r"\b(videotestsrc|imagefreeze)\b", r"\1 num-buffers=3", command)


def run(command: str, folder: Path) -> str:
    shell = ["timeout", "120", "bash", "-e", "-o", "pipefail", "-c", make_finite(command)]
    result = subprocess.run(
        shell, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    )
    # Without a GPU, each hip element warns that it runs on the CPU.
    faults = "CRITICAL|WARNING" if HAS_GPU else "CRITICAL|Faces were left"
    if result.returncode or re.search(faults, result.stdout):
        raise tap.Failed(f"{command}\nended with status {result.returncode}:\n{result.stdout}")
    return result.stdout


def check_faces(command: str, folder: Path) -> None:
    """Compares what the command shows with what it shows when its detector is taken out."""
    command = command.replace("autovideosink", "video/x-raw,format=GRAY8 ! filesink location=shown")
    command = command.replace("f.crops !", "f.crops ! identity name=spy silent=false !")
    log = run(command.replace("gst-launch-1.0", "gst-launch-1.0 -v"), folder)
    n_crops = len(re.findall("spy: last-message = chain", log))
    if "facecrop" in command and n_crops != CLIP_FRAMES:
        raise tap.Failed(f"{command}\ncut {n_crops} crops from {CLIP_FRAMES} faces")

    shown = np.fromfile(folder / "shown", np.uint8).astype(int)
    run(re.sub(DETECTOR, "identity", command).replace("=whole-frame", "=pass"), folder)
    plain = np.fromfile(folder / "shown", np.uint8).astype(int)
    change = abs(shown - plain).reshape(CLIP_FRAMES, -1)
    n_changed = (change > 20).sum(axis=1)
    if n_changed.min() < 500:
        raise tap.Failed(f"{command}\nchanged only {n_changed} pixels of its frames")


def check_command(command: str, samples: Path) -> None:
    if not re.match(r"(\w+=\S+ +)*gst-launch", command):
        raise tap.Skipped(f"needs {command.split()[0]}")
    if outside := re.search(f"{NEEDS_HARDWARE}|{NEEDS_NETWORK}", command):
        raise tap.Skipped(f"needs {outside[0]}")
    if not HAS_GPU and re.search(NEEDS_GPU, command):
        raise tap.Skipped("needs a GPU")

    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(samples, folder, dirs_exist_ok=True)
        (check_faces if re.search(DETECTOR, command) else run)(command, Path(folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as samples:
        write_samples(Path(samples))
        tap.run(
            {place: partial(check_command, text, Path(samples)) for place, text in find_commands()}
        )
