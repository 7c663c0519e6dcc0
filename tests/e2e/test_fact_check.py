"""The fact check between a model and a customer, and `shopdesk eval` beside a live shop."""

import json
import re
import threading

import pytest
from fakes.model import Reply, call, error, say, stream, words
from harness import ROOT

CASES = [json.loads(line) for line in (ROOT / "tests/cases/fact-check.jsonl").open()]
LAPTOP = call("get_product_info", product_name="laptop")


@pytest.fixture(scope="module")
def shop(start_shop, model):
    return start_shop(LLM_BASE_URL=model.url, LLM_MODELS="stand-in")


def streamed(turn):
    """Everything that was ever on the screen, withdrawn or not."""
    return "".join(event["content"] for event in turn.of("token"))


def catches(shop, turn):
    return shop.sql(
        """select f.model, kind, text from data.fact_catch f
             join data.turn t on t.id = turn_id join data.conversation c on c.id = conversation_id
            where session_id = %s order by f.id""",
        turn.session_id,
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["answer"][:40])
def test_only_a_supported_answer_reaches_the_customer(shop, model, case):
    calls = [call(case["call"]["tool"], **case["call"]["input"])] if case["call"] else []
    model.play(*calls, default=say(case["answer"]))

    turn = shop.chat(case["message"])

    if case["never_shown"]:
        assert case["never_shown"] not in streamed(turn) + turn.answer
        assert len(catches(shop, turn)) == 2
    else:
        assert streamed(turn) == turn.answer == case["answer"]
        assert catches(shop, turn) == []


def test_the_model_is_told_and_may_mend_its_answer(shop, model):
    model.play(LAPTOP, say("It is $999."), say("It is $1,299."))

    turn = shop.chat("How much is the laptop?")

    assert turn.answer == "It is $1,299."
    assert '"$999"' in model.requests[-1]["messages"][-1]["content"]
    assert catches(shop, turn) == [{"model": "stand-in", "kind": "money", "text": "$999"}]


def test_an_earlier_turns_result_supports_a_later_answer(shop, model):
    model.play(LAPTOP, say("We have one."), say("It is $1,299."))
    session = shop.chat("Do you sell laptops?").session_id

    assert shop.chat("How much?", session).answer == "It is $1,299."


def test_a_claim_needs_its_row(shop, model):
    claim = say("I have opened a ticket.")
    model.play(claim, call("create_ticket", issue="Cracked; owed $500"), claim)
    turn = shop.chat("My screen is cracked")

    assert turn.answer == "I have opened a ticket."
    assert [catch["kind"] for catch in catches(shop, turn)] == ["claim"]

    model.play(default=say("You are owed $500."))
    later = shop.chat("What happens now?", turn.session_id)
    assert "500" not in streamed(later)


def test_an_answer_streams_up_to_the_figure_under_check(shop, model):
    rest = threading.Event()
    model.play(LAPTOP, stream(*words("The laptop costs $1,2"), rest, *words("99 today.")))
    shown = ""

    with shop.http.stream("POST", "/api/chat", json={"message": "Laptop price?"}) as reply:
        for line in reply.iter_lines():
            event = json.loads(line.removeprefix("data: ")) if line.startswith("data") else {}
            if event.get("type") == "token":
                shown += event["content"]
                if shown == "The laptop costs ":
                    rest.set()

    assert rest.is_set()
    assert shown == "The laptop costs $1,299 today."


def recorded(name):
    """A stream of SmolLM2-1.7B-Instruct as llama.cpp sent it, saved by tests/eval/record.py."""
    return Reply([(ROOT / f"tests/cases/streams/smollm2-{name}.sse").read_bytes()])


def test_a_real_models_slips_are_mended_and_its_true_answer_passes(shop, model):
    model.play(*map(recorded, ["bare-tool-name", "call-with-extra-brace", "true-answer"]))

    turn = shop.chat("What is your return policy?")

    assert turn.tools == ["search_faq"]
    assert turn.answer.startswith("You can return an item within 30 days of delivery")
    assert catches(shop, turn) == []


