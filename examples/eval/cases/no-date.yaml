version: 1
description: No date is printed, so none may be given.
tags: [missing]
input:
  photo: no-date.png
  text: |
    Market Flowers
    10 x Tulips            0.80
    Total EUR             8.00
expect:
  fields: {date: "", total: 8.00}
