paths:
  /api/staff/imports/{kind}:
    post:
      summary: Imports a CSV or JSON file of up to 200 MiB, whole or not at all. Owner only.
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
components:
  schemas:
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
