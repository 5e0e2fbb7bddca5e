"""The peer: cuts a sheet and saves a lossless animation. Arguments: SHEET COLUMNSxROWS OUTPUT."""

import sys

from PIL import Image


def main(path: str, grid: str, output: str) -> None:
    sheet = Image.open(path).convert("RGBA")
    columns, rows = map(int, grid.split("x"))
    width, height = sheet.width // columns, sheet.height // rows
    corners = [(x * width, y * height) for y in range(rows) for x in range(columns)]
    first, *rest = (sheet.crop((x, y, x + width, y + height)) for x, y in corners)
    first.save(output, save_all=True, append_images=rest, duration=40, loop=0, lossless=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
