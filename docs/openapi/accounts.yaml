paths:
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
  /api/staff/privacy/export:
    post:
      summary: Export one customer's data (owner)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email]
              properties:
                email: {type: string, maxLength: 254}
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
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email]
              properties:
                email: {type: string, maxLength: 254}
      responses:
        '200':
          description: How much was erased.
          content:
            application/json:
              schema:
                type: object
                required: [conversations, tickets, orders]
        default: {$ref: '#/components/responses/Refusal'}
