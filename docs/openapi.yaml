openapi: 3.1.0
info:
  title: shopdesk
  version: 0.1.0
  description: >-
    Success is 200. A refusal is a 4xx or 503 with a sentence that names the cause.
    A JSON body may be 128 KiB unless its route says otherwise.
paths:
  /api/chat:
    post:
      summary: Answer a customer's message
      description: >-
        Each frame of the stream is one line, `data: {json}`, and a blank line; heartbeats are
        comment frames. It ends with exactly one `done` or `error`, and a stream that ends
        otherwise was cut: send the request again with the same `request_id`. A second message in
        one conversation waits up to 30 seconds for the first, then gets 409.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [message]
              properties:
                message: {type: string, minLength: 1, maxLength: 8000}
                session_id: {type: [string, 'null'], format: uuid}
                model: {type: [string, 'null'], description: An id from /api/models.}
                request_id:
                  type: [string, 'null']
                  maxLength: 200
                  description: A repeat replays the stored answer and does nothing twice.
      responses:
        '200':
          description: A stream of the events that the Event schema describes.
          headers:
            X-Session-ID: {schema: {type: string, format: uuid}}
          content:
            text/event-stream: {}
        default: {$ref: '#/components/responses/Refusal'}
  /api/session/{id}:
    get:
      summary: Read a conversation's latest 1,000 messages
      parameters:
        - {name: id, in: path, required: true, schema: {type: string, format: uuid}}
        - name: after
          in: query
          description: Only messages newer than this one, and their turns' steps.
          schema: {type: integer, minimum: 0}
      responses:
        '200':
          description: The conversation.
          content:
            application/json:
              schema:
                type: object
                required: [session_id, model_name, messages, tool_calls, node_traces, analytics]
                properties:
                  session_id: {type: string, format: uuid}
                  model_name: {type: string}
                  pending: {type: boolean, description: A turn is still running.}
                  handed_off: {type: boolean, description: A person has the chat or is awaited.}
                  messages: {type: array, items: {$ref: '#/components/schemas/Message'}}
                  tool_calls: {type: array, items: {$ref: '#/components/schemas/ToolCall'}}
                  node_traces: {type: array, items: {$ref: '#/components/schemas/TraceRow'}}
                  analytics: {$ref: '#/components/schemas/Analytics'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/reset:
    post:
      summary: Start the chat anew under the same session id; tickets and transcripts stay
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                session_id: {type: [string, 'null'], format: uuid}
                model: {type: [string, 'null']}
      responses:
        '200':
          description: The empty conversation.
          content:
            application/json:
              schema:
                type: object
                required: [status, session_id]
                properties:
                  status: {const: ok}
                  session_id: {type: string, format: uuid}
        default: {$ref: '#/components/responses/Refusal'}
  /api/models:
    get:
      summary: List the models on offer; `builtin` when none is set up
      responses:
        '200':
          description: The default first.
          content:
            application/json:
              schema:
                type: array
                minItems: 1
                items:
                  type: object
                  required: [id, name, badge, priority]
                  properties:
                    id: {type: string}
                    name: {type: string}
                    badge: {type: string}
                    priority: {type: integer}
        default: {$ref: '#/components/responses/Refusal'}
  /api/shop:
    get:
      summary: What the chat page shows of the shop
      responses:
        '200':
          description: The shop.
          content:
            application/json:
              schema:
                type: object
                required: [name, colour, currency, time_zone, shows_traces, is_demo, suggestions]
                properties:
                  name: {type: string}
                  colour: {type: string}
                  currency: {type: string}
                  time_zone: {type: string}
                  shows_traces: {type: boolean}
                  is_demo: {type: boolean}
                  suggestions: {type: array, items: {type: string}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/health:
    get:
      summary: 200 when turns can be served, else 503
      responses:
        '200':
          description: The database answers.
          content:
            application/json:
              schema:
                type: object
                required: [status, version]
                properties:
                  status: {const: ok}
                  version: {type: string}
        default: {$ref: '#/components/responses/Refusal'}
components:
  responses:
    Refusal:
      description: Why not. A 429 or 503 comes with Retry-After.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string}
  schemas:
    Timestamp: {type: string, format: date-time}
    NodeName: {enum: [router, agent, tool_executor, responder]}
    Message:
      type: object
      required: [id, role, content, token_count, timestamp]
      properties:
        id: {type: integer}
        role: {enum: [user, assistant, staff, system]}
        author: {type: [string, 'null']}
        content: {type: string}
        token_count: {type: integer, description: Estimated at four characters a token.}
        timestamp: {$ref: '#/components/schemas/Timestamp'}
    ToolCall:
      type: object
      required: [tool_name, tool_input, tool_output, timestamp, latency_ms]
      properties:
        tool_name: {type: string}
        tool_input: {type: object}
        tool_output: {type: string}
        timestamp: {$ref: '#/components/schemas/Timestamp'}
        latency_ms: {type: number}
    TraceRow:
      type: object
      required: [node_name, entered_at, exited_at, duration_ms, status]
      properties:
        node_name: {$ref: '#/components/schemas/NodeName'}
        entered_at: {$ref: '#/components/schemas/Timestamp'}
        exited_at: {$ref: '#/components/schemas/Timestamp'}
        duration_ms: {type: number}
        status: {enum: [completed, failed]}
    Analytics:
      type: object
      required:
        [turn_count, total_tokens, avg_latency_ms, latency_history, tool_call_count, tool_usage,
         node_traces]
      properties:
        turn_count: {type: integer}
        total_tokens:
          type: integer
          description: As the model reported; for a turn with no model, the answer's estimate.
        avg_latency_ms: {type: number}
        latency_history: {type: array, maxItems: 50, items: {type: number}}
        tool_call_count: {type: integer}
        tool_usage: {type: object, additionalProperties: {type: integer}}
        node_traces:
          description: Of the latest turn.
          type: array
          items: {$ref: '#/components/schemas/TraceRow'}
    Event:
      type: object
      required: [type]
      oneOf:
        - required: [node, timestamp]
          properties:
            type: {const: node_enter}
            node: {$ref: '#/components/schemas/NodeName'}
        - required: [node, timestamp, duration_ms]
          properties:
            type: {const: node_exit}
            node: {$ref: '#/components/schemas/NodeName'}
            duration_ms: {type: number}
        - description: A thought is sent only where the shop shows traces. Tokens are answer text.
          required: [content]
          properties:
            type: {enum: [thought, token]}
            content: {type: string}
        - required: [name, input, timestamp]
          properties:
            type: {const: tool_call}
            input: {type: object}
        - required: [name, output, latency_ms, timestamp]
          properties:
            type: {const: tool_result}
            output: {type: string}
            latency_ms: {type: number}
        - description: Discard the tokens so far.
          properties:
            type: {const: answer_reset}
        - required: [from, to]
          properties:
            type: {const: model_switch}
        - description: The answer is stored. While a person has the chat its content is empty.
          required: [session_id, message, latency_ms, analytics]
          properties:
            type: {const: done}
            message: {$ref: '#/components/schemas/Message'}
            model: {type: [string, 'null'], description: Who answered.}
            handed_off: {type: boolean}
            latency_ms: {type: number}
            analytics: {$ref: '#/components/schemas/Analytics'}
        - required: [message]
          properties:
            type: {const: error}
            message: {type: string}
