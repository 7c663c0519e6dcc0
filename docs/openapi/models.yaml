paths:
  /api/staff/model/test:
    post:
      summary: Try each configured model once
      description: Owner only. A model that answers is put back in service.
      responses:
        '200':
          description: What each model did. The list is empty if none is configured.
          content:
            application/json:
              schema:
                type: object
                required: [ok, models]
                properties:
                  ok: {type: boolean, description: There are models and all of them answered.}
                  models:
                    type: array
                    items: {$ref: '#/components/schemas/ModelTest'}
        default: {$ref: '#/components/responses/Refusal'}
components:
  schemas:
    ModelTest:
      type: object
      required: [id, ok, latency_ms]
      properties:
        id: {type: string}
        ok: {type: boolean}
        latency_ms: {type: integer}
        mode: {enum: [native, text]}
        quirks: {type: array, items: {type: string}}
        warning: {type: [string, 'null'], description: Set if the model answered but called no tool.}
        error: {type: string, description: Why it did not answer.}
