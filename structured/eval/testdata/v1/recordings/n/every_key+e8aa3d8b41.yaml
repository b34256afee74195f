version: 1
prompt: fc1f0efe80c01936224d4db1
schema: 8c55dff4bf1ef3a92ca88197
runs:
  - calls:
      - request: 56cd791f824671f6793cf71f
        elapsed: 4s
        error:
          class: provider
    out_of_time: true
