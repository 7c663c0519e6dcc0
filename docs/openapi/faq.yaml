paths:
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
components:
  schemas:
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
