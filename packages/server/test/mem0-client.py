"""Uses Mem0's Python client on the server at argv[1], with the key argv[2], and prints what it saw."""

import json
import sys

from mem0 import MemoryClient
from mem0.client.types import AddMemoryOptions
from mem0.exceptions import MemoryNotFoundError, ValidationError

client = MemoryClient(host=sys.argv[1], api_key=sys.argv[2])
filters = {"user_id": "pía/1"}


def texts(reply):
    return [each["memory"] for each in reply["results"]]


def refusal(kind, call):
    try:
        call()
    except kind as error:
        return str(error)


memory_id = client.add("I live in Lyon", **filters, metadata={"topic": "home"})["results"][0]["id"]
client.add("I like tea", AddMemoryOptions(filters=filters, infer=False))
seen = {
    "search": texts(client.search("Where do I live?", filters=filters, top_k=1)),
    "list": texts(client.get_all(filters=filters, page=2, page_size=1)),
    "update": client.update(memory_id, text="I live in Porto")["memory"],
    "get": client.get(memory_id),
    "history": [[each["event"], each["new_memory"]] for each in client.history(memory_id)],
    "unsupported": refusal(ValidationError, lambda: client.search("tea", filters=filters, categories=["food"])),
}
client.delete(memory_id, delete_linked=True)
seen["deleted"] = refusal(MemoryNotFoundError, lambda: client.get(memory_id))
seen["left"] = texts(client.get_all(filters=filters))
client.delete_all(**filters)
seen["count"] = client.get_all(filters=filters)["count"]
client.add(
    [
        {"role": "user", "name": "Pía", "content": [{"type": "text", "text": "Where is it?"}]},
        {"role": "assistant", "content": None, "refusal": None, "annotations": [], "tool_calls": [{"id": "c1"}]},
        {"role": "tool", "tool_call_id": "c1", "content": "In Lyon"},
    ],
    **filters,
)
seen["chat"] = texts(client.get_all(filters=filters))
print(json.dumps(seen))
