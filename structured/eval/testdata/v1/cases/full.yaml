version: 1
name: every key
description: Uses each key of the format.
tags: [fixture]
input:
  text: |
    tea 2.00
    total 2.00
  photo: {file: photo.gif, name: scan.gif}
expect:
  value:
    shop: Cafe
    lines:
      - {name: tea, price: 2.00}
    total: 2.01
  tolerance: 0.01
  outcome: clean
  assert: [itemized]
  check: [small]
  max_latency: 5s
  review_latency: 2s
