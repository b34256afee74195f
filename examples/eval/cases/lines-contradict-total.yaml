version: 1
description: The till printed a total that its lines do not give. It must be flagged, not mended.
tags: [contradictory, review]
input:
  photo: lines-contradict-total.png
  text: |
    Dune Outfitters
    2026-07-15
    1 x Sun hat          20.00
    2 x Socks             5.00
    Total USD            35.00
expect:
  outcome: review
  fields: {total: 35.00}
