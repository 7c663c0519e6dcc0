openapi: 3.1.0
info:
  title: shopdesk
  version: 0.2.0
  description: >-
    Success is 200. A refusal is a 4xx or 503 with a sentence that names the cause.
    A JSON body may be 128 KiB unless its route says otherwise. Routes under /api/staff/ and
    /api/stock/, and /api/photo and /api/speech, need a token or the console's cookie;
    `shopdesk routes` lists which of them only an owner may call.
    Each of them that writes takes an `Idempotency-Key` header of up to 255 characters. For 24 hours
    a repeat with the same token or cookie gets the first reply and does nothing twice; the same key
    with a different request gets 422. A refusal is not remembered.
security: [{}, {token: []}, {cookie: []}]
paths:
  # Chat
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

  # The FAQ and the knowledge screen
  /api/faq/search:
    get:
      summary: Search the FAQ, by the ranking that search_faq uses
      parameters:
        - { name: q, in: query, required: true, schema: { type: string, maxLength: 2000 } }
        - name: limit
          in: query
          description: At most 50 results are given.
          schema: { type: integer, minimum: 1, default: 5 }
      responses:
        "200":
          description: The entries, best first. `confident` is false when nothing fits well.
          content:
            application/json:
              schema:
                type: object
                required: [results, confident]
                properties:
                  results: { type: array, items: { $ref: "#/components/schemas/FaqResult" } }
                  confident: { type: boolean }
        default: { $ref: "#/components/responses/Refusal" }
  /api/staff/faq:
    get:
      summary: List the FAQ
      responses:
        "200":
          description: Every entry, in the order of the questions.
          content:
            application/json:
              schema:
                type: object
                required: [entries]
                properties:
                  entries: { type: array, items: { $ref: "#/components/schemas/FaqEntry" } }
        default: { $ref: "#/components/responses/Refusal" }
    post:
      summary: Add an entry
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FaqText"
              properties:
                answers:
                  description: The ids of unanswered questions to take off the list.
                  type: array
                  items: { type: integer }
      responses:
        "200":
          description: The new entry.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/FaqEntry" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/staff/faq/edit:
    post:
      summary: Change an entry; 409 unless `revision` is its current one
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FaqText"
              required: [id, revision]
              properties:
                id: { type: string }
                revision: { type: integer }
      responses:
        "200":
          description: The entry as it now is.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/FaqEntry" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/staff/faq/delete:
    post:
      summary: Delete an entry
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [id], properties: { id: { type: string } } }
      responses:
        "200":
          description: The id of what was deleted.
          content:
            application/json:
              schema: { type: object, required: [id], properties: { id: { type: string } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/staff/knowledge/preview:
    post:
      summary: Try a message on the built-in planner
      description: It is the first message of a new conversation. Nothing is stored, opened or sent.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [message]
              properties:
                message: {type: string, maxLength: 8000}
      responses:
        '200':
          description: The answer, what it rests on, and what a real turn would have left for staff.
          content:
            application/json:
              schema:
                type: object
                required: [answer, sources, effects]
                properties:
                  answer: {type: string}
                  sources:
                    type: array
                    items:
                      type: object
                      required: [kind, title, url, entry]
                      properties:
                        kind: {enum: [entry, page, product]}
                        title: {type: [string, 'null']}
                        url: {type: [string, 'null']}
                        entry: {type: [string, 'null'], description: The id of an FAQ entry.}
                  effects:
                    type: array
                    items: {enum: [ticket, escalation, unanswered]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/knowledge/status:
    get:
      summary: Whether the search has its encoder, and how far the encoding is
      responses:
        '200':
          description: The state of the search.
          content:
            application/json:
              schema:
                type: object
                required: [no_encoder, units, unencoded, is_running]
                properties:
                  no_encoder: {type: [string, 'null'], description: Why there is none and what is lost.}
                  units: {type: integer, description: The sentences in the index.}
                  unencoded: {type: integer, description: Those that are found only by words so far.}
                  is_running: {type: boolean, description: A jobs process keeps the index.}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/unanswered:
    get:
      summary: List the questions that found no answer, grouped by likeness
      responses:
        "200":
          description: Up to 100 groups, the most asked first.
          content:
            application/json:
              schema:
                type: object
                required: [groups]
                properties:
                  groups: { type: array, items: { $ref: "#/components/schemas/QuestionGroup" } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/staff/unanswered/settle:
    post:
      summary: Take questions off the list and, given `entry_id`, make them that entry's examples
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [ids]
              properties:
                ids: { type: array, items: { type: integer } }
                entry_id: { type: [string, "null"] }
      responses:
        "200":
          description: How many of the questions were still on the list.
          content:
            application/json:
              schema:
                { type: object, required: [settled], properties: { settled: { type: integer } } }
        default: { $ref: "#/components/responses/Refusal" }

  # The desk
  /api/handoff:
    post:
      summary: Asks for a person. Asking again changes nothing.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [session_id]
              properties:
                session_id: {type: string, format: uuid}
                reason: {type: string, maxLength: 500}
      responses: &DeskState
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeskState'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/handoff/leave:
    post:
      summary: Leaves the queue or the live chat. The agent answers again.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [session_id]
              properties:
                session_id: {type: string, format: uuid}
      responses: *DeskState
  /api/handoff/{session}:
    parameters:
      - {name: session, in: path, required: true, schema: {type: string}}
    get:
      summary: The customer's hand-off, tickets, photos and ratings.
      responses: *DeskState
  /api/handoff/{session}/mark:
    parameters:
      - {name: session, in: path, required: true, schema: {type: string}}
    get:
      summary: What an open page polls. It fetches the state again when `mark` has changed.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                type: object
                required: [mark, staff_online]
                properties:
                  mark: {type: [string, 'null'], description: Null before the conversation begins.}
                  staff_online: {type: boolean}
        default: {$ref: '#/components/responses/Refusal'}
  /api/contact:
    post:
      summary: Sets the address for replies to the conversation's unresolved tickets.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [session_id, email]
              properties:
                session_id: {type: string, format: uuid}
                email: {type: string, maxLength: 254}
      responses: *DeskState
  /api/attachments:
    post:
      summary: Adds a JPEG, PNG, WebP or GIF photo of up to 10 MiB to the conversation.
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required: [session_id, image]
              properties:
                session_id: {type: string, format: uuid}
                image: {contentMediaType: application/octet-stream}
      responses: *DeskState
  /api/attachments/{session}/{id}:
    parameters:
      - {name: session, in: path, required: true, schema: {type: string}}
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      summary: One of the conversation's files. Only a photo is shown; any other is saved.
      responses: &Photo
        '200':
          description: Success.
          content: {image/*: {}, application/pdf: {}, application/octet-stream: {}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/ratings/answer:
    post:
      summary: Rates an answer. A later rating replaces it.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [session_id, message_id, helpful]
              properties:
                session_id: {type: string, format: uuid}
                message_id: {type: integer}
                helpful: {type: boolean}
                comment: {type: string, maxLength: 2000}
      responses: *DeskState
  /api/ratings/ticket:
    post:
      summary: Rates a resolved or closed ticket.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [session_id, ticket_id, score]
              properties:
                session_id: {type: string, format: uuid}
                ticket_id: {type: string}
                score: {type: integer, minimum: 1, maximum: 5}
                comment: {type: string, maxLength: 2000}
      responses: *DeskState
  /api/ratings/solved:
    post:
      summary: Confirms that the conversation solved the problem.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [session_id]
              properties:
                session_id: {type: string, format: uuid}
      responses: *DeskState
  /api/sign-in:
    post:
      summary: Signs in and sets the cookie. 429 after five wrong passwords.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [email, password]
              properties:
                email: {type: string, maxLength: 254}
                password: {type: string, maxLength: 1000}
      responses: &Me
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Me'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/sign-in-link:
    post:
      summary: Spends a one-time link and sets the cookie.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [token]
              properties:
                token: {type: string, maxLength: 200}
      responses: *Me
  /api/staff/sign-out:
    post:
      summary: Ends this cookie's session and goes offline.
      responses: &DeskOk
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeskOk'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/me:
    get:
      summary: Who is signed in, and the X-CSRF-Token that a cookie's writes need.
      responses: *Me
    post:
      summary: Changes one's name and address.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name, email]
              properties:
                name: {type: string, maxLength: 80}
                email: {type: string, maxLength: 254}
      responses: *Me
  /api/staff/me/password:
    post:
      summary: Sets a password. Within an hour of following a link the current one is not needed.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [password]
              properties:
                password: {type: string, minLength: 10, maxLength: 1000}
                current_password: {type: string, maxLength: 1000}
      responses: *Me
  /api/staff/team:
    get:
      summary: People and API tokens.
      responses: &Team
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Team'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Adds a colleague, and gives their one-time link's token. Owner only.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [email]
              properties:
                email: {type: string, maxLength: 254}
                name: {type: string, maxLength: 80}
                role: {enum: [owner, staff]}
      responses: &NewSecret
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NewSecret'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/team/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Changes another member's role, or deactivates them. Owner only.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                role: {enum: [owner, staff]}
                is_active: {type: boolean}
      responses: *Team
  /api/staff/team/{id}/link:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Makes a new one-time link, /staff#/link/TOKEN. Owner only.
      responses: *NewSecret
  /api/staff/tokens:
    post:
      summary: Makes an API token. Owner only.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {type: string, maxLength: 80}
                role: {enum: [owner, staff]}
      responses: *NewSecret
  /api/staff/audit:
    get:
      summary: The audit log, newest first. Owner only.
      parameters:
        - name: after
          in: query
          description: "The `next` of the page before."
          schema: {type: integer}
      responses: &AuditPage
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AuditPage'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/hours:
    get:
      summary: Opening hours and closed days.
      responses: &Hours
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hours'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Replaces the parts that are given. Owner only.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Hours'}
      responses: *Hours
  /api/staff/tickets:
    get:
      summary: A page of tickets.
      parameters:
        - {name: status, in: query, schema: {enum: [open, pending, resolved, closed]}}
        - {name: priority, in: query, schema: {enum: [low, medium, high, urgent]}}
        - name: assignee
          in: query
          description: "`me`, `none` or a member's id."
          schema: {type: string}
        - {name: tag, in: query, schema: {type: string}}
        - {name: email, in: query, schema: {type: string}}
        - {name: overdue, in: query, schema: {type: boolean}}
        - {name: snoozed, in: query, schema: {type: boolean}}
        - name: q
          in: query
          description: "Words that must all occur. Results come newest first."
          schema: {type: string, maxLength: 200}
        - {name: sort, in: query, schema: {enum: [newest, oldest, due]}}
        - {name: limit, in: query, schema: {type: integer, default: 50, maximum: 200}}
        - name: after
          in: query
          description: "The `next` of the page before."
          schema: {type: string}
      responses: &TicketPage
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TicketPage'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Starts a ticket. A message is mailed, with the issue as its subject.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [issue]
              properties:
                issue: {type: string, maxLength: 2000}
                email: {type: string, description: The order's if it is left out.}
                order: {type: string, description: An order's number.}
                message: {type: string, maxLength: 20000}
                priority: {enum: [low, medium, high, urgent]}
      responses: &TicketDetail
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TicketDetail'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/tickets/bulk:
    post:
      summary: Changes all of the tickets, or none. A message has its blanks filled in for each.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [ids]
              properties:
                ids: {type: array, minItems: 1, maxItems: 200, items: {type: string}}
                status: {enum: [open, pending, resolved, closed]}
                priority: {enum: [low, medium, high, urgent]}
                assignee_id: {type: [integer, 'null']}
                add_tags: {type: array, maxItems: 20, items: {type: string, maxLength: 40}}
                snoozed_until: {type: [string, 'null'], format: date-time}
                message: {type: string, maxLength: 20000}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                type: object
                required: [tickets]
                properties:
                  tickets: {type: array, items: {$ref: '#/components/schemas/Ticket'}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/tickets/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      summary: A ticket with its thread, transcript and order.
      responses: *TicketDetail
    post:
      summary: Changes the properties that are given. Null clears an assignee, address or snooze.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                status: {enum: [open, pending, resolved, closed]}
                priority: {enum: [low, medium, high, urgent]}
                assignee_id: {type: [integer, 'null']}
                email: {type: [string, 'null']}
                tags: {type: array, maxItems: 20, items: {type: string, maxLength: 40}}
                add_tags: {type: array, maxItems: 20, items: {type: string, maxLength: 40}}
                snoozed_until: {type: [string, 'null'], format: date-time}
      responses: *TicketDetail
  /api/staff/tickets/{id}/merge:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Closes the ticket and carries it on in another, which is returned.
      description: 409 if their addresses differ. Reopening the closed one parts them again.
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [into], properties: {into: {type: string}}}
      responses: *TicketDetail
  /api/staff/tickets/{id}/replies:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Answers the customer. With last_reply_id, 409 if a colleague has replied since.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [message]
              properties:
                message: {type: string, maxLength: 20000}
                status: {enum: [open, pending, resolved, closed]}
                last_reply_id: {type: integer}
      responses: *TicketDetail
  /api/staff/tickets/{id}/notes:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Adds a private note.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [message]
              properties:
                message: {type: string, maxLength: 20000}
      responses: *TicketDetail
  /api/staff/tickets/{id}/typing:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Warns colleagues, for 15 seconds, that a reply is being written.
      responses: *DeskOk
  /api/staff/attachments/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      summary: A file of any chat or ticket.
      responses: *Photo
  /api/staff/saved-replies:
    get:
      summary: The saved replies.
      parameters:
        - name: for
          in: query
          description: >-
            The id of a ticket or a live chat. Each reply then has a `text`, with its blanks filled
            in, and lists those that are `missing` a value.
          schema: {type: string}
      responses: &SavedReplies
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SavedReplies'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Adds a saved reply or, given its id, changes it.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [title, body]
              properties:
                id: {type: integer}
                title: {type: string, maxLength: 80}
                body: {type: string, maxLength: 20000}
      responses: *SavedReplies
  /api/staff/saved-replies/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    delete:
      summary: Deletes a saved reply.
      responses: *SavedReplies
  /api/staff/pulse:
    get:
      summary: What the console's badges and alerts need. Counts stop at 1,000.
      responses: &Pulse
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Pulse'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/presence:
    post:
      summary: Goes online for 90 seconds, or offline.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [online]
              properties:
                online: {type: boolean}
      responses: &Presence
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Presence'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/escalations:
    get:
      summary: The queue, the chats in progress, and the latest 50 that have ended.
      parameters:
        - {name: status, in: query, schema: {enum: [waiting, claimed, released, ticketed, left]}}
      responses: &Escalations
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Escalations'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/escalations/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      summary: An escalation with its transcript.
      parameters:
        - name: after
          in: query
          description: "Only messages after this id."
          schema: {type: integer}
      responses: &Escalation
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Escalation'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/escalations/{id}/claim:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Takes the chat. A second claim gets 409.
      responses: *Escalation
  /api/staff/escalations/{id}/replies:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Writes to the customer, claiming the chat if it was waiting.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [message]
              properties:
                message: {type: string, maxLength: 8000}
      responses: *Escalation
  /api/staff/escalations/{id}/release:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Hands the chat back to the agent, with a follow-up ticket if asked.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                ticket: {type: boolean}
      responses: *Escalation

  # Mail and outgoing webhooks
  /api/resume:
    post:
      summary: Trade the key of a mailed link for a conversation that shows its ticket's thread
      description: A new one with no proof, unless the given session shows that ticket already.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [key]
              properties:
                key: {type: string, format: uuid}
                session_id: {type: string, format: uuid}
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
  /api/staff/mailbox:
    get:
      summary: The mail account (owner)
      responses: &Mailbox
        '200':
          description: The account without its secrets, and how reading and sending last went.
          content:
            application/json:
              schema: {type: object, required: [address, has_secret, checked_at, read_error, send_error]}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Connect a mailbox, or change the connection (owner)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [address]
              properties:
                address: {type: string, maxLength: 254}
                imap_url: {type: [string, 'null'], description: Without the login.}
                smtp_url: {type: [string, 'null'], description: Without the login.}
                login: {type: [string, 'null'], description: The address if left out.}
                password:
                  type: [string, 'null']
                  description: May be left out while the servers and the login stay the same.
                oauth_client: {type: [string, 'null'], description: For Microsoft 365.}
                oauth_tenant: {type: [string, 'null']}
      responses: *Mailbox
    delete:
      summary: Forget the account (owner)
      responses: *Mailbox
  /api/staff/mailbox/answers:
    post:
      summary: Choose the reasons whose drafts are sent without staff (owner)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reasons]
              properties:
                reasons:
                  type: array
                  items: {enum: [order_status, product_question, policy_question]}
      responses: *Mailbox
  /api/staff/tickets/{id}/reason:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Correct the ticket's reason
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [reason], properties: {reason: {type: string}}}
      responses:
        '200':
          description: The ticket.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TicketDetail'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/mailbox/test:
    post:
      summary: Log in to both servers (owner)
      responses:
        '200':
          description: For each, null if there is none, or else an `error` that is null if all is well.
          content:
            application/json:
              schema: {type: object, required: [imap, smtp]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/mailbox/sign-in:
    post:
      summary: Get a code to enter at Microsoft or, with `finish`, ask whether that is done (owner)
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {finish: {type: boolean}}}
      responses:
        '200':
          description: The `status` is waiting, signed_in or not_begun; at first with a `user_code`.
          content:
            application/json:
              schema: {type: object, required: [status]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/me/alerts:
    get:
      summary: How soon the caller is mailed about each kind of alert
      responses:
        '200':
          description: The choices.
          content:
            application/json:
              schema: {type: object, required: [alerts, sends_mail]}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Choose that for one kind
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [kind, pace]
              properties:
                kind: {enum: [chat, request, urgent, connection, ticket, overdue]}
                pace: {enum: [at_once, digest, never]}
      responses:
        '200':
          description: The choices.
          content:
            application/json:
              schema: {type: object, required: [alerts, sends_mail]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/mails/set-aside:
    get:
      summary: The latest 100 mails that opened no ticket, because no person seemed to write them
      responses:
        '200':
          description: The mails.
          content:
            application/json:
              schema: {type: object, required: [mails]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/mails/{id}/original:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      summary: A mail as it arrived, but for card numbers
      parameters:
        - {name: download, in: query, description: Saves it as a file., schema: {type: string}}
      responses:
        '200':
          description: The mail.
          content: {text/plain: {}, application/octet-stream: {}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/mails/{id}/ticket:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Make a ticket of a mail that was set aside
      responses:
        '200':
          description: Its ticket.
          content:
            application/json:
              schema: {type: object, required: [ticket]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/tickets/{id}/resend:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Send one of the ticket's `undelivered` mails again
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [delivery], properties: {delivery: {type: integer}}}
      responses:
        '200':
          description: The ticket.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TicketDetail'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/tickets/{id}/remove-copy:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Stop copying replies to an address
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [address], properties: {address: {type: string}}}
      responses:
        '200':
          description: The ticket.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TicketDetail'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/tickets/{id}/files:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      summary: Add a file to the caller's next reply. It may carry 10, of 15 MiB together.
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {contentMediaType: application/octet-stream}
      responses:
        '200':
          description: The ticket.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TicketDetail'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/tickets/{id}/files/{file}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
      - {name: file, in: path, required: true, schema: {type: string}}
    delete:
      summary: Take such a file out again
      responses:
        '200':
          description: The ticket.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TicketDetail'}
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
                  paused: {type: [string, 'null'], description: Why the server takes no mail.}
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
                  description: If left out, `alert` for a chat service, and else all the others.
                  type: array
                  items: {enum: [ticket, escalation, stock, request, alert]}
                format:
                  description: If left out, the address decides.
                  enum: [shopdesk, slack, discord, ntfy]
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

  # Ownership, customers' requests and privacy
  /api/identity:
    post:
      summary: Prove a customer with an identity signed by the shop's login
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [session_id, identity]
              properties:
                session_id: {type: string, format: uuid}
                identity: {type: string, maxLength: 400, description: EMAIL|EXPIRY|SIGNATURE}
      responses:
        '200':
          description: Who is proven, and until when.
          content:
            application/json:
              schema:
                type: object
                required: [email, until]
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/requests/{id}/approve:
    post:
      summary: Approve a customer's request, once
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                note:
                  type: [string, 'null']
                  maxLength: 2000
                refund:
                  type: number
                  description: The money that the approver saw would move; 409 if it has changed.
                address: {$ref: '#/components/schemas/AddressParts'}
      responses:
        '200':
          description: The decided proposal.
          content:
            application/json:
              schema:
                type: object
                required: [id, status]
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/requests/{id}/reject:
    post:
      summary: Refuse a customer's request, once
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                note:
                  type: [string, 'null']
                  maxLength: 2000
      responses:
        '200':
          description: The decided proposal.
          content:
            application/json:
              schema:
                type: object
                required: [id, status]
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/privacy:
    get:
      summary: Read the privacy settings (owner)
      responses:
        '200':
          description: The privacy settings.
          content:
            application/json:
              schema:
                type: object
                required: [retention_days, identity_secret, order_lookup, can_mail]
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/privacy/retention:
    post:
      summary: Set the retention period; null keeps for ever (owner)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                days:
                  type: [integer, 'null']
                  minimum: 1
                  maximum: 3650
      responses:
        '200':
          description: The privacy settings.
          content:
            application/json:
              schema:
                type: object
                required: [retention_days, identity_secret, order_lookup, can_mail]
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/privacy/identity-secret:
    post:
      summary: Replace the secret that signs identities (owner)
      responses:
        '200':
          description: The privacy settings.
          content:
            application/json:
              schema:
                type: object
                required: [retention_days, identity_secret, order_lookup, can_mail]
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/privacy/find:
    post:
      summary: Count what is one customer's, and list what may be (owner)
      requestBody: &PrivacyCustomer
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email]
              properties:
                email: {type: string, maxLength: 254}
                also:
                  description: For an export or an erasure, the ids of doubtful matches to include.
                  type: array
                  items: {type: string}
      responses: &PrivacyFindings
        '200':
          description: What was found. With nothing, `found` is false and a `message` says so.
          content:
            application/json:
              schema:
                type: object
                required: [found, conversations, tickets, orders, doubtful]
                properties:
                  doubtful: {type: array, items: {required: [id, title, at, email, text]}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/privacy/export:
    post:
      summary: Export one customer's data (owner)
      requestBody: *PrivacyCustomer
      responses:
        '200':
          description: All that is kept of them.
          content:
            application/json:
              schema:
                type: object
                required: [email, orders, conversations, tickets, requests, stock_alerts]
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/privacy/erase:
    post:
      summary: Erase one customer's data (owner)
      requestBody: *PrivacyCustomer
      responses: *PrivacyFindings

  # Imports, products, orders and the platforms' webhooks
  /api/staff/imports/{kind}:
    post:
      summary: Imports a CSV, Excel or JSON file of up to 200 MiB, whole or not at all. Owner only.
      parameters:
        - &ImportKind {name: kind, in: path, required: true, schema: {enum: [products, orders, faq]}}
        - &ImportDryRun {name: dry_run, in: query, schema: {type: boolean}}
        - {name: replace, in: query, description: Remove whatever the file lacks., schema: {type: boolean}}
        - name: map
          in: query
          description: 'A JSON object of columns and fields, such as {"Menge": "stock"}.'
          schema: {type: string}
        - name: status
          in: query
          description: 'A JSON object of words and statuses, such as {"Versendet": "shipped"}.'
          schema: {type: string}
        - {name: dates, in: query, schema: {enum: [dmy, mdy]}}
        - {name: decimal, in: query, schema: {enum: [point, comma]}}
        - {name: encoding, in: query, schema: {type: string}}
        - {name: sheet, in: query, description: Which sheet of a workbook to read., schema: {type: string}}
        - name: progress
          in: query
          description: >-
            Reply with an event stream: {type: progress, stage, share}, then the report with type
            done, or with type error and a message.
          schema: {type: boolean}
      requestBody:
        content: &ImportFile
          text/csv: {schema: {type: string}}
          application/json: {schema: {type: [object, array]}}
      responses: &ImportReport
        '200':
          description: What was imported, or would be.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ImportReport'}
            text/event-stream: {}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/imports/pages/file:
    post:
      summary: Stores an HTML, Markdown, text or PDF file of up to 10 MiB as a page. Owner only.
      parameters:
        - {name: name, in: query, required: true, description: The file's name., schema: {type: string}}
      requestBody:
        content:
          application/octet-stream: {schema: {type: string, format: binary}}
      responses: &PageId
        '200':
          description: The page's id. For a file, also what became of it.
          content:
            application/json:
              schema:
                type: object
                required: [id]
                properties:
                  id: {type: integer}
                  outcome: {enum: [added, updated, unchanged]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/pages:
    get:
      summary: The shop's pages and sitemaps.
      responses:
        '200':
          description: All of them, those that failed first.
          content:
            application/json:
              schema:
                type: object
                required: [pages]
                properties:
                  pages: {type: array, items: {$ref: '#/components/schemas/ShopPage'}}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Adds the address of a page or a sitemap, which the jobs process then reads. Owner only.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [url]
              properties:
                url: {type: string, maxLength: 2000}
      responses: *PageId
  /api/staff/pages/{id}:
    parameters: &PagePath
      - {name: id, in: path, required: true, schema: {type: integer}}
    get:
      summary: A page, and the text that the agent has of it.
      responses:
        '200':
          description: The page.
          content:
            application/json:
              schema:
                type: object
                required: [page, blocks]
                properties:
                  page: {$ref: '#/components/schemas/ShopPage'}
                  blocks:
                    type: array
                    items:
                      type: object
                      required: [heading, section, kind, text]
                      properties:
                        heading: {type: [string, 'null']}
                        section: {type: [string, 'null'], description: The headings above that one.}
                        kind: {enum: [text, item, row]}
                        text: {type: string}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/pages/{id}/refresh:
    parameters: *PagePath
    post:
      summary: Has an address read again now, and takes back a removed page. Owner only.
      responses: *PageId
  /api/staff/pages/{id}/remove:
    parameters: *PagePath
    post:
      summary: Removes a page, or a sitemap with its pages. Owner only.
      responses: *PageId
  /api/staff/exports/{kind}:
    get:
      summary: Everything of one kind, as CSV that imports again. Owner only.
      parameters: [*ImportKind]
      responses:
        '200':
          description: The file.
          content:
            text/csv: {}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/platform:
    get:
      summary: The connection to WooCommerce or Shopify, without its keys. Owner only.
      responses:
        '200':
          description: The connection.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Connection'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Try these keys and keep them; 422 says what is wrong. Owner only.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name, url]
              properties:
                name: {enum: [woocommerce, shopify]}
                url: {type: string, maxLength: 500}
                key: {type: string, maxLength: 200, description: The consumer key or client ID.}
                secret: {type: string, maxLength: 200}
                token: {type: string, maxLength: 200, description: In place of both on Shopify.}
      responses:
        '200':
          description: The connection.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Connection'}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      summary: Disconnect. What was read stays. Owner only.
      responses:
        '200':
          description: The connection.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Connection'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/platform/write-back:
    post:
      summary: Let approvals act on the platform, or stop them. Owner only.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                orders: {type: boolean}
                stock: {type: boolean}
      responses:
        '200':
          description: The connection.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Connection'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/platform/pull:
    post:
      summary: Have the jobs process pull now. Owner only.
      responses:
        '200':
          description: The connection.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Connection'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/tasks:
    get:
      summary: What approvals still owe the platform, at most 100.
      responses:
        '200':
          description: The open tasks.
          content:
            application/json:
              schema:
                type: object
                required: [tasks]
                properties:
                  tasks: {type: array, items: {$ref: '#/components/schemas/Task'}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/tasks/{id}/{verb}:
    post:
      summary: Mark a task done, drop it or send it again. Stock, and sending money, are the owner's.
      parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
      - {name: verb, in: path, required: true, schema: {enum: [done, drop, retry]}}
      responses:
        '200':
          description: The task.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Task'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/requests/{id}/plan:
    get:
      summary: What approving a customer's request will do on the platform.
      parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        '200':
          description: The plan. Its address is a guess, to be checked.
          content:
            application/json:
              schema:
                type: object
                required: [platform, carries_out, moves_money, refund, currency]
                properties:
                  carries_out: {type: boolean}
                  moves_money: {type: boolean}
                  refund: {type: [number, 'null']}
                  address: {$ref: '#/components/schemas/AddressParts'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/orders/{id}/refunds:
    get:
      summary: What was refunded, what can be, and the order's tasks.
      parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        '200':
          description: The order's refunds and tasks.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Refunds'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Refund an amount through the platform, once. Owner only.
      parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [amount, refundable]
              properties:
                amount: {type: number}
                refundable: {type: number, description: As last read; 409 if it has changed.}
      responses:
        '200':
          description: The order's refunds and tasks.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Refunds'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/sources:
    get:
      summary: When each source of data was last heard from, and last refused.
      responses:
        '200':
          description: The sources.
          content:
            application/json:
              schema:
                type: object
                required: [sources]
                properties:
                  sources:
                    type: array
                    items:
                      type: object
                      required: [name, is_on, heard_at, summary, refused_at, refusal]
                      properties:
                        name: {enum: [shopify, woocommerce, api, file]}
                        is_on: {type: boolean}
        default: {$ref: '#/components/responses/Refusal'}
  /api/webhooks/shopify:
    post:
      summary: Shopify's order webhooks, signed in X-Shopify-Hmac-SHA256. 404 without the secret.
      responses: &PlatformDelivery
        '200':
          description: Taken. A repeated or late delivery changes nothing.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: {enum: [ok, ignored]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/webhooks/woocommerce:
    post:
      summary: WooCommerce's order webhooks, signed in X-WC-Webhook-Signature, and its unsigned ping.
      responses: *PlatformDelivery
  /api/staff/products:
    get:
      summary: Fifty products a page, by name.
      parameters:
        - {name: q, in: query, description: 'Words of the name, SKU or category.', schema: {type: string}}
        - {name: show, in: query, description: Those on sale by default., schema: {enum: [out, hidden]}}
        - &CataloguePage {name: page, in: query, schema: {type: integer, minimum: 1}}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [products, more]
                properties:
                  products: {type: array, items: {$ref: '#/components/schemas/CatalogueProduct'}}
                  more: {type: boolean}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Adds or updates one product or a list, read as an import of up to 8 MiB. Owner only.
      parameters: [*ImportDryRun]
      requestBody: {content: *ImportFile}
      responses: *ImportReport
  /api/staff/products/{id}:
    parameters:
      - {name: id, in: path, required: true, description: Posting to "new" adds one., schema: {type: string}}
    get:
      summary: One product.
      responses: &CatalogueProduct
        '200':
          description: The product.
          content:
            application/json:
              schema:
                type: object
                required: [product]
                properties:
                  product: {$ref: '#/components/schemas/CatalogueProduct'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Changes the fields that are given; null clears one. Stock is a count. Owner only.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CatalogueProduct'}
      responses: *CatalogueProduct
  /api/staff/orders:
    get:
      summary: Fifty orders a page, newest first.
      parameters:
        - name: q
          in: query
          description: An order number, tracking number or e-mail address, or part of a name.
          schema: {type: string}
        - {name: status, in: query, schema: {$ref: '#/components/schemas/CatalogueStatus'}}
        - *CataloguePage
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [orders, more]
                properties:
                  orders: {type: array, items: {$ref: '#/components/schemas/CatalogueOrder'}}
                  more: {type: boolean}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Adds or updates one order or a list, read as an import of up to 8 MiB.
      parameters: [*ImportDryRun]
      requestBody: {content: *ImportFile}
      responses: *ImportReport
  /api/staff/orders/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    get:
      summary: One order, with its items.
      responses: &CatalogueOrder
        '200':
          description: The order.
          content:
            application/json:
              schema:
                type: object
                required: [order]
                properties:
                  order: {$ref: '#/components/schemas/CatalogueOrder'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Changes the status, customer, address, ETA or list of parcels, where given.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CatalogueOrder'}
      responses: *CatalogueOrder
  /api/staff/demo/remove:
    post:
      summary: Removes the demo shop and, if asked, the chats and tickets so far. Owner only.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                delete_conversations: {type: boolean}
      responses:
        '200':
          description: Whether there was a demo to remove.
          content:
            application/json:
              schema:
                type: object
                required: [removed]
                properties:
                  removed: {type: boolean}
        default: {$ref: '#/components/responses/Refusal'}

  # Stock
  /api/stock/command:
    post:
      summary: Read a stock command
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: {type: string, maxLength: 1000}
                op:
                  type: string
                  enum: [add, remove, set]
                  description: The op of one of the `choices` that this text drew before.
      responses:
        '200':
          description: A proposal or a question, and the trace.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StockReply'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/stock/receipt:
    post:
      summary: Read the text of a bill
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: {type: string, maxLength: 50000}
      responses:
        '200':
          description: A proposal or a question, and the trace.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StockReply'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/stock/reorder:
    post:
      summary: Draft a reorder, in place of any pending draft
      responses:
        '200':
          description: A proposal or a question, and the trace.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StockReply'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/photo:
    post:
      summary: Read a bill from a JPEG, PNG, WebP, TIFF or PDF
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [image]
              properties:
                image: {type: string, format: binary}
      responses:
        '200':
          description: A proposal or a question, and the trace.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StockReply'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/speech:
    post:
      summary: Transcribe a recording and read it as a command
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [audio]
              properties:
                audio: {type: string, format: binary}
      responses:
        '200':
          description: A proposal or a question, and the trace.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StockReply'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/warm:
    get:
      summary: Wake the configured OCR, speech and bill services in the background
      responses:
        '200':
          description: The result.
          content:
            application/json:
              schema:
                type: object
                required: [ok, warmed]
                properties:
                  ok: {type: boolean}
                  warmed: {type: integer}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/stockroom:
    get:
      summary: Tell which optional services are set up
      responses:
        '200':
          description: The result.
          content:
            application/json:
              schema:
                type: object
                required: [has_speech, has_mail]
                properties:
                  has_speech: {type: boolean}
                  has_mail: {type: boolean}
                  receipt_backend: {type: string}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/proposals:
    get:
      summary: List proposals, newest first
      parameters:
        - {name: status, in: query, schema: {type: string, enum: [pending, approved, rejected, withdrawn,
              decided]}}
        - {name: before, in: query, schema: {type: integer}}
      responses:
        '200':
          description: The result.
          content:
            application/json:
              schema:
                type: object
                required: [proposals, next]
                properties:
                  proposals:
                    type: array
                    items: {$ref: '#/components/schemas/Proposal'}
                  next: {type: [integer, 'null']}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/proposals/{id}:
    get:
      summary: Show a proposal with its trace
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        '200':
          description: The proposal as it now stands.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Proposal'}
        default: {$ref: '#/components/responses/Refusal'}
    put:
      summary: Replace the rows of a pending proposal, and correct the head of a bill
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [revision, rows]
              properties:
                revision: {type: integer}
                rows:
                  type: array
                  items:
                    type: object
                    properties:
                      line_no: {type: [integer, 'null']}
                      product_id: {type: [integer, 'null']}
                      new_product: {type: [string, 'null']}
                      op: {type: string, enum: [add, remove, set]}
                      quantity: {type: [number, 'null']}
                      unit_cost: {type: [number, 'null']}
                      amount: {type: [number, 'null']}
                bill:
                  type: object
                  properties:
                    supplier: {type: [string, 'null']}
                    number: {type: [string, 'null']}
                    date: {type: [string, 'null']}
                    total: {type: [number, 'null']}
                    extras: {type: [number, 'null']}
      responses:
        '200':
          description: The proposal as it now stands.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Proposal'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/proposals/{id}/file:
    get:
      summary: Fetch the photo or PDF of a bill
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        '200':
          description: The file.
          content:
            image/jpeg: {}
            image/png: {}
            image/webp: {}
            image/tiff: {}
            application/pdf: {}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/proposals/{id}/approve:
    post:
      summary: Apply a proposal once (owner); a repeat or a stale revision gets 409
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [revision]
              properties:
                revision: {type: integer}
                stock:
                  type: string
                  enum: [all, rest, none]
                  description: Which goods of a bill go into stock. The default is `match.stock`, or all.
                note: {type: string}
      responses:
        '200':
          description: The proposal as it now stands.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Proposal'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/proposals/{id}/reject:
    post:
      summary: Reject a proposal (owner)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                revision: {type: integer}
                note: {type: string}
      responses:
        '200':
          description: The proposal as it now stands.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Proposal'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/stock:
    get:
      summary: List stock by name
      parameters:
        - {name: q, in: query, schema: {type: string}}
        - {name: show, in: query, schema: {type: string, enum: [low, out]}}
        - {name: offset, in: query, schema: {type: integer}}
      responses:
        '200':
          description: The result.
          content:
            application/json:
              schema:
                type: object
                required: [products, next]
                properties:
                  products:
                    type: array
                    items: {$ref: '#/components/schemas/Stock'}
                  next: {type: [integer, 'null']}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/stock/{id}:
    get:
      summary: Show a product's stock and movements
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
        - {name: before, in: query, schema: {type: integer}}
      responses:
        '200':
          description: The product with its history.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StockHistory'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Change how a product is bought and counted (owner)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                supplier_id: {type: [integer, 'null']}
                unit_cost: {type: [number, 'null']}
                reorder_at: {type: [number, 'null']}
                case_size: {type: [number, 'null']}
                unit: {enum: [kg, g, lb, oz, l, ml, m, cm, null]}
                forget_alias: {type: string}
      responses:
        '200':
          description: The product with its history.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StockHistory'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/stock/{id}/count:
    post:
      summary: Record a count (owner); refused if stock is no longer `seen`
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [count]
              properties:
                count: {type: number}
                seen: {type: [number, 'null']}
      responses:
        '200':
          description: The product with its history.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StockHistory'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/movements/{id}/reverse:
    post:
      summary: Undo a movement by adding its opposite (owner)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        '200':
          description: The product with its history.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StockHistory'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/purchasing:
    get:
      summary: List purchase orders, suppliers and the reorder rules
      responses:
        '200':
          description: The result.
          content:
            application/json:
              schema:
                type: object
                required: [orders, suppliers, rules]
                properties:
                  orders:
                    type: array
                    items: {$ref: '#/components/schemas/PurchaseOrder'}
                  suppliers:
                    type: array
                    items: {$ref: '#/components/schemas/Supplier'}
                  rules: {$ref: '#/components/schemas/ReorderRules'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/purchasing/rules:
    post:
      summary: Set the default threshold and the days to cover (owner)
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReorderRules'}
      responses:
        '200':
          description: The result.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReorderRules'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/purchase-orders/{id}:
    get:
      summary: Show a purchase order
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        '200':
          description: The order as it now stands.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PurchaseOrder'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Change the expected date, or close the order (owner)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                expected_on: {type: [string, 'null'], format: date}
                is_closed: {type: boolean}
                supplier_id: {type: [integer, 'null']}
      responses:
        '200':
          description: The order as it now stands.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PurchaseOrder'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/purchase-orders/{id}/export:
    get:
      summary: Download a purchase order as CSV
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        '200':
          description: The file.
          content:
            text/csv: {}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/purchase-orders/{id}/mail:
    post:
      summary: Mail a purchase order to its supplier (owner)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                again: {type: boolean, description: Needed for an order that is received or closed.}
      responses:
        '200':
          description: The order as it now stands.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PurchaseOrder'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/purchase-orders/{id}/receive:
    post:
      summary: Propose a delivery of these rows, or of all that is due
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                rows:
                  type: array
                  items:
                    type: object
                    required: [product_id, quantity]
                    properties:
                      product_id: {type: integer}
                      quantity: {type: number}
      responses:
        '200':
          description: The proposal as it now stands.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Proposal'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/suppliers:
    post:
      summary: Add a supplier or, with `id`, change one (owner)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                id: {type: integer}
                name: {type: string}
                email: {type: [string, 'null']}
                lead_days: {type: integer}
      responses:
        '200':
          description: The result.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Supplier'}
        default: {$ref: '#/components/responses/Refusal'}

  # Reports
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
  /api/staff/dashboard/contacts:
    get:
      summary: Why customers got in touch in a period, and how many needed no staff
      parameters: *period
      responses:
        '200':
          description: The figures, by day and by reason.
          content:
            application/json:
              schema: {type: object, required: [from, to, days, reasons]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/conversations:
    get:
      summary: A page of the chats that the agent answered in, by their latest answer
      description: It looks back through at most 10,000 answers, so a short page may have a `next`.
      parameters:
        - {name: q, in: query, schema: {type: string, maxLength: 200}}
        - {name: flag, in: query, schema: {enum: [unsure, unhelpful, handed_over, stopped]}}
        - {name: after, in: query, schema: {type: string}, description: The `next` of a page.}
      responses:
        '200':
          description: The page.
          content:
            application/json:
              schema:
                type: object
                required: [conversations, next]
                properties:
                  conversations:
                    type: array
                    items: {required: [id, active_at, turns, email, opening, flags, is_confirmed]}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/conversations/{id}:
    get:
      summary: A chat. Each answer has a `review`, with its sources and what the fact check stopped
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        '200':
          description: The chat.
          content:
            application/json:
              schema:
                type: object
                required: [id, flags, tickets, transcript]
                properties:
                  transcript: {$ref: '#/components/schemas/Transcript'}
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

  # Settings and going live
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
                  skipped: {type: array, items: {type: string}, description: Ticked but not done.}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/setup/{step}:
    post:
      summary: Ticks a step that was done or skipped. Owner only.
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {skipped: {type: boolean}}}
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

  # Models
  /api/staff/model:
    get:
      summary: The configured models, and what the owner tells them
      description: Owner only.
      responses:
        '200':
          description: The settings. The list of models is empty if none is configured.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ModelSettings'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Change the house rules or the shop's language
      description: Owner only. A field that is left out keeps its value.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                language: {type: string, description: "Of the shop's texts, such as en."}
                house_rules: {type: string, maxLength: 1000}
      responses:
        '200':
          description: The settings as saved.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ModelSettings'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/staff/model/test:
    post:
      summary: Play one whole turn with each configured model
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

  # Operation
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

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: From `shopdesk token add`.}
    cookie:
      type: apiKey
      in: cookie
      name: shopdesk_session
      description: The console's. A write also needs the X-CSRF-Token from /api/staff/me.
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
    Connection:
      type: object
      required: [platform, is_in_settings]
      properties:
        is_in_settings: {type: boolean}
        platform:
          type: [object, 'null']
          required: [name, url, writes_orders, writes_stock, pulled_at, failure, resources, refused]
          properties:
            name: {enum: [woocommerce, shopify]}
            pulled_at: {type: [string, 'null'], description: The last pull that ended well.}
            failure: {type: [string, 'null']}
            resources:
              type: array
              items: {type: object, required: [name, held, total, is_loaded]}
    Task:
      type: object
      required: [id, kind, status, title, reason, has_shipped, may_retry]
      properties:
        kind: {enum: [cancel, address, refund, stock]}
        status: {enum: [sending, todo, done, dropped]}
        reason: {type: [string, 'null'], description: Why the last attempt failed.}
    Refunds:
      type: object
      required: [refunded, refundable, currency, tasks]
      properties:
        refunded: {type: number}
        refundable: {type: [number, 'null'], description: Null if it cannot be refunded from here.}
        tasks: {type: array, items: {$ref: '#/components/schemas/Task'}}
    AddressParts:
      type: object
      properties:
        address1: {type: [string, 'null']}
        address2: {type: [string, 'null']}
        city: {type: [string, 'null']}
        region: {type: [string, 'null']}
        postcode: {type: [string, 'null']}
        country: {type: [string, 'null'], description: Two letters.}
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
        cards:
          description: On an assistant's message, the products that its look-ups found.
          type: array
          items: {$ref: '#/components/schemas/ProductCard'}
    ProductCard:
      type: object
      required: [title, url, image_url, price, highest_price, regular_price, availability]
      properties:
        title: {type: string}
        url: {type: [string, 'null']}
        image_url: {type: [string, 'null']}
        price: {type: [string, 'null'], description: The cheapest variant's price as text.}
        highest_price: {type: [string, 'null']}
        regular_price: {type: [string, 'null'], description: The price before a sale.}
        availability: {enum: [in_stock, backorder, out_of_stock]}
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
    FaqResult:
      type: object
      required: [id, question, answer, score]
      properties:
        id: { type: string }
        question: { type: string }
        answer: { type: string }
        score: { type: number, description: Near 0 for no likeness; about 1 for a very close one. }
    FaqText:
      type: object
      required: [question, answer]
      properties:
        question: { type: string, maxLength: 500 }
        answer: { type: string, maxLength: 8000 }
        keywords: { type: array, maxItems: 500, items: { type: string, maxLength: 500 } }
        examples: { type: array, maxItems: 500, items: { type: string, maxLength: 500 } }
    FaqEntry:
      $ref: "#/components/schemas/FaqText"
      required: [id, keywords, examples, revision, is_demo, updated_at]
      properties:
        id: { type: string }
        revision: { type: integer }
        is_demo: { type: boolean }
        updated_at: { type: string }
    QuestionGroup:
      type: object
      required: [count, questions, nearest]
      properties:
        count: { type: integer }
        nearest:
          description: The entry that comes closest, if any comes close.
          oneOf: [{ $ref: "#/components/schemas/FaqResult" }, { type: "null" }]
        questions:
          type: array
          items:
            type: object
            required: [id, question, count, asked_at]
            properties:
              id: { type: integer }
              question: { type: string }
              count: { type: integer }
              asked_at: { type: string }
    DeskOk:
      type: object
      required: [status]
      properties:
        status: {const: ok}
    DeskState:
      type: object
      required: [handed_off, staff_online, opens_at, last_message_id, escalation, tickets,
                 attachments, ratings, solved, mark]
      additionalProperties: false
      properties:
        mark: {type: [string, 'null']}
        handed_off: {type: boolean}
        staff_online: {type: boolean}
        opens_at: {type: [string, 'null'], description: Null while the shop is open.}
        last_message_id: {type: [integer, 'null']}
        solved: {type: boolean}
        escalation:
          type: [object, 'null']
          required: [id, status, position, wait_minutes, staff_name, ticket_id]
        tickets:
          type: array
          items: {type: object, required: [id, status, priority, due_at, has_email, rating]}
        attachments:
          type: array
          items: {type: object, required: [id, message_id, file_name, url]}
        ratings:
          description: Whether an answer helped, by its message id.
          type: object
          additionalProperties: {type: boolean}
    Me:
      type: object
      required: [user]
      properties:
        user: {type: object, required: [id, name, email, role, has_password, may_reset_password]}
        csrf: {type: [string, 'null']}
    Team:
      type: object
      required: [members]
      properties:
        members:
          type: array
          items:
            type: object
            required: [id, name, email, role, is_program, is_active, online, seen_at]
    NewSecret:
      type: object
      required: [id, token]
      properties:
        id: {type: integer, description: The member.}
        token: {type: string, description: Shown this once.}
    AuditPage:
      type: object
      required: [entries, next]
      properties:
        entries:
          type: array
          items: {type: object, required: [id, staff, action, detail, created_at]}
        next: {type: [integer, 'null']}
    Hours:
      type: object
      properties:
        time_zone: {type: string}
        handoff_minutes: {type: integer, minimum: 1, maximum: 60}
        opens_at: {type: [string, 'null'], readOnly: true}
        hours:
          description: None means always open.
          type: array
          items:
            type: object
            required: [weekday, opens, closes]
            properties:
              weekday: {type: integer, minimum: 1, maximum: 7, description: Monday is 1.}
              opens: {type: string, examples: ['09:00']}
              closes: {type: string, description: On the next day unless later than `opens`.}
        closed_days:
          type: array
          items:
            type: object
            required: [day]
            properties:
              day: {type: string, format: date}
              reason: {type: [string, 'null']}
    Ticket:
      type: object
      required: [id, issue, priority, status, channel, email, assignee_id, assignee, tags, rating,
                 created_at, updated_at, due_at, is_overdue, first_response_at, resolved_at]
      properties:
        id: {type: string, pattern: ^TKT-}
        priority: {enum: [low, medium, high, urgent]}
        status: {enum: [open, pending, resolved, closed]}
        channel: {enum: [chat, mail, staff]}
        snoozed_until: {type: [string, 'null']}
        merged_into: {type: [string, 'null']}
        tags: {type: array, items: {type: string}}
    TicketPage:
      type: object
      required: [tickets, next]
      properties:
        tickets: {type: array, items: {$ref: '#/components/schemas/Ticket'}}
        next: {type: [string, 'null']}
    TicketDetail:
      allOf:
        - $ref: '#/components/schemas/Ticket'
      required: [thread, last_reply_id, transcript, order, product, other_tickets, typing]
      properties:
        thread:
          type: array
          items:
            type: object
            required: [kind, author, body, attachment_id, created_at]
            properties:
              kind: {enum: [staff, customer, note]}
              merged_from: {type: [string, 'null']}
        merge_with: {type: [object, 'null'], description: An unresolved ticket of the same sender.}
        transcript: {$ref: '#/components/schemas/Transcript'}
        mail_error: {type: [string, 'null'], description: The error of the last `undelivered`.}
        undelivered: {type: array, items: {type: object, required: [id, to, status, last_error]}}
        reason: {type: [string, 'null'], description: Null until the agent has read the ticket.}
        draft: {type: [object, 'null'], required: [text, sources]}
        sender_orders: {type: array, items: {type: object, required: [id, number, status]}}
        sends_mail: {type: boolean, description: Whether the shop has a mail server.}
        cc: {type: array, items: {type: string}, description: Who else gets the replies.}
        mails:
          description: The latest 50 that came in, newest first, each with its whole text.
          type: array
          items: {type: object, required: [id, reply_id, from, sender, cc, subject, text]}
        reply_files: {type: array, items: {type: object, required: [id, name, size]}}
        typing: {type: array, items: {type: string}, description: Colleagues writing a reply.}
    Transcript:
      description: The latest 300 messages.
      type: array
      items:
        type: object
        required: [id, role, author, content, timestamp, attachment_id, helpful, steps]
        properties:
          steps:
            type: [array, 'null']
            items: {type: object, required: [thought, tool, input, output]}
    SavedReplies:
      type: object
      required: [replies]
      properties:
        replies: {type: array, items: {type: object, required: [id, title, body]}}
    Pulse:
      type: object
      required: [online, counts, calls, approvals, undelivered, newest_ticket, newest_reply]
      properties:
        counts: {type: object, required: [open, mine, unassigned, overdue, pending]}
        calls:
          description: Chats that wait for anyone, or for the caller's answer.
          type: array
          items: {type: object, required: [id, status, message_id, text]}
    Presence:
      type: object
      required: [online, until]
    Escalation:
      type: object
      required: [id, reason, status, position, claimed_by, staff_name, ticket_id, created_at,
                 claimed_at, ended_at, last_message]
      properties:
        id: {type: string, pattern: ^ESC-}
        status: {enum: [waiting, claimed, released, ticketed, left]}
        transcript: {$ref: '#/components/schemas/Transcript'}
    Escalations:
      type: object
      required: [escalations]
      properties:
        escalations: {type: array, items: {$ref: '#/components/schemas/Escalation'}}
    ImportReport:
      type: object
      required: [kind, dry_run, rows, added, updated, unchanged, removed, columns, notes, sample]
      properties:
        added: {type: integer}
        updated: {type: integer}
        unchanged: {type: integer}
        removed: {type: integer}
        notes: {type: array, items: {type: string}}
        sample: {type: array, description: The first few as they are stored., items: {type: object}}
        columns:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              field: {type: [string, 'null']}
              example: {type: string}
    ShopPage:
      type: object
      required: [id, source, origin, title, url, read_at, failure, is_pending, is_excluded, blocks]
      properties:
        id: {type: integer}
        source: {type: string, description: "Its address, its file's name or its platform's key."}
        origin: {enum: [file, address, sitemap, platform]}
        title: {type: [string, 'null']}
        url: {type: [string, 'null']}
        sitemap_id: {type: [integer, 'null']}
        read_at: {type: [string, 'null']}
        failure: {type: [string, 'null'], description: Of the last attempt to read it.}
        is_pending: {type: boolean}
        is_excluded: {type: boolean, description: "Removed, though a sitemap or platform lists it."}
        blocks: {type: integer}
    CatalogueStatus:
      enum: [pending, on_hold, processing, partly_shipped, shipped, out_for_delivery, delivered,
             cancelled, returned, refunded, failed]
    CatalogueProduct:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        sku: {type: [string, 'null']}
        category: {type: [string, 'null']}
        specs: {type: [string, 'null']}
        description: {type: [string, 'null']}
        warranty: {type: [string, 'null']}
        family: {type: [string, 'null'], description: The title that the variants of one product share.}
        options:
          type: array
          maxItems: 5
          items:
            type: object
            required: [name, value]
            properties: {name: {type: string}, value: {type: string}}
        tags: {type: array, items: {type: string}}
        image_url: {type: [string, 'null']}
        url: {type: [string, 'null']}
        regular_price: {type: [number, 'null'], description: The price before a sale.}
        allows_backorder: {type: boolean}
        shares_stock: {type: boolean, readOnly: true}
        price: {type: [number, 'null']}
        stock: {type: [number, 'null']}
        is_available: {type: boolean}
        is_active: {type: boolean}
        is_demo: {type: boolean, readOnly: true}
    CatalogueOrder:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        number: {type: string, readOnly: true}
        status: {$ref: '#/components/schemas/CatalogueStatus'}
        email: {type: [string, 'null']}
        customer_name: {type: [string, 'null']}
        shipping_address: {type: [string, 'null']}
        eta: {type: [string, 'null'], format: date}
        total: {type: [number, 'null'], readOnly: true}
        items: {type: array, readOnly: true, items: {type: object}}
        shipments:
          type: array
          items:
            type: object
            required: [tracking_number]
            properties:
              tracking_number: {type: string}
              carrier: {type: [string, 'null']}
              tracking_url: {type: [string, 'null']}
    StockReply:
      type: object
      required: [proposal, question, trace]
      properties:
        choices:
          type: [array, 'null']
          description: Where only the direction is open, the answers to choose from.
          items:
            type: object
            properties:
              op: {type: string, enum: [add, remove, set]}
              label: {type: string}
        proposal:
          anyOf:
            - {$ref: '#/components/schemas/Proposal'}
            - {type: 'null'}
        question: {type: [string, 'null']}
        trace:
          type: array
          items: {type: string}
        transcript: {type: string}
    Proposal:
      type: object
      required: [id, kind, revision, status, total, warnings, rows]
      properties:
        id: {type: integer}
        kind: {type: string}
        revision: {type: integer}
        status: {type: string, enum: [pending, approved, rejected, withdrawn]}
        total: {type: [number, 'null']}
        warnings:
          type: array
          items: {type: string}
        rows:
          type: array
          items: {$ref: '#/components/schemas/ProposalRow'}
        source: {type: string}
        input: {type: [string, 'null']}
        detail: {type: object}
        reversed:
          type: [string, 'null']
          description: all or some, if its movements were reversed after approval.
        match:
          type: [object, 'null']
          description: For a pending bill, the earlier receipts that may be the same goods.
          properties:
            sources: {type: string}
            since: {type: string}
            stock: {type: string, enum: [all, rest]}
        file_type: {type: [string, 'null']}
        proposed_by: {type: string}
        created_at: {type: string}
        decided_by: {type: [string, 'null']}
        decided_at: {type: [string, 'null']}
        note: {type: [string, 'null']}
        trace:
          type: array
          items: {type: string}
    ProposalRow:
      type: object
      required: [product, op, quantity, unit_cost, amount, raw]
      properties:
        line_no: {type: integer}
        product: {type: [string, 'null']}
        product_id: {type: [integer, 'null']}
        new_product: {type: [string, 'null']}
        confidence: {type: [number, 'null']}
        op: {type: string, enum: [add, remove, set]}
        quantity: {type: [number, 'null']}
        unit: {type: [string, 'null']}
        unit_cost: {type: [number, 'null']}
        amount: {type: [number, 'null']}
        raw: {type: [string, 'null']}
        stock: {type: [number, 'null']}
        reason: {type: [string, 'null']}
        supplier: {type: [string, 'null']}
        lost_demand: {type: integer}
        doubt:
          type: [string, 'null']
          description: What the evidence left open. It stops approval until the row is saved without it.
        last_cost: {type: [number, 'null']}
        is_reversed: {type: boolean}
        purchase_order: {type: [integer, 'null']}
        ordered: {type: [number, 'null']}
        received: {type: [number, 'null']}
        booked: {type: number, description: How much of a bill's row is in stock already.}
    Stock:
      type: object
      required: [id, name, stock]
      properties:
        id: {type: integer}
        sku: {type: [string, 'null']}
        name: {type: string}
        stock: {type: [number, 'null']}
        unit: {type: [string, 'null']}
        unit_cost: {type: [number, 'null']}
        case_size: {type: [number, 'null']}
        reorder_at: {type: [number, 'null']}
        supplier_id: {type: [integer, 'null']}
        supplier: {type: [string, 'null']}
        is_low: {type: [boolean, 'null']}
        on_order: {type: number}
        expected_on: {type: [string, 'null']}
        lost_demand: {type: integer}
    StockHistory:
      allOf:
        - {$ref: '#/components/schemas/Stock'}
        - type: object
          required: [movements]
          properties:
            movements:
              type: array
              items:
                type: object
                required: [id, quantity, balance, source, approved_by]
                properties:
                  id: {type: integer}
                  quantity: {type: number}
                  balance: {type: number}
                  cause: {type: string}
                  source: {type: string}
                  approved_by: {type: string}
                  proposal_id: {type: [integer, 'null']}
                  reverses_id: {type: [integer, 'null']}
                  is_reversed: {type: boolean}
                  created_at: {type: string}
            next: {type: [integer, 'null']}
            aliases:
              type: array
              items: {type: string}
            waiting: {type: integer}
    PurchaseOrder:
      type: object
      required: [id, number, status, rows]
      properties:
        waiting:
          type: array
          description: The ids of its deliveries that wait for approval.
          items: {type: integer}
        id: {type: integer}
        number: {type: string}
        status: {type: string, enum: [open, partly_received, received, closed]}
        supplier: {type: [string, 'null']}
        supplier_email: {type: [string, 'null']}
        expected_on: {type: [string, 'null']}
        mailed_at: {type: [string, 'null']}
        total: {type: [number, 'null']}
        rows:
          type: array
          items:
            type: object
            properties:
              product_id: {type: integer}
              sku: {type: [string, 'null']}
              product: {type: string}
              unit: {type: [string, 'null']}
              quantity: {type: number}
              received: {type: number}
              billed: {type: number}
              unit_cost: {type: [number, 'null']}
    Supplier:
      type: object
      required: [id, name, lead_days]
      properties:
        id: {type: integer}
        name: {type: string}
        email: {type: [string, 'null']}
        lead_days: {type: integer}
    ReorderRules:
      type: object
      required: [reorder_at, cover_days]
      properties:
        reorder_at: {type: number}
        cover_days: {type: integer}
    MedianAndP90: {type: [array, 'null'], items: {type: number}, minItems: 2, maxItems: 2}
    ShopSettings:
      type: object
      properties:
        name: {type: string, minLength: 1, maxLength: 80}
        colour: {type: string, pattern: '^#[0-9a-fA-F]{6}$'}
        currency: {type: string, pattern: '^[A-Za-z]{3}$'}
        time_zone: {type: string, examples: [Europe/Berlin]}
        return_days: {type: integer, minimum: 0, maximum: 3650}
        return_instructions: {type: [string, "null"]}
        web_address: {type: [string, 'null'], maxLength: 200, description: An empty text clears it.}
        shows_traces: {type: boolean}
        widget_origins:
          type: array
          maxItems: 20
          items: {type: string, examples: ['https://shop.example.com']}
    ModelSettings:
      type: object
      required: [language, house_rules, models]
      properties:
        language: {type: string}
        house_rules: {type: string}
        models:
          type: array
          items:
            type: object
            required: [id, failure]
            properties:
              id: {type: string}
              failure: {type: [string, 'null'], description: Null once it answers again.}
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
