version: 1
prompt: fc1f0efe80c01936224d4db1
schema: 8c55dff4bf1ef3a92ca88197
runs:
  - calls:
      - request: de82a6f384304bc3154ed58e
        elapsed: 100ms
        error:
          class: parse
          raw_reply: '{oops'
      - request: de82a6f384304bc3154ed58e
        elapsed: 200ms
        reply:
          text: |-
            {"shop": "Cafe", "total": "300"}
          stop: complete
          provider: scripted
          model: n-1
          finish_reason: stop
          usage:
            input_tokens: 10
            output_tokens: 7
            reasoning_tokens: 4
