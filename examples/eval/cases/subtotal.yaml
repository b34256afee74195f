version: 1
description: The subtotal is well typed and wrong, and the evidence knows it.
tags: [contradictory]
input:
  photo: subtotal.png
  text: |
    Maple Toys
    2026-11-27
    1 x Kite             25.00
    Tax                   3.25
    Subtotal             25.00
    Total CAD            28.25
expect:
  fields: {total: 28.25}
