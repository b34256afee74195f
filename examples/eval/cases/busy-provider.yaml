version: 1
description: A rate limit is waited out, and an outage is not taken for a bad reading.
tags: [provider]
input:
  photo: busy-provider.png
  text: |
    Lakeside Laundry
    2026-02-23
    5 x Shirt             2.40
    Total USD            12.00
expect:
  fields: {total: 12.00}
