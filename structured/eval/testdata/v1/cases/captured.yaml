version: 1
tags:
  - captured
captured:
  operation: extract
  class: review
  rules:
    - small
input:
  text: a large bill
expect:
  fields: {total: 2000}
  outcome: review
  rule: small
reply: |-
  {"shop": "Cafe", "total": 2000}
stop: unknown
