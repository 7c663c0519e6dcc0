# docker compose -f deploy/compose.yaml up
name: shopdesk

services:
  shopdesk:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    ports:
      - "127.0.0.1:7860:7860"
    # Each is passed on if your shell sets it.
    environment:
      - DEMO
      - PUBLIC_URL
      - TRUSTED_PROXIES
      - HF_TOKEN
      - LLM_BASE_URL
      - LLM_API_KEY
      - LLM_MODELS
      - SMTP_URL
      - MAIL_FROM
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  data:
