openapi: 3.0.3
info: {title: Pets, version: 1.0}
paths:
  /health:
    get:
      responses: &fine
        200: {description: Fine}
  /pets:
    post:
      operationId: createPet
      requestBody: {$ref: '#/components/requestBodies/Pet'}
      responses: *fine
  /pets/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {enum: [rex, '', ., .., a/b, é ?]}}
      - {name: limit, in: query, schema: {type: boolean}}
    get:
      parameters:
        - $ref: '#/components/parameters/Limit'
        - name: tags
          in: query
          explode: false
          schema: {type: array, maxItems: 2, items: {enum: [a, b, 'c,d']}}
        - {name: X-Mood, in: header, required: true, schema: {enum: [calm, ' padded', 名]}}
        - {name: Authorization, in: header, schema: {type: string}}
        - {name: visit, in: cookie, schema: {enum: [first, a;b]}}
      responses: *fine
components:
  parameters:
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 9}}
  requestBodies:
    Pet:
      content:
        application/xml: {}
        application/json:
          schema:
            type: object
            required: [id, weight]
            properties:
              id: {type: integer, readOnly: true}
              weight: {type: integer, minimum: 0, exclusiveMinimum: true, nullable: true}
