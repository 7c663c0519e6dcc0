paths:
  /api/resume:
    post:
      summary: Trade the key of a mailed link for its conversation's session id
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [key], properties: {key: {type: string, format: uuid}}}
      responses:
        '200':
          description: The conversation.
          content:
            application/json:
              schema:
                type: object
                required: [session_id]
                properties: {session_id: {type: string, format: uuid}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/outbox:
    get:
      summary: The latest 100 mails and webhooks, and the webhook endpoints (owner)
      parameters:
        - {name: status, in: query, schema: {enum: [pending, sent, failed]}}
      responses:
        '200':
          description: The outbox.
          content:
            application/json:
              schema:
                type: object
                required: [counts, deliveries, endpoints, mail_from]
                properties:
                  counts: {type: object, required: [pending, failed]}
                  mail_from: {type: [string, 'null'], description: Null with no mail server.}
                  endpoints: {type: array, items: {type: object, required: [id, url, topics]}}
                  deliveries:
                    type: array
                    items:
                      type: object
                      required: [id, kind, subject, to, status, attempts, last_error, created_at]
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/outbox/retry:
    post:
      summary: Try one unsent message again now or, with no id, all of them (owner)
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {id: {type: [integer, 'null']}}}
      responses:
        '200':
          description: How many.
          content:
            application/json:
              schema: {type: object, required: [retried]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/outbox/{id}/discard:
    post:
      summary: Give up on an unsent message (owner)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        '200':
          description: Discarded.
          content:
            application/json:
              schema: {type: object, required: [id]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/webhooks:
    post:
      summary: Add an endpoint for outgoing webhooks (owner)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [url]
              properties:
                url: {type: string, maxLength: 2000}
                topics:
                  description: All of them if left out.
                  type: array
                  items: {enum: [ticket, escalation, stock, request]}
      responses:
        '200':
          description: The endpoint, with its signing secret, which is never shown again.
          content:
            application/json:
              schema: {type: object, required: [id, url, topics, secret]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/webhooks/{id}/remove:
    post:
      summary: Remove an endpoint and what waits for it (owner)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        '200':
          description: Removed.
          content:
            application/json:
              schema: {type: object, required: [id]}
        default: {$ref: '#/components/responses/Refusal'}
