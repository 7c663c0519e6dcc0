"""A shop in `auto` mode with two models, which every test finds in good health."""

import pytest
from fakes.model_scenes import KEY


@pytest.fixture(scope="module")
def shop(start_shop, model):
    return start_shop(
        LLM_BASE_URL=model.url,
        LLM_API_KEY=KEY,
        LLM_MODELS="first,second",
        LLM_DAILY_TOKENS=10_000_000,
        CHAT_WORKERS=2,
    )


@pytest.fixture(autouse=True)
def start_afresh(running_shops, model):
    model.play()
    for running in running_shops:
        running.sql("delete from data.model_state")
        running.sql("delete from data.token_spend")
