#!/usr/bin/python3
"""Times four faces of a 4K frame through a Python handler that returns its input."""

import statistics
import sys
import time

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstHf", "1.0")
from gi.repository import Gst, GstHf  # noqa: E402

LAPS, LAP_FRAMES = 6, 1000
# imagefreeze repeats one frame on the GPU, with its regions. That frame is shared, so it is copied.
LINE = f"""videotestsrc pattern=snow num-buffers=1 ! video/x-raw,format=NV12,width=3840,height=2160
    ! hipblur require-gpu=true ! hiptensor name=detect width=3840 height=2160 type=uint8
    ! imagefreeze num-buffers={LAPS * LAP_FRAMES}
    ! hiptensor name=faces source=regions width=512 height=512 feather=0.3 ! fakesink name=sink"""


def detect(batch: GstHf.Batch) -> None:
    for face in range(4):
        batch.add_region(0, "face", (300 + 900 * face, 400 + 300 * face, 512, 512))


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(LINE)
    counts: list[int] = []
    times: list[float] = []

    def echo(batch: GstHf.Batch) -> None:
        counts.append(len(batch))
        if len(counts) % LAP_FRAMES == 0:  # a download waits for the GPU
            pipeline.get_by_name("sink").props.last_sample.get_buffer().extract_dup(0, 1)
            times.append(time.perf_counter())
        batch.paste(batch.input)

    GstHf.serve(pipeline.get_by_name("detect"), detect)
    GstHf.serve(pipeline.get_by_name("faces"), echo)
    pipeline.set_state(Gst.State.PLAYING)
    ends = Gst.MessageType.EOS | Gst.MessageType.ERROR
    message = pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, ends)
    pipeline.set_state(Gst.State.NULL)
    if message.type == Gst.MessageType.ERROR:
        sys.exit(message.parse_error()[0].message)
    if counts != [4] * LAPS * LAP_FRAMES:
        sys.exit("Faces are missing")

    lap = statistics.median(end - start for start, end in zip(times, times[1:]))
    name = "four 512x512 faces from 4K NV12, through a Python handler and back"
    print(f"pipelines\t{name}\t{lap / LAP_FRAMES * 1e6:.1f}")


if __name__ == "__main__":
    main()
