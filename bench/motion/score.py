"""Keeps every 4th frame of each sheet, and scores how well motion vectors rebuild the rest."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent.parent
STRIDE = 4

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]
Flow = Callable[[Bytes, Bytes], Floats]


@dataclass
class Kineo:
    program: Path
    scratch: Path

    def run(self, *arguments: str | Path) -> bytes:
        return subprocess.run([self.program, *arguments], check=True, capture_output=True).stdout

    def frames(self, sheet: Path, *flags: str) -> Floats:
        """Straight RGBA from 0 to 1."""
        info = json.loads(self.run("info", sheet, "--json", *flags))
        raw = np.frombuffer(self.run("render", sheet, "-o", "-", *flags), np.uint8)
        size = (info["cell_height"], info["cell_width"])
        return np.asarray(raw.reshape(-1, *size, 4) / 255, np.float32)

    def bake(self, sheet: Path, count: int, given: int) -> tuple[list[Floats], float]:
        """Each key's vectors in pixels with y down, and the seconds that the command took."""
        output, cells = self.scratch / "keys.png", ",".join(map(str, range(0, count, given)))
        flags = ["--cells", cells, "--every", str(STRIDE // given), "--motion", "--force"]
        start = time.perf_counter()
        self.run("pack", sheet, *flags, "-o", output)
        seconds = time.perf_counter() - start
        keys = tomllib.loads(output.with_suffix(".kineo.toml").read_text())
        stored = self.frames(self.scratch / keys["motion"]["sheet"], "--grid", keys["grid"])
        reach = np.array([stored.shape[2], -stored.shape[1]]) * keys["motion"]["strength"]
        return list(np.asarray((stored[..., :2] * 2 - 1) * reach, np.float32)), seconds


def farneback(window: int) -> Flow:
    def flow(one: Bytes, other: Bytes) -> Floats:
        found = np.zeros((*one.shape, 2), np.float32)
        return np.asarray(
            cv2.calcOpticalFlowFarneback(one, other, found, 0.5, 8, window, 5, 5, 1.5, 0),
            np.float32,
        )

    return flow


def inverse_search(one: Bytes, other: Bytes) -> Floats:
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    return np.asarray(search.calc(one, other, np.empty(0, np.float32)), np.float32)


def looked_up(picture: Floats, shift: Floats) -> Floats:
    """`picture` at each pixel plus `shift`, bilinear and clamped."""
    places = np.indices(picture.shape[:2], np.float32)[::-1] + np.moveaxis(shift, -1, 0)
    moved = cv2.remap(picture, places[0], places[1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return np.asarray(moved, np.float32)


def traced(frames: Floats, flow: Flow, hop: int) -> list[Floats]:
    """Each key's flow to the next, followed through every `hop`th frame."""
    greys = ((frames[..., :3].mean(-1) + frames[..., 3]) * 127.5).astype(np.uint8)
    fields = []
    for key in range(0, len(frames) - STRIDE, STRIDE):
        field = np.zeros((*greys.shape[1:], 2), np.float32)
        for frame in range(key, key + STRIDE, hop):
            field += looked_up(flow(greys[frame], greys[frame + hop]), field)
        fields.append(field)
    return [*fields, fields[-1]]


def decibels(frames: Floats, fields: list[Floats], given: int) -> float:
    """PSNR of the standard shader, on frames that the baker lacked or else on the dropped ones."""
    errors = []
    for frame in range((len(frames) - 1) // STRIDE * STRIDE):
        key, past = divmod(frame, STRIDE)
        if past % (STRIDE if given == 1 else given):
            share = np.float32(past / STRIDE)
            early = looked_up(frames[key * STRIDE], fields[key] * -share)
            late = looked_up(frames[(key + 1) * STRIDE], fields[key + 1] * (1 - share))
            errors.append(np.square(early + (late - early) * share - frames[frame]).mean())
    return float(-10 * np.log10(np.mean(errors)))


def score(kineo: Kineo, sheet: Path) -> list[float]:
    """The gain over OpenCV's best when given every 1st, 2nd and 4th frame, and the time ratio."""
    frames = kineo.frames(sheet)
    frames[..., :3] *= frames[..., 3:]
    figures = []
    for given in (1, 2, STRIDE):
        flows = (farneback(15), farneback(31), inverse_search)
        peers = (traced(frames, flow, hop) for flow in flows for hop in {given, STRIDE})
        best = max(decibels(frames, fields, given) for fields in peers)
        figures.append(decibels(frames, kineo.bake(sheet, len(frames), given)[0], given) - best)
    start = time.perf_counter()
    traced(frames, farneback(15), 1)
    peer_seconds = time.perf_counter() - start
    return [*figures, kineo.bake(sheet, len(frames), 1)[1] / peer_seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheets", nargs="*", type=Path, default=[ROOT / "samples/fire.png"])
    parser.add_argument("--kineo", type=Path, default=ROOT / "target/release/kineo")
    arguments = parser.parse_args()
    print("dB over OpenCV when given every frame, every 2nd and only keys; time over Farneback's")
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for sheet in arguments.sheets:
            rows.append(score(Kineo(arguments.kineo, Path(scratch)), sheet))
            print(*(f"{figure:6.2f}" for figure in rows[-1]), sheet.name, flush=True)
    print(*(f"{statistics.mean(column):6.2f}" for column in zip(*rows, strict=True)), "mean")


if __name__ == "__main__":
    main()
