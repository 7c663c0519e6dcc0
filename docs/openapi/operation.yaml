paths:
  /api/health/stream:
    get:
      summary: The stream that `shopdesk doctor` uses to detect buffering
      responses:
        '200':
          description: One frame. The stream ends at once unless the doctor is watching it.
          content:
            text/event-stream: {}
        default: {$ref: '#/components/responses/Refusal'}
  /api/metrics:
    get:
      summary: Metrics for Prometheus
      description: Takes METRICS_TOKEN as a bearer token, and is 404 until that is set.
      responses:
        '200':
          description: Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: '#/components/responses/Refusal'}
