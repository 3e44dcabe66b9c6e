#!/usr/bin/python3
"""Runs the examples and looks at their frames; and calls the library from Python."""
import os
import runpy
import subprocess
import tempfile
import unittest
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import gi
import numpy as np

gi.require_version("Gst", "1.0")
gi.require_version("GstHf", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import GLib, Gst, GstHf, GstVideo  # noqa: E402

Gst.init(None)
numpy_faces = runpy.run_path(str(Path(__file__).with_name("numpy-faces.py")))

SIDE = 200
CAPS = f"video/x-raw,format=RGB,width={SIDE},height={SIDE},framerate=25/1"
SOURCE = f"appsrc name=frames format=time caps={CAPS}"
SINK = "appsink name=output async=false sync=false wait-on-eos=false"


def grey_frame(number):
    frame = Gst.Buffer.new_wrapped(bytes([40]) * (SIDE * SIDE * 3))
    frame.pts = number * Gst.SECOND // 25
    return frame


def play(pipeline, frames):
    results = []

    def keep(sink):
        frame = sink.emit("pull-sample").get_buffer()
        pixels = np.frombuffer(frame.extract_dup(0, frame.get_size()), np.uint8)
        results.append(pixels.reshape(SIDE, SIDE, 3))
        return Gst.FlowReturn.OK

    pipeline.get_by_name("output").set_property("emit-signals", True)
    pipeline.get_by_name("output").connect("new-sample", keep)
    pipeline.set_state(Gst.State.PAUSED)
    for frame in frames:
        pipeline.get_by_name("frames").emit("push-buffer", frame)
    pipeline.get_by_name("frames").emit("end-of-stream")
    numpy_faces["play"](pipeline)
    return results


class Examples(unittest.TestCase):
    def test_the_square_moves(self):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([os.environ["MOVING_LAYER"], "filesink location=out.rgb"],
                           cwd=folder, check=True)
            frames = np.fromfile(Path(folder, "out.rgb"), np.uint8).reshape(60, 240, 320, 3)
        for number, frame in enumerate(frames):
            rows, columns = np.nonzero(frame[:, :, 0] == 255)
            self.assertEqual((columns.mean(), rows.mean()), (4 * number + 23.5, 96 + 23.5))

    def test_numpy_changes_the_faces_and_nothing_else(self):
        frames = [grey_frame(number) for number in range(3)]
        GstVideo.buffer_add_video_region_of_interest_meta(frames[0], "face", 30, 30, 40, 40)
        region = GstVideo.buffer_add_video_region_of_interest_meta(frames[2], "face", 0, 0, 1, 1)
        GstHf.region_set_landmarks(region, [140, 140, 160, 140, 150, 151, 142, 163, 158, 163])

        by_box, without, by_landmarks = play(numpy_faces["build"](SOURCE, SINK), frames)
        self.assertTrue((by_box[50, 50] == 215).all() and (by_box[82:] == 40).all())
        self.assertTrue((without == 40).all())
        self.assertTrue((by_landmarks[150, 150] == 215).all() and (by_landmarks[:100] == 40).all())


def fake_yunet(picture):
    """Finds one face twice: 64 pixels wide about (328, 328), with upright landmarks."""
    outputs = [np.zeros((1, (640 // stride) ** 2, width), np.float32)
               for width in (1, 1, 4, 10) for stride in (8, 16, 32)]
    for cell in 20 * 40 + 20, 20 * 40 + 21:
        outputs[1][0, cell] = outputs[4][0, cell] = 1
        outputs[7][0, cell] = 20.5 - cell % 40, 0.5, np.log(4), np.log(4)
        outputs[10][0, cell] = -0.5, 0, 1.5, 0, 0.5, 1, -0.3, 2, 1.3, 2
    return outputs


def fake_session(path):
    model = fake_yunet if path.endswith("yunet") else lambda face: [-face]
    return SimpleNamespace(get_inputs=lambda: [SimpleNamespace(name="x")],
                           run=lambda names, inputs: model(inputs["x"]))


class Faces(unittest.TestCase):
    def run_example(self, *options):
        """Returns the grey frames of a chequered clip, before and after."""
        with tempfile.TemporaryDirectory() as folder:
            def launch(line):
                subprocess.run(["gst-launch-1.0", "-q", *line.split()], cwd=folder, check=True)

            launch("videotestsrc pattern=checkers-2 num-buffers=3 ! videoconvert ! video/x-raw,"
                   "format=I420,width=160,height=160 ! matroskamux name=m ! filesink location=in"
                   " audiotestsrc num-buffers=5 ! m.")
            paths = [str(Path(folder, name)) for name in ("yunet", "in", "a ! b.mkv", "model")]
            for path in paths[0], paths[3]:
                Path(path).touch()
            arguments = ["", *paths[:3], *(paths[3] if word is None else word for word in options)]
            runtime = SimpleNamespace(InferenceSession=fake_session)
            with mock.patch.dict("sys.modules", onnxruntime=runtime):
                with mock.patch("sys.argv", arguments):
                    runpy.run_path(str(Path(__file__).with_name("faces.py")), run_name="__main__")

            Path(paths[2]).rename(Path(folder, "out"))
            for name in "in", "out":
                launch(f"filesrc location={name} ! decodebin name=d d. ! video/x-raw ! queue"
                       f" ! videoconvert ! video/x-raw,format=GRAY8 ! filesink location={name}.gray"
                       f" d. ! audio/x-raw ! queue ! filesink location={name}.sound")
            self.assertGreater(Path(folder, "out.sound").stat().st_size, 10000)
            return [np.fromfile(Path(folder, name), np.uint8).reshape(3, 160, 160).astype(int)
                    for name in ("in.gray", "out.gray")]

    def test_it_hides_the_face(self):
        _, out = self.run_example()
        self.assertLess(out[:, 76:88, 76:88].std(), out[:, :40].std() / 4)

    def test_it_passes_the_face_through_a_model(self):
        before, out = self.run_example("--model", None, "--size", "64")
        for part, sign in (np.s_[:, 79:86, 79:86], -1), (np.s_[:, :40], 1):
            self.assertGreater(sign * np.corrcoef(before[part].flat, out[part].flat)[0, 1], 0.8)


class Bindings(unittest.TestCase):
    def test_arrays_become_layers(self):
        picture = Gst.Buffer.new_wrapped(np.full((3, 5, 3), 240, np.float32).tobytes())
        mask = Gst.Buffer.new_wrapped(np.full((3, 5), 51, np.uint8).tobytes())
        layer = GstHf.Layer.new(picture, GstVideo.VideoFormat.RGB, GstHf.SampleType.FLOAT32, 5, 3)
        layer.set_mask(mask, GstHf.SampleType.UINT8, 5, 3)
        layer.set_matrix([1, 0, -10, 0, 1, -20])
        layer.set_alpha(0.5)
        frame = grey_frame(0)
        layer.attach(frame)

        [result] = play(Gst.parse_launch(f"{SOURCE} ! hipcomposite ! {SINK}"), [frame])
        expected = np.full((SIDE, SIDE, 3), 40)
        expected[20:23, 10:15] = 60
        np.testing.assert_array_equal(result, expected)

    def test_a_host_frame_has_no_crop_meta_and_is_not_lent(self):
        frame = grey_frame(0)
        self.assertEqual((GstHf.crop_get_index(frame), GstHf.crop_get_matrix(frame)), (-1, []))
        with self.assertRaisesRegex(GLib.Error, "not in the device memory"):
            GstHf.DeviceFrame.borrow(frame, Gst.Caps.from_string(CAPS), Gst.MapFlags.READ, 0)


if __name__ == "__main__":
    unittest.main()