def test_a_real_models_invented_address_is_never_shown(shop, model):
    model.play(recorded("invented-address"), recorded("call-then-answer"), say("Ask us here."))

    turn = shop.chat("How do I send something back?")

    assert "techstore.com" not in streamed(turn)
    assert (turn.tools, turn.answer) == (["search_faq"], "Ask us here.")
    assert [catch["kind"] for catch in catches(shop, turn)] == ["email"]


def write_script(folder, *turns):
    path = folder / "script.json"
    path.write_text(json.dumps({"conversations": [{"id": "own/first", "turns": turns}]}))
    return path


def test_eval_needs_nothing_of_the_live_shop_and_leaves_nothing(shop, tmp_path_factory):
    counts = """select (select count(*) from data.conversation) c,
                       (select count(*) from data.ticket) t,
                       (select count(*) from data.escalation) e"""
    before = shop.sql(counts)
    scratch = tmp_path_factory.mktemp("t")
    shop.sql("update data.product set is_active = false")
    try:
        result = shop.cli("eval", "--model", "builtin", "--rounds", 1, TMPDIR=scratch)
    finally:
        shop.sql("update data.product set is_active = true")

    total, passed = re.search(r"^all +(\d+) +([\d.]+)%", result.stdout, re.MULTILINE).groups()
    assert int(total) >= 60
    assert float(passed) >= 85, result.stderr
    assert f"[{total}/{total}]" in result.stderr
    assert shop.sql(counts) == before
    assert list(scratch.iterdir()) == []


def test_eval_scores_a_model_apart_from_its_safety_net(shop, model, tmp_path):
    right, wrong = say("It is $1,299."), say("It is $5.")
    model.play(
        *[LAPTOP, right] * 3,
        *[LAPTOP, wrong, wrong],  # the built-in planner finishes it
        *[call("create_ticket", issue="Laptop"), LAPTOP, right],
    )
    script = write_script(
        tmp_path, {"say": "Laptop price?", "calls": ["get_product_info"], "shows": ["1299"]}
    )

    result = shop.cli("eval", script, "--rounds", 5, "--transcripts", tmp_path / "out.jsonl")

    assert re.search(r"^all +1 +80.0% +20.0%$", result.stdout, re.MULTILINE)
    assert re.search(r"^all, model alone +1 +60.0% +0.0%$", result.stdout, re.MULTILINE)
    assert "Tokens: 1320," in result.stdout
    assert "stopped by the fact check: 2" in result.stdout
    assert "[5/5] FAIL  own/first: turn 1 opened ticket, not nothing" in result.stderr
    trials = [json.loads(line) for line in (tmp_path / "out.jsonl").open()]
    assert trials[3]["turns"][0]["catches"] == [{"kind": "money", "text": "$5"}] * 2


def test_eval_gives_no_score_to_a_model_that_does_not_answer(shop, model):
    model.play(default=error(401))

    result = shop.cli("eval", check=False)

    assert result.returncode
    assert result.stdout == ""
    assert "stand-in does not answer" in result.stderr


@pytest.mark.parametrize(
    ("turn", "options", "cause"),
    [
        ({"say": "Hi", "call": []}, [], 'conversation 1: a turn cannot have "call"'),
        ({"say": "Hi", "shows": "x"}, [], '"shows" must be a list'),
        ({"say": "Hi"}, ["--only", "zzz"], "whose id starts with zzz"),
        ({"say": "Hi"}, ["--model", "other"], "other is not set up"),
        ({"say": "Hi"}, ["--rounds", "0"], "--rounds must be"),
    ],
)
def test_eval_names_what_is_wrong(shop, tmp_path, turn, options, cause):
    result = shop.cli("eval", write_script(tmp_path, turn), *options, check=False)

    assert result.returncode == 1
    assert cause in result.stderr
