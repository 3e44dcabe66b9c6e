#!/usr/bin/python3
"""hiptensor from Python, with NumPy as the model and as the float64 reference."""
import gc
import itertools
import os
import sys
import unittest

import gi
import numpy as np

gi.require_version("Gst", "1.0")
gi.require_version("GstHf", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import GLib, Gst, GstHf, GstVideo  # noqa: E402

Gst.init(None)
TWINS = ["cpu", "hip"] if os.environ.get("HIPFILTERS_REQUIRE_GPU") == "1" else ["cpu"]
NOISE = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)


class PipelineError(Exception):
    pass


def frame_of(pixels, *boxes):
    frame = Gst.Buffer.new_wrapped(pixels.tobytes())
    frame.pts = 7
    for box in boxes:
        GstVideo.buffer_add_video_region_of_interest_meta(frame, "face", *box)
    return frame


def run(line, frame, *handlers, caps="format=RGB,width=64,height=48"):
    """The elements named t0, t1 and so on get the handlers. Returns the frame that comes out."""
    pipeline = Gst.parse_launch(
        f"appsrc name=src format=time caps=video/x-raw,{caps},framerate=25/1 ! {line}"
        " ! appsink name=sink sync=false wait-on-eos=false"
    )
    for number, handler in enumerate(handlers):
        GstHf.serve(pipeline.get_by_name(f"t{number}"), handler)
    pipeline.set_state(Gst.State.PLAYING)
    pipeline.get_by_name("src").emit("push-buffer", frame)
    pipeline.get_by_name("src").emit("end-of-stream")
    kinds = Gst.MessageType.EOS | Gst.MessageType.ERROR
    message = pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, kinds)
    sample = pipeline.get_by_name("sink").emit("try-pull-sample", 0)
    pipeline.set_state(Gst.State.NULL)
    if message.type == Gst.MessageType.ERROR:
        assert sample is None, "a frame went on after its handler had failed"
        raise PipelineError(message.parse_error().gerror.message)
    return sample.get_buffer()


def pixels_of(frame):
    return np.frombuffer(frame.extract_dup(0, frame.get_size()), np.uint8).reshape(NOISE.shape)


def array_of(batch):
    return np.from_dlpack(batch.host_input)


def tensor_of(line, frame, **options):
    return array_of(GstHf.buffer_get_batch(run(line, frame, **options)))


def cubic(x, b, c):
    near = (12 - 9 * b - 6 * c) * x**3 + (-18 + 12 * b + 6 * c) * x**2 + 6 - 2 * b
    far = (-b - 6 * c) * x**3 + (6 * b + 30 * c) * x**2 - (12 * b + 48 * c) * x + 8 * b + 24 * c
    return np.where(x < 1, near, np.where(x < 2, far, 0))


KERNELS = {
    "bilinear": lambda x: np.maximum(1 - x, 0),
    "bicubic": lambda x: cubic(x, 0, 0.5),
    "mitchell": lambda x: cubic(x, 1 / 3, 1 / 3),
    "lanczos": lambda x: np.sinc(x) * np.sinc(x / 3) * (x < 3),
}


def resize_axis(size, count, method, antialias):
    ratio, taps = size / count, np.arange(-size, 2 * size)
    distance = abs(taps - ((np.arange(count)[:, None] + 0.5) * ratio - 0.5))
    if method == "area":
        weights = np.clip((ratio + 1) / 2 - distance, 0, min(ratio, 1))
    else:
        weights = KERNELS[method](distance / (max(ratio, 1) if antialias else 1))
    return weights / weights.sum(1, keepdims=True) @ np.eye(size)[np.clip(taps, 0, size - 1)]


def resize(pixels, width, height, method="bilinear", antialias=True):
    down = resize_axis(pixels.shape[0], height, method, antialias)
    across = resize_axis(pixels.shape[1], width, method, antialias)
    return np.einsum("yj,jic,xi->yxc", down, pixels, across, optimize=True).clip(0, 255)


