"""One turn's event stream, read as strictly as the interface describes it."""

import json


class Turn:
    def __init__(self, response):
        assert response.status_code == 200, f"{response.status_code} {response.text}"
        assert response.headers["content-type"].startswith("text/event-stream")
        self.response = response
        self.session_id = response.headers["x-session-id"]

        *frames, rest = response.content.decode().split("\n\n")
        assert rest == "", f"the stream ends inside a frame: {rest!r}"
        for frame in frames:
            assert frame.startswith(("data: {", ":")) and "\n" not in frame, repr(frame)
        self.events = [json.loads(frame[6:]) for frame in frames if frame[0] != ":"]

        endings = self.of("done", "error")
        assert endings and endings == self.events[-1:], f"not one ending: {self.events}"

    def __repr__(self):
        return f"Turn({self.events})"

    def of(self, *types):
        return [event for event in self.events if event["type"] in types]

    @property
    def done(self):
        assert self.events[-1]["type"] == "done", self.events[-1]
        return self.events[-1]

    @property
    def answer(self):
        return self.done["message"]["content"]

    @property
    def tokens(self):
        """The text that the tokens leave on the screen."""
        text = ""
        for event in self.of("token", "answer_reset"):
            text = text + event["content"] if event["type"] == "token" else ""
        return text

    @property
    def tools(self):
        """The names of the tools called, in order."""
        return [event["name"] for event in self.of("tool_call")]
