version: 1
prompt: fc1f0efe80c01936224d4db1
schema: 8c55dff4bf1ef3a92ca88197
runs:
  - calls:
      - request: de82a6f384304bc3154ed58e
        elapsed: 50ms
        error:
          class: provider
          permanent: true
