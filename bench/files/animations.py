"""Times a sheet to GIF, APNG and WebP beside ffmpeg and Pillow, as whole processes."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pack import HERE, ROOT, Command, run
from PIL import Image, ImageSequence

FPS = 25
GREY = "#202020"
LEAST_DECIBELS = 35

Frames = NDArray[np.float32]


def over_grey(frames: list[Image.Image]) -> Frames:
    ground = Image.new("RGBA", frames[0].size, GREY)
    return np.array([Image.alpha_composite(ground, frame) for frame in frames], np.float32)[..., :3]


def decoded(path: Path) -> Frames:
    """A frame for each tick, since an encoder may merge frames that are alike."""
    frames = []
    for frame in ImageSequence.Iterator(Image.open(path)):
        picture = frame.convert("RGBA")
        frames += [picture] * round(frame.info["duration"] * FPS / 1000)
    return over_grey(frames)


def peer_command(sheet: Path, grid: str, output: Path) -> tuple[str, Command]:
    if output.suffix != ".gif":
        return "Pillow", [sys.executable, HERE / "pillow_animate.py", sheet, grid, output]
    width, height = Image.open(sheet).size
    count = np.prod([int(side) for side in grid.split("x")])
    graph = (
        f"color={GREY}:{width}x{height}:r={FPS}/{count},format=rgb24[ground];"
        f"[ground][0]overlay=format=rgb:shortest=1,untile={grid},split[a][b];"
        "[a]palettegen[palette];[b][palette]paletteuse=dither=none"
    )
    return "ffmpeg", ["ffmpeg", "-v", "error", "-y", "-i", sheet, "-lavfi", graph, output]


def compare(kineo: Path, sheet: Path, grid: str, scratch: Path, runs: int) -> None:
    count = np.prod([int(side) for side in grid.split("x")])
    render: Command = [kineo, "render", sheet, f"--grid={grid}", f"--frames={count}"]
    run([*render, "-o", f"{scratch}/frames/"])
    frames = sorted((scratch / "frames").glob("*.png"))
    truth = over_grey([Image.open(frame).convert("RGBA") for frame in frames])
    print(f"\n| {sheet.name} to | Peer | Its ms, kB, dB | Kineo's | Ratio |\n|---|---|---|---|---|")
    for suffix in ("gif", "apng", "webp"):
        outputs = [scratch / f"{name}.{suffix}" for name in ("peer", "kineo")]
        peer, theirs = peer_command(sheet, grid, outputs[0])
        ground = ["--background", GREY] if suffix == "gif" else []
        ours = [*render, f"--fps={FPS}", *ground, "-o", outputs[1]]
        # In turns, so that a busy spell slows both.
        best = np.min([[run(it).wall_seconds for it in (theirs, ours)] for _ in range(runs)], 0)
        cells = []
        for output, seconds in zip(outputs, best, strict=True):
            error = np.square(decoded(output) - truth).mean()
            decibels = 10 * np.log10(255**2 / error) if error else np.inf
            if decibels < LEAST_DECIBELS:
                sys.exit(f"{output.name} is another picture: {decibels:.1f} dB")
            cells.append(f"{seconds * 1e3:.0f}, {output.stat().st_size / 1e3:.0f}, {decibels:.1f}")
        print(f"| {suffix} | {peer} | {cells[0]} | {cells[1]} | {best[0] / best[1]:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheet", type=Path, default=ROOT / "samples/fire.png")
    parser.add_argument("--grid", default="8x8", help="it must divide the sheet")
    parser.add_argument("--kineo", type=Path, default=ROOT / "target/release/kineo")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(arguments.kineo, arguments.sheet, arguments.grid, Path(scratch), arguments.runs)


if __name__ == "__main__":
    main()
