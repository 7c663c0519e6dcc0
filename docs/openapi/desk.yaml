paths:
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
      summary: One of the conversation's photos.
      responses: &Photo
        '200':
          description: Success.
          content: {image/*: {}}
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
  /api/staff/tickets/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      summary: A ticket with its thread, transcript and order.
      responses: &TicketDetail
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TicketDetail'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Changes the properties that are given. Null clears an assignee or an address.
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
      summary: A customer's photo.
      responses: *Photo
  /api/staff/saved-replies:
    get:
      summary: The saved replies.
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

components:
  schemas:
    DeskOk:
      type: object
      required: [status]
      properties:
        status: {const: ok}
    DeskState:
      type: object
      required: [handed_off, staff_online, opens_at, last_message_id, escalation, tickets,
                 attachments, ratings, solved]
      additionalProperties: false
      properties:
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
        channel: {enum: [chat, mail]}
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
        transcript: {$ref: '#/components/schemas/Transcript'}
        mail_error: {type: [string, 'null'], description: Why the latest mail has not arrived.}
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
