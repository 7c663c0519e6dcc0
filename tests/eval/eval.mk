# `make eval`: the scripted conversations and, with DATA=folder, the public sets.
# LOCAL_MODEL and LOCAL_EMBEDDINGS name GGUF files to serve meanwhile; EVAL holds options.

.PHONY: eval

eval: all $(if $(DATA),$(VENV)/ready)
	@tests/eval/with-local-models "$(LOCAL_MODEL)" "" build/shopdesk eval $(EVAL)
ifdef DATA
	@tests/eval/with-local-models "" "$(LOCAL_EMBEDDINGS)" \
		$(VENV)/bin/python tests/eval/public_sets.py "$(DATA)"
	@SHOPDESK=$(CURDIR)/build/shopdesk $(VENV)/bin/python tests/eval/receipts.py "$(DATA)"
endif
