paths:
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
      security: []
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
components:
  schemas:
    StockReply:
      type: object
      required: [proposal, question, trace]
      properties:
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
