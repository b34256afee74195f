version: 1
description: The price of a litre may be given to the cent.
tags: [plain]
input:
  photo: fuel.png
  text: |
    Ridge Fuel
    2026-04-22
    31.4 x Diesel           1.679
    Total EUR            52.72
expect:
  fields:
    items: [{quantity: 31.4, price: 1.679}]
    total: 52.72
  tolerance: 0.005
