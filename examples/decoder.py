"""Minimizes a seven-segment decoder, and draws the digits from its cover."""

import ccubes

# The segments that each digit lights. The codes 10 to 15 never occur, so they are don't-cares.
DIGITS = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]
SEGMENTS = list("abcdefg")

lit = [[segment in digit for segment in SEGMENTS] for digit in DIGITS]
cover = ccubes.minimize(range(10), lit, names=["b8", "b4", "b2", "b1"], output_names=SEGMENTS)
print(cover)

for shape in [" a ", "fgb", "edc"]:
    line = ""
    for values in cover.predict(range(10)):
        shown = {segment for segment, value in zip(SEGMENTS, values, strict=True) if value}
        line += "".join(stroke if at in shown else " " for at, stroke in zip(shape, "|_|", strict=True)) + " "
    print(line)
