"""Times `kineo pack` beside OpenCV, as whole processes, and measures its memory on long footage."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import cv2

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
GRID = 8

Command = list[str | Path]


@dataclass
class Cost:
    wall_seconds: float
    cpu_seconds: float


def run(command: Command) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        if status != 0:
            sys.exit(process.communicate()[1])
    return Cost(wall, usage.ru_utime + usage.ru_stime)


def write_frames(sheet: Path, folder: Path, side: int, cells: range, count: int) -> None:
    """Enlarges cells of an 8x8 sheet to PNGs. Frames past those are links to them."""
    image = cv2.imread(str(sheet), cv2.IMREAD_UNCHANGED)
    if image is None or image.shape[2:] != (4,):
        sys.exit(f"{sheet} is not an RGBA image")
    height, width = (length // GRID for length in image.shape[:2])
    folder.mkdir()
    paths = [folder / f"frame_{index:04}.png" for index in range(count)]
    for path, cell in zip(paths, cells, strict=False):
        top, left = cell // GRID * height, cell % GRID * width
        frame = image[top : top + height, left : left + width]
        frame = cv2.resize(frame, (side, side), interpolation=cv2.INTER_CUBIC)
        cv2.imwrite(str(path), frame, [cv2.IMWRITE_PNG_COMPRESSION, 6])
    for index in range(len(cells), count):
        paths[index].hardlink_to(paths[index % len(cells)])


def compare_speed(kineo: Path, sheet: Path, scratch: Path, runs: int) -> None:
    frames = scratch / "frames"
    write_frames(sheet, frames, 512, range(64), 64)
    outputs = {name: scratch / f"{name}.png" for name in ("Kineo", "OpenCV")}
    commands: dict[str, Command] = {
        "Kineo": [kineo, "pack", frames, "--size", "2048", "-o", outputs["Kineo"]],
        "OpenCV": [sys.executable, HERE / "opencv_pack.py", frames, outputs["OpenCV"]],
    }
    # In turns, so that a busy spell slows both.
    rounds = [{name: run(command) for name, command in commands.items()} for _ in range(runs)]
    print(f"64 frames of 512x512 from {sheet.name} to 2048x2048, {runs} runs each")
    best = {}
    for name, output in outputs.items():
        walls = [costs[name].wall_seconds for costs in rounds]
        cpu = min(costs[name].cpu_seconds for costs in rounds)
        best[name] = min(walls)
        print(
            f"{name:8} best {best[name]:.3f} s, median {statistics.median(walls):.3f} s,"
            f" processor {cpu:.3f} s, {output.stat().st_size / 1e6:.2f} MB"
        )
    print(f"Kineo is {best['OpenCV'] / best['Kineo']:.2f} times as fast")


def measure_memory(kineo: Path, sheet: Path, scratch: Path) -> None:
    frames = scratch / "frames"
    write_frames(sheet, frames, 2048, range(0, 64, 8), 600)
    print(f"600 frames of 2048x2048 from {sheet.name}")
    for flags in ("--size 4096", "--size 4096 --trim", "--size 8192"):
        # A child's peak counts this process's size at the fork, so a small one measures it.
        timed: Command = ["time", "--format", f"{flags:20} %e s, peak %M KiB", kineo, "pack"]
        command = [*timed, frames, *flags.split(), "-o", scratch / "sheet.png"]
        notes = subprocess.run(command, check=True, capture_output=True, text=True).stderr
        print(notes.splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheet", nargs="?", type=Path, default=ROOT / "samples/fire.png")
    parser.add_argument("--kineo", type=Path, default=ROOT / "target/release/kineo")
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--memory", action="store_true", help="pack 600 frames of 2048x2048")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.memory:
            measure_memory(arguments.kineo, arguments.sheet, Path(scratch))
        else:
            compare_speed(arguments.kineo, arguments.sheet, Path(scratch), arguments.runs)


if __name__ == "__main__":
    main()
