paths:
  /api/staff/dashboard/tickets:
    get:
      summary: Figures on the tickets opened in a period, and the backlog now
      parameters: &period
        - {name: from, in: query, description: The first day., schema: {type: string, format: date}}
        - {name: to, in: query, description: The last day; today by default., schema: {type: string, format: date}}
        - {name: days, in: query, description: In place of `from`., schema: {type: integer, minimum: 1, maximum: 99999, default: 30}}
      responses:
        '200':
          description: The figures. Days on which nothing happened are left out.
          content:
            application/json:
              schema:
                type: object
                required: [from, to, days, first_response_seconds, resolution_seconds, backlog, ratings, assignees, products]
                properties:
                  days: {type: array, items: {type: object, required: [day, opened, resolved, sla_breaches]}}
                  first_response_seconds: {$ref: '#/components/schemas/MedianAndP90'}
                  resolution_seconds: {$ref: '#/components/schemas/MedianAndP90'}
                  backlog: {type: array, items: {type: object, required: [age, tickets, open, pending, overdue]}}
                  ratings: {type: array, items: {type: object, required: [rating, tickets]}}
                  assignees: {type: array, items: {type: object, required: [assignee, tickets, resolved, sla_breaches, mean_rating]}}
                  products: {type: array, maxItems: 8, items: {type: object, required: [product, tickets]}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/dashboard/agent:
    get:
      summary: Figures on the conversations, models and tools of a period
      parameters: *period
      responses:
        '200':
          description: The figures. A day has a count for each outcome that occurred on it.
          content:
            application/json:
              schema:
                type: object
                required: [from, to, days, models, tools, escalations, answer_ratings]
                properties:
                  days: {type: array, items: {type: object, required: [day, tokens]}}
                  models: {type: array, items: {type: object, required: [model, turns, fallbacks, fact_catches, tokens, mean_latency_ms]}}
                  tools: {type: array, items: {type: object, required: [tool, calls, failures]}}
                  escalations: {type: object, required: [asked, claimed, median_wait_seconds]}
                  answer_ratings: {type: object, required: [given, helpful]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/reports:
    get:
      summary: The views of the schema `report`, with their columns and comments
      responses:
        '200':
          description: The views.
          content:
            application/json:
              schema:
                type: object
                required: [views]
                properties:
                  views: {type: array, items: {type: object, required: [name, about, dated_by, columns]}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/reports/{view}:
    get:
      summary: A view as CSV (owner); all of it unless a period is given
      description: One export runs at a time. Another gets 429.
      parameters:
        - {name: view, in: path, required: true, schema: {type: string}}
        - {name: from, in: query, schema: {type: string, format: date}}
        - {name: to, in: query, schema: {type: string, format: date}}
        - {name: days, in: query, schema: {type: integer}}
      responses:
        '200':
          description: The rows, under a header line.
          content:
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Refusal'}
components:
  schemas:
    MedianAndP90: {type: [array, 'null'], items: {type: number}, minItems: 2, maxItems: 2}
