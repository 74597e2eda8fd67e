name: search
inputSchema:
  type: object
  properties:
    q: &q {type: string, maxLength: 3}
    r: *q
