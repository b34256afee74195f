version: 1
description: A menu has prices, but nothing was bought.
tags: [not-a-receipt, refusal]
input:
  photo: menu.png
expect:
  outcome: refusal
