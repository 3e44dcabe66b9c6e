#!/usr/bin/python3
"""Holds the readers against files that NumPy and OpenCV write, and OpenCV's own maps.

Usage: peers.py numpy|opencv PRINT-MAP
"""

import importlib
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SKIP = 77
POSITION_ONE = 1024
WIDTH, HEIGHT = 160, 120


def need(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        print(f"skipped: Python has no module {module}")
        sys.exit(SKIP)


np = need("numpy")


def compare(case: object, arguments: list[object], expected: Any, tolerance: float) -> None:
    command = [sys.argv[2], f"--width={WIDTH}", f"--height={HEIGHT}", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True)
    if result.returncode:
        sys.exit(f"{case}: {result.stderr.decode()}")
    positions = np.frombuffer(result.stdout, np.int32).reshape(expected.shape) / POSITION_ONE
    error = np.abs(positions - expected).max()
    print(f"{case}: {error:.4f} pixels")
    if not error <= tolerance:
        sys.exit(f"{case} is off by more than {tolerance}")


def check_numpy(folder: Path) -> None:
    random = np.random.default_rng(1)
    types = ["f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]
    versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])

    for kind, endian, order in itertools.product(types, "<>", "CF"):
        low, high = (0, 255) if kind[0] == "u" else (-128, 127)
        scale = 1 if kind[1] == "1" else 250
        points = (random.uniform(low, high, (37, 21, 2)) * scale).astype(endian + kind)
        for name, array in ("xy", points), ("x", points[..., 0]), ("y", points[..., 1]):
            with open(folder / name, "wb") as file:
                np.lib.format.write_array(file, np.array(array, order=order), next(versions))
        for names in ["xy"], ["x", "y"]:
            case = (endian + kind, order, names)
            compare(case, [folder / name for name in names], points, 1 / POSITION_ONE)


def check_opencv(folder: Path) -> None:
    cv2 = need("cv2")
    random = np.random.default_rng(2)
    lenses = [("equidistant", 4)] + [("plumb_bob", count) for count in (4, 5, 8, 12, 14)]
    suffixes = ["yml", "xml", "json"]

    for (model, count), suffix, rectify in itertools.product(lenses, suffixes, [0, 1]):
        camera = np.array([[130, 0.3, 80], [0, 125, 60], [0, 0, 1]])
        camera[:2, 2] += random.uniform(-5, 5, 2)
        distortion = random.uniform(-0.05, 0.05, (1, count))
        rotation = cv2.Rodrigues(random.uniform(-0.1, 0.1, 3) * rectify)[0]
        output = np.array([[110.0, 0, 75], [0, 112, 63], [0, 0, 1]]) if rectify else camera.copy()

        path = folder / f"camera.{suffix}"
        storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
        storage.write("note", "the lab's \"wide\" lens: C:\\boards")
        storage.writeComment("flags: +fix_aspect_ratio")
        storage.write("image_width", WIDTH)
        storage.write("image_height", HEIGHT)
        storage.write("distortion_model", model)
        storage.write("camera_matrix", camera)
        storage.write("distortion_coefficients", distortion)
        storage.write("image_points", random.uniform(0, 100, (3, 4, 2)).astype(np.float32))
        if rectify:
            storage.write("rectification_matrix", rotation)
            storage.write("projection_matrix", np.hstack([output, [[-9], [0], [0]]]))
        storage.release()

        zoom = random.uniform(0.7, 1.3)
        output[:2, :2] *= zoom
        module = cv2.fisheye if model == "equidistant" else cv2
        maps = module.initUndistortRectifyMap(
            camera, distortion, rotation, output, (WIDTH, HEIGHT), cv2.CV_32FC1
        )
        compare((model, count, suffix, rectify), [f"--zoom={zoom}", path], np.dstack(maps), 0.01)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"numpy": check_numpy, "opencv": check_opencv}[sys.argv[1]](Path(scratch))
