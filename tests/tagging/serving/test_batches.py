import asyncio
from concurrent.futures import ThreadPoolExecutor

from tagloom.tagging.serving.batches import Batches


def answers(requests):
    """What each request got, and the batches that the model saw."""
    seen = []

    def tag(texts):
        seen.append(list(texts))
        if "bad" in texts:
            raise ValueError
        return [[(0, len(text), text, 1.0)] for text in texts]

    async def all_at_once():
        return await asyncio.gather(*map(Batches(tag).tag, requests), return_exceptions=True)

    with ThreadPoolExecutor(1) as apart:  # the browser's driver may hold this thread's loop
        return apart.submit(asyncio.run, all_at_once()).result(), seen


def test_waiting_requests_share_a_call_up_to_a_size():
    long = "x" * 50_000
    found, seen = answers([["a"], [], ["b", long], ["c"]])
    assert seen == [["a", "b", long], ["c"]]
    assert [[spans[0][2] for spans in own] for own in found] == [["a"], [], ["b", long], ["c"]]


def test_one_request_cannot_fail_another():
    (first, failed, last), _ = answers([["a"], ["bad"], ["c"]])
    assert (first, last) == ([[(0, 1, "a", 1.0)]], [[(0, 1, "c", 1.0)]])
    assert isinstance(failed, ValueError)
