"""The peer: packs a folder of 64 PNGs into a 2048x2048 sheet with OpenCV.

Usage: opencv_pack.py FRAMES SHEET
"""

import sys
from pathlib import Path

import cv2
import numpy as np

COLUMNS = 8
CELL = 256


def main(frames: Path, output: Path) -> None:
    sheet = np.zeros((COLUMNS * CELL, COLUMNS * CELL, 4), np.uint8)
    for index, path in enumerate(sorted(frames.glob("*.png"))):
        frame = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
        if frame is None:
            sys.exit(f"{path} is not an image")
        top, left = (CELL * place for place in divmod(index, COLUMNS))
        cell = cv2.resize(frame, (CELL, CELL), interpolation=cv2.INTER_AREA)
        sheet[top : top + CELL, left : left + CELL] = cell
    cv2.imwrite(str(output), sheet)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