class Input(unittest.TestCase):
    def test_each_filter_follows_its_definition(self):
        for twin, method, antialias, size in itertools.product(
            TWINS, [*KERNELS, "area"], [True, False], [(23, 13), (90, 20)]
        ):
            line = f"{twin}tensor width={size[0]} height={size[1]} sizing-policy=none layout=nhwc"
            [slot] = tensor_of(f"{line} method={method} antialias={antialias}", frame_of(NOISE))
            expected = resize(NOISE, *size, method, antialias)
            np.testing.assert_allclose(slot * 255, expected, atol=0.03, err_msg=line + method)

    def test_layouts_types_and_channels(self):
        picks = {"rgb": NOISE, "bgr": NOISE[..., ::-1], "gray": NOISE @ [[0.299], [0.587], [0.114]]}
        for twin, layout, kind, channels in itertools.product(
            TWINS, ["nchw", "nhwc"], ["float32", "float16", "uint8"], picks
        ):
            mean = [0.4] if channels == "gray" else [0.1, 0.2, 0.3]
            line = f"{twin}tensor width=64 height=48 layout={layout} type={kind}"
            line += f" channels={channels}"
            [slot] = tensor_of(f"{line} mean=<{str(mean)[1:-1].replace(' ', '')}> std=<0.5>",
                               frame_of(NOISE))
            self.assertEqual(slot.dtype, kind)
            slot = slot if layout == "nhwc" else slot.transpose(1, 2, 0)
            expected = picks[channels] if kind == "uint8" else (picks[channels] / 255 - mean) / 0.5
            bound = {"float32": 1e-6, "float16": 2**-11 + 1e-6, "uint8": 0.5001}[kind]
            np.testing.assert_allclose(slot, expected, rtol=0, atol=bound, err_msg=line)

    def test_ten_bits_are_not_rounded_to_eight(self):
        luma = np.arange(64, 64 + 64 * 12, dtype=np.uint16).reshape(12, 64)
        planes = np.vstack([luma, np.full((6, 64), 512, np.uint16)]) << 6
        for twin in TWINS:
            [slot] = tensor_of(f"{twin}tensor width=64 height=12", frame_of(planes),
                               caps="format=P010_10LE,width=64,height=12")
            np.testing.assert_allclose(slot, np.stack([(luma - 64) / 876] * 3), atol=1e-6)

    def test_the_letterbox_and_its_matrix(self):
        for twin in TWINS:
            line = f"{twin}tensor width=32 height=32 valign=1 border-color=0xff727272 layout=nhwc"
            batch = GstHf.buffer_get_batch(run(line, frame_of(NOISE)))
            np.testing.assert_allclose(array_of(batch)[0, :8] * 255, 114, atol=1e-4)
            picture = array_of(batch)[0, 8:] * 255
            np.testing.assert_allclose(picture, resize(NOISE, 32, 24), atol=0.01)
            np.testing.assert_allclose(batch.matrix(0), [0.5, 0, -0.25, 0, 0.5, 7.75])
            self.assertEqual((len(batch), batch.timestamp(0), batch.region(0)), (1, 7, None))

    def test_each_region_has_a_slot(self):
        for twin in TWINS:
            line = f"{twin}tensor source=regions width=12 height=12 margin=0.25 type=uint8"
            line += " layout=nhwc"
            batch = GstHf.buffer_get_batch(run(line, frame_of(NOISE, (4, 6, 8, 8), (30, 20, 8, 8))))
            np.testing.assert_array_equal(array_of(batch), [NOISE[4:16, 2:14], NOISE[18:30, 28:40]])
            self.assertEqual(batch.region(1), (1, 0, "face", (30, 20, 8, 8)))
            self.assertIsNone(GstHf.buffer_get_batch(run(line, frame_of(NOISE))))

    def test_a_held_tensor_outlives_its_pipeline(self):
        for twin in TWINS:
            held = []
            run(f"{twin}tensor name=t0 width=64 height=48 type=uint8 layout=nhwc", frame_of(NOISE),
                lambda batch: held.append(array_of(batch)))
            gc.collect()
            np.testing.assert_array_equal(held[0][0], NOISE)

    def test_the_input_is_on_the_elements_device(self):
        for twin in TWINS:
            batch = GstHf.buffer_get_batch(run(f"{twin}tensor width=8 height=4", frame_of(NOISE)))
            self.assertIn(batch.input.__dlpack_device__()[0], [1] if twin == "cpu" else [2, 10])
            self.assertEqual(batch.input.shape, (1, 3, 4, 8))
            with self.assertRaisesRegex(GLib.Error, "only during the process signal"):
                batch.paste(batch.input)


