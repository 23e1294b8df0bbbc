import pytest


@pytest.fixture
def answering(llm_server):
    """Gives each kind of question its own replies: a list is used up in turn, and a function is given the document."""

    def answer(**replies):
        def reply(request):
            document = request.document
            kinds = {"lines_to_judge": "steps", "shortlist": "choice", "items_to_judge": "items"}
            kind = next((kind for name, kind in kinds.items() if name in document), "key")
            given = replies.get(kind, llm_server.Fault(text="Not expected."))
            return given.pop(0) if isinstance(given, list) else given(document) if callable(given) else given

        llm_server.reply = reply

    return answer
