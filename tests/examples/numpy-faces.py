#!/usr/bin/python3
"""Takes face crops from an appsink, changes them with NumPy, and gives them back.

    numpy-faces.py 'filesrc location=in.mkv ! decodebin ! videoconvert ! facedetect display=false'

The argument is a pipeline that ends in frames with face regions. An optional second one takes the
result; its sink needs async=false.
"""
import sys

import gi
import numpy as np
import numpy.typing as npt

gi.require_version("Gst", "1.0")
gi.require_version("GstHf", "1.0")
from gi.repository import Gst, GstHf  # noqa: E402

SIZE = 128  # GStreamer pads rows to a multiple of 4 bytes, which these are
SCREEN = "videoconvert ! autovideosink async-handling=true"
PIPELINE = """
    {source} ! hipfacecrop name=f size={size}
    f.src ! queue ! m.sink
    f.crops ! queue ! appsink name=crops emit-signals=true sync=false
    appsrc name=results format=time ! m.crops
    hiplayermux name=m crops::feather=0.3 ! hipcomposite ! {sink}
"""


def model(face: npt.NDArray[np.uint8]) -> npt.NDArray[np.uint8]:
    """Stands for a network: SIZE x SIZE x RGB in, and the same out."""
    return np.invert(face)


def change_crop(crops: Gst.Element, results: Gst.Element) -> Gst.FlowReturn:
    sample = crops.emit("pull-sample")
    if sample is None:
        return Gst.FlowReturn.OK
    crop = sample.get_buffer()
    index, matrix = GstHf.crop_get_index(crop), GstHf.crop_get_matrix(crop)
    print(f"{crop.pts / Gst.SECOND:.3f} s, face {index}: {np.round(matrix, 3).tolist()}")

    face = np.frombuffer(crop.extract_dup(0, crop.get_size()), np.uint8).reshape(SIZE, SIZE, 3)
    result = Gst.Buffer.new_wrapped(model(face).tobytes())
    result.pts = crop.pts  # with their order, this is what takes results to their faces
    results.emit("push-sample", Gst.Sample.new(result, sample.get_caps(), None, None))
    return Gst.FlowReturn.OK


def build(source: str, sink: str = SCREEN) -> Gst.Pipeline:
    pipeline = Gst.parse_launch(PIPELINE.format(source=source, size=SIZE, sink=sink))
    results = pipeline.get_by_name("results")
    pipeline.get_by_name("crops").connect("new-sample", change_crop, results)
    return pipeline


def play(pipeline: Gst.Pipeline) -> None:
    ends = Gst.MessageType.EOS | Gst.MessageType.ERROR
    pipeline.set_state(Gst.State.PLAYING)
    end = None
    while end is None:  # short waits let Ctrl-C through
        end = pipeline.get_bus().timed_pop_filtered(Gst.SECOND // 10, ends)
    pipeline.set_state(Gst.State.NULL)
    if end.type == Gst.MessageType.ERROR:
        sys.exit(end.parse_error()[0].message)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    Gst.init(None)
    play(build(*sys.argv[1:]))