class Answers(unittest.TestCase):
    def test_a_detection_is_aligned_and_pasted_back(self):
        def detect(batch):
            points = np.array([[12.25, 16.25], [12.25, 8.25]])
            batch.add_region(0, "face", (5, 9, 8, 8), 0.75, points)

        def invert(batch):
            self.assertEqual(batch.region(0).box, (10, 10, 16, 16))
            crops = array_of(batch)
            np.testing.assert_allclose(crops[0] * 255, np.rot90(NOISE[9:25, 25:41], -1), atol=0.01)
            batch.paste(1 - crops)

        for twin in TWINS:
            out = run(
                f"{twin}tensor name=t0 width=32 height=32 ! {twin}tensor name=t1 source=regions"
                " min-confidence=0.7 width=16 height=16 layout=nhwc"
                " template-points=<-0.0625,0,0.9375,0>",
                frame_of(NOISE), detect, invert,
            )
            expected = NOISE.copy()
            expected[9:25, 25:41] = 255 - NOISE[9:25, 25:41]
            np.testing.assert_array_equal(pixels_of(out), expected)

    def test_the_input_goes_back_unchanged(self):
        for twin, options in itertools.product(TWINS, [
            "mean=<0.485,0.456,0.406> std=<0.229,0.224,0.225> channels=bgr",
            "type=float16 layout=nhwc", "type=uint8",
        ]):
            for take in lambda batch: batch.input, array_of:
                out = run(f"{twin}tensor name=t0 width=64 height=64 {options}", frame_of(NOISE),
                          lambda batch: batch.paste(take(batch)))
                np.testing.assert_array_equal(pixels_of(out), NOISE)

    def test_any_size_and_strides_with_a_mask_and_wild_values(self):
        picture = np.empty((3, 5, 7, 1), np.float32).transpose(3, 0, 2, 1)[:, :, ::-1]
        picture[0] = np.array([np.nan, 9, -np.inf])[:, None, None]
        mask = np.array([[[0.0, 0, 0, 0, 7, 7, 7, 7]]])
        for twin in TWINS:
            out = pixels_of(run(f"{twin}tensor name=t0 width=32 height=24", frame_of(NOISE),
                                lambda batch: batch.paste(picture, mask)))
            np.testing.assert_array_equal(out[:, :12], NOISE[:, :12])
            self.assertTrue((out[:, 52:] == [0, 255, 0]).all())

    def test_the_mask_loses_its_bars(self):
        mask = np.zeros((1, 32, 32), np.float32)
        mask[0, :16] = 1
        for twin in TWINS:
            out = pixels_of(run(
                f"{twin}tensor name=t0 width=64 height=64 ! {twin}blur regions=outside style=fill",
                frame_of(NOISE), lambda batch: batch.set_mask(mask),
            ))
            np.testing.assert_array_equal(out[:23], NOISE[:23])
            self.assertFalse(out[25:].any())

    def test_a_mistake_stops_the_frame_and_is_named(self):
        def ignoring_the_refusal(batch):
            with self.assertRaises(GLib.Error):
                batch.paste(np.zeros((1, 3, 0, 4), np.float32))

        floats = np.zeros((1, 3, 4, 4), np.float32)
        for twin, (handler, words) in itertools.product(TWINS, [
            (lambda batch: 1 / 0, "ZeroDivisionError"),
            (lambda batch: sys.exit(), "SystemExit"),
            (lambda batch: batch.paste(np.vstack([floats] * 2)), r"\(2, 3, 4, 4\).*\(1, 3, height"),
            (lambda batch: batch.paste(floats.transpose(0, 2, 3, 1)), r"shape \(1, 4, 4, 3\)"),
            (lambda batch: batch.paste(floats[0]), r"shape \(3, 4, 4\)"),
            (lambda batch: batch.paste(floats.astype(np.int32)), "are int32"),
            (lambda batch: batch.paste(floats.astype(np.uint8)), "are uint8"),
            (lambda batch: batch.paste(floats, floats), "The masks have the shape"),
            (lambda batch: batch.paste([1, 2]), "list is no tensor"),
            (lambda batch: floats, "batch.paste"),
            (lambda batch: batch.add_region(1, "face", (0, 0, 1, 1)), "no slot 1"),
            (lambda batch: batch.add_region(0, "face", (0, np.nan, 1, 1)), "finite"),
            (ignoring_the_refusal, "sides from 1"),
        ]):
            with self.assertRaisesRegex(PipelineError, words):
                run(f"{twin}tensor name=t0 width=8 height=8", frame_of(NOISE), handler)

    @unittest.skipUnless("hip" in TWINS, "there is no GPU")
    def test_a_gpu_tensor_is_refused_on_the_cpu(self):
        on_gpu = GstHf.buffer_get_batch(run("hiptensor width=8 height=8", frame_of(NOISE))).input
        with self.assertRaisesRegex(PipelineError, "device 0, and the batch is on the host"):
            run("cputensor name=t0", frame_of(NOISE), lambda batch: batch.paste(on_gpu))
        with self.assertRaisesRegex((RuntimeError, BufferError), "device"):
            np.from_dlpack(on_gpu)


if __name__ == "__main__":
    unittest.main()
