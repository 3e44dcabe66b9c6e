#!/usr/bin/python3
"""Holds the readers against files that NumPy and OpenCV write, and OpenCV's own maps.

Usage: peers.py numpy|opencv PRINT-MAP
"""

import importlib
import itertools
import shutil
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


def print_map(arguments: list[object]) -> subprocess.CompletedProcess[bytes]:
    command = [sys.argv[2], f"--width={WIDTH}", f"--height={HEIGHT}", *map(str, arguments)]
    return subprocess.run(command, capture_output=True)


def compare(case: object, arguments: list[object], expected: Any, tolerance: float) -> None:
    """Leaves out where `expected` is NaN."""
    result = print_map(arguments)
    if result.returncode:
        sys.exit(f"{case}: {result.stderr.decode()}")
    positions = np.frombuffer(result.stdout, np.int32).reshape(expected.shape) / POSITION_ONE
    error = np.nanmax(np.abs(positions - expected))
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


def check_npz(folder: Path) -> None:
    path = folder / "camera.npz"
    camera, terms = np.array([[100, 0, 80], [0, 100, 60], [0, 0, 1.0]]), np.zeros((1, 4))
    grid = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)))
    others = {"points": np.zeros((900, 54, 3)), "pickled": np.array([{}]), "empty": np.zeros(0)}

    def expect_refusal(cause: str) -> None:
        if cause not in (message := print_map([path]).stderr.decode()):
            sys.exit(f'"{message}" lacks "{cause}"')

    for matrix in camera, np.asfortranarray(camera), camera.astype(">f4")[None]:
        np.savez_compressed(path, mtx=matrix, dist=terms, distortion_model="plumb_bob", **others)
        compare("npz", [path], grid, 0.001)
    np.savez(path, K=camera, D=terms.T, fisheye=False)
    compare("npz with a flag", [path], grid, 0.001)

    good, random = path.read_bytes(), np.random.default_rng(3)
    for place in random.integers(len(good), size=150):
        path.write_bytes(good[:place] + bytes([good[place] ^ 16]) + good[place + 1:])
        if print_map([path]).returncode != 1:
            compare("damaged npz", [path], grid, 0.001)
    path.write_bytes(good[:-30])
    expect_refusal("cut short")
    np.savez_compressed(path, mtx=np.zeros(50 << 20, np.uint8), D=terms)
    expect_refusal("a large array")
    np.savez_compressed(path, **{f"a{number}": np.zeros(480) for number in range(1100)})
    expect_refusal("inflates past")


def draw_look(random: Any, reach: float) -> tuple[list[object], Any, Any]:
    """Gives options for a view, the rotation from the camera to it, and its camera matrix."""
    yaw, pitch, roll = angles = random.uniform(-reach, reach, 3)
    fov = random.uniform(30, 70)
    (cy, cp, cr), (sy, sp, sr) = np.cos(np.radians(angles)), np.sin(np.radians(angles))
    turn = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    turn = turn @ [[1, 0, 0], [0, cp, -sp], [0, sp, cp]] @ [[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]]
    focal = WIDTH / 2 / np.tan(np.radians(fov / 2))
    output = np.array([[focal, 0, (WIDTH - 1) / 2], [0, focal, (HEIGHT - 1) / 2], [0, 0, 1]])
    return [f"--yaw={yaw}", f"--pitch={pitch}", f"--roll={roll}", f"--fov={fov}"], turn.T, output


def check_views(folder: Path) -> None:
    cv2 = need("cv2")
    random = np.random.default_rng(4)
    camera, path = np.array([[130, 0.3, 82], [0, 125, 57], [0, 0, 1]]), folder / "camera.npz"

    for model, reach in [("pinhole", 15), ("fisheye", 30), ("omni", 50)] * 5:
        terms, xi = random.uniform(0, 0.05, (1, 4)), random.uniform(0.7, 1.2) * (model == "omni")
        np.savez(path, K=camera, D=terms, xi=xi, distortion_model=model)
        options, rotation, output = draw_look(random, reach)
        rest = rotation, output, (WIDTH, HEIGHT), cv2.CV_32FC1
        if model == "omni":
            flat = cv2.omnidir.RECTIFY_PERSPECTIVE
            maps = cv2.omnidir.initUndistortRectifyMap(camera, terms, np.array([xi]), *rest, flat)
        else:
            module = cv2.fisheye if model == "fisheye" else cv2
            maps = module.initUndistortRectifyMap(camera, terms, *rest)
        compare(model, [*options, path], np.dstack(maps), 0.001)


def check_v360(folder: Path) -> None:
    """Sends ramps through the filter, so that it shows its positions."""
    if not shutil.which("ffmpeg"):
        print("skipped: ffmpeg is not installed")
        sys.exit(SKIP)
    random, size = np.random.default_rng(5), np.array([WIDTH, HEIGHT])
    ramps = np.array(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), "<u2") * 256
    frames = ramps.tobytes()
    circle = f"fisheye:iv_fov=200:ih_fov={200 * WIDTH / HEIGHT}"

    for lens, reach, field in [("equirect", 170, 0), (circle, 30, 200)] * 5:
        options, _, output = draw_look(random, reach)
        look = ":".join(str(option)[2:] for option in options).replace("fov", "h_fov")
        down = np.degrees(2 * np.arctan(HEIGHT / 2 / output[1, 1]))
        command = f"ffmpeg -v error -f rawvideo -pix_fmt gray16le -s {WIDTH}x{HEIGHT} -i - -vf"
        command += f" v360={lens}:output=flat:w={WIDTH}:h={HEIGHT}:{look}:v_fov={down}"
        raw = subprocess.check_output([*command.split(), "-f", "rawvideo", "-"], input=frames)
        shown = np.frombuffer(raw, "<u2")
        positions = np.dstack(shown.reshape(ramps.shape) / 256)
        # At the seam and the poles a ramp jumps.
        jumps = np.abs(np.gradient(positions[..., 0], axis=(0, 1))).max(axis=0) > 3
        positions[jumps | ((positions < 2) | (positions > size - 3)).any(axis=2)] = np.nan
        compare(lens, [*options, f"--input-fov={field}"], positions, 0.6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        globals()["check_" + sys.argv[1]](Path(scratch))
