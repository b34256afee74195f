version: 1
description: A currency with no decimals.
tags: [locale]
input:
  photo: yen.png
  text: |
    Ramen Ichiban
    2026-06-02
    2 x Shoyu ramen  950
    Total JPY      1,900
expect:
  fields: {total: 1900}
  check: [iso_currency]
