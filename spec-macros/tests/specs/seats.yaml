tools:
  - name: list_seats
    inputSchema: {type: object}
  - name: book_seats
    inputSchema:
      type: object
      required: [count]
      properties:
        count: {type: integer, minimum: 1, maximum: 4}
