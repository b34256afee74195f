version: 1
description: Tax is a line of its own and no item.
tags: [plain]
input:
  photo: tax-added.png
  text: |
    Nail and Plank
    2026-02-09
    1 x Wood glue         6.00
    4 x Sandpaper         1.25
    Tax                   0.88
    Total USD            11.88
expect:
  fields: {tax: 0.88, total: 11.88}
  outcome: clean
