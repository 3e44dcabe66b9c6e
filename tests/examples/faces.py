#!/usr/bin/python3
"""Finds the faces of a video with YuNet, and hides them or passes them through a second model.

It needs ONNX Runtime, and a YuNet file that takes any size, such as yunet_n_dynamic.onnx of
libfacedetection.train. The result is a Matroska file with the video's sound.
"""
import argparse
import os
import sys
from collections.abc import Iterator
from typing import Any, TypeAlias

import gi
import numpy as np
import numpy.typing as npt
import onnxruntime

gi.require_version("Gst", "1.0")
gi.require_version("GstHf", "1.0")
from gi.repository import Gst, GstHf  # noqa: E402

Floats: TypeAlias = npt.NDArray[np.float32]

SIDE = 640
STRIDES = 8, 16, 32
LEAST_SCORE = 0.6

# YuNet takes levels from 0 to 255, hence a std of 1/255.
DETECT = f"hiptensor name=detect width={SIDE} height={SIDE} channels=bgr std=<{1 / 255}>"
HIDE = "hipblur regions=inside margin=0.2 feather=0.1 hold=500000000 when-empty=whole-frame"
CHANGE = "hiptensor name=change source=regions template=ffhq mean=<0.5> std=<0.5> feather=0.3"
VIDEO = """
    filesrc name=source ! decodebin name=decoder
    queue name=video ! hipresize video-direction=auto ! video/x-raw,interlace-mode=progressive
    ! {} ! {} ! hipresize ! video/x-raw,format=I420,colorimetry=bt709
    ! vp8enc deadline=1 target-bitrate=5000000 ! queue ! matroskamux name=muxer ! filesink name=sink
"""
AUDIO = "queue ! audioconvert ! audioresample ! vorbisenc ! queue"


def find_faces(outputs: list[Floats]) -> Iterator[tuple[Floats, float, Floats]]:
    """Gives each face's box, score and landmarks, from YuNet's outputs for one picture."""
    found = []
    for level, stride in enumerate(STRIDES):
        kinds, objects, boxes, points = (output[0] for output in outputs[level::len(STRIDES)])
        scores = np.sqrt((kinds * objects).clip(0, 1))[:, 0]
        for index in np.flatnonzero(scores >= LEAST_SCORE):
            cell = np.array(divmod(index, SIDE // stride))[::-1]
            center, size = (cell + boxes[index, :2]) * stride, np.exp(boxes[index, 2:]) * stride
            landmarks = (cell + points[index].reshape(5, 2)) * stride
            found.append((float(scores[index]), center, size, landmarks))

    centers: list[Floats] = []
    for score, center, size, points in sorted(found, key=lambda face: -face[0]):
        if all((abs(center - other) > size / 4).any() for other in centers):
            centers.append(center)
            yield np.append(center - size / 2, size), score, points


def infer(model: Any, pictures: Floats) -> list[Floats]:
    return list(model.run(None, {model.get_inputs()[0].name: pictures}))


def detect(model: Any, batch: GstHf.Batch) -> None:
    for box, score, points in find_faces(infer(model, np.from_dlpack(batch.host_input))):
        batch.add_region(0, "face", box, confidence=score, landmarks=points)


def change(model: Any, batch: GstHf.Batch) -> None:
    faces = np.from_dlpack(batch.host_input)
    batch.paste(np.concatenate([infer(model, face[None])[0] for face in faces]))


def link_stream(decoder: Gst.Element, pad: Gst.Pad) -> None:
    pipeline, kind = decoder.get_parent(), pad.query_caps().get_structure(0).get_name()
    if kind.startswith("video/"):
        pad.link(pipeline.get_by_name("video").get_static_pad("sink"))
    elif kind.startswith("audio/"):
        branch = Gst.parse_bin_from_description(AUDIO, True)
        pipeline.add(branch)
        branch.link_pads("src", pipeline.get_by_name("muxer"), "audio_%u")
        branch.sync_state_with_parent()
        pad.link(branch.get_static_pad("sink"))


def require_video(decoder: Gst.Element) -> None:
    if not decoder.get_parent().get_by_name("video").get_static_pad("sink").is_linked():
        error = Gst.StreamError.FAILED
        decoder.message_full(Gst.MessageType.ERROR, error.quark(), error, "The file has no video.",
                             None, __file__, "require_video", 0)


def build(args: argparse.Namespace) -> Gst.Pipeline:
    pipeline = Gst.parse_launch(VIDEO.format(DETECT, CHANGE if args.model else HIDE))
    pipeline.get_by_name("source").props.location = args.video
    pipeline.get_by_name("sink").props.location = args.output
    pipeline.get_by_name("decoder").connect("pad-added", link_stream)
    pipeline.get_by_name("decoder").connect("no-more-pads", require_video)

    yunet = onnxruntime.InferenceSession(args.yunet)
    GstHf.serve(pipeline.get_by_name("detect"), lambda batch: detect(yunet, batch))
    if args.model:
        model = onnxruntime.InferenceSession(args.model)
        pipeline.get_by_name("change").set_properties(width=args.size, height=args.size)
        GstHf.serve(pipeline.get_by_name("change"), lambda batch: change(model, batch))
    return pipeline


def play(pipeline: Gst.Pipeline) -> None:
    kinds = Gst.MessageType.EOS | Gst.MessageType.ERROR | Gst.MessageType.WARNING
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:  # short waits let Ctrl-C through
            message = pipeline.get_bus().timed_pop_filtered(Gst.SECOND // 10, kinds)
            if message and message.type == Gst.MessageType.WARNING:
                print(message.parse_warning()[0].message, file=sys.stderr)
            elif message and message.type == Gst.MessageType.ERROR:
                sys.exit(message.parse_error()[0].message)
            elif message:
                return
    finally:
        pipeline.set_state(Gst.State.NULL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yunet", help="the detector's .onnx file")
    parser.add_argument("video")
    parser.add_argument("output", help="a .mkv file that does not exist yet")
    parser.add_argument("--model", help="an .onnx file from a face to a face: NCHW RGB, -1 to 1")
    parser.add_argument("--size", type=int, default=512, help="the side of that model's input")
    args = parser.parse_args()
    for path in args.yunet, args.video, args.model:
        if path and not os.path.isfile(path):
            parser.error(f"{path} is not a file")
    if os.path.exists(args.output):
        parser.error(f"{args.output} exists already")

    Gst.init(None)
    try:
        play(build(args))
    finally:
        if os.path.exists(args.output) and not os.path.getsize(args.output):
            os.remove(args.output)


if __name__ == "__main__":
    main()
