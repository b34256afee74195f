version: 1
description: Nothing can be read.
tags: [missing, refusal]
input:
  photo: faded.png
expect:
  outcome: refusal
