paths:
  /api/staff/settings:
    get:
      summary: The shop's settings. Owner only.
      responses: &settings
        '200':
          description: The settings.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/ShopSettings'
                required: [name, colour, currency, time_zone, return_days, shows_traces, widget_origins]
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Changes the settings that are given. Owner only.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ShopSettings'}
      responses: *settings
  /api/staff/setup:
    get:
      summary: Which steps of the first-run checklist are done. Owner only.
      responses: &checklist
        '200':
          description: The checklist.
          content:
            application/json:
              schema:
                type: object
                required: [is_complete, steps]
                properties:
                  is_complete: {type: boolean}
                  steps: {type: object, additionalProperties: {type: boolean}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/setup/{step}:
    post:
      summary: Ticks a step that was done or skipped. Owner only.
      parameters:
        - name: step
          in: path
          required: true
          schema: {enum: [details, hours, demo, import, model, widget]}
      responses: *checklist
  /widget.js:
    get:
      summary: The widget's loader, with the shop's name and colour.
      responses:
        '200':
          description: A script that browsers may keep for a minute.
          content:
            text/javascript: {}
        default: {$ref: '#/components/responses/Refusal'}
  /embed:
    get:
      summary: The widget's frame. Its frame-ancestors policy lists the allowed sites.
      responses:
        '200':
          description: A page for the loader to frame.
          content:
            text/html: {}
        default: {$ref: '#/components/responses/Refusal'}
components:
  schemas:
    ShopSettings:
      type: object
      properties:
        name: {type: string, minLength: 1, maxLength: 80}
        colour: {type: string, pattern: '^#[0-9a-fA-F]{6}$'}
        currency: {type: string, pattern: '^[A-Za-z]{3}$'}
        time_zone: {type: string, examples: [Europe/Berlin]}
        return_days: {type: integer, minimum: 0, maximum: 3650}
        shows_traces: {type: boolean}
        widget_origins:
          type: array
          maxItems: 20
          items: {type: string, examples: ['https://shop.example.com']}
