#!/usr/bin/python3
"""Runs the examples and looks at their frames; and calls the library from Python."""
import os
import runpy
import subprocess
import tempfile
import unittest
from pathlib import Path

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
