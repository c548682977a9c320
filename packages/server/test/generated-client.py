"""Has turns through a client generated from the OpenAPI document, and prints what it saw.

The arguments are a key and the addresses of two replicas. Each turn begins on one and ends on the other.
"""

import json
import sys
import time

from casemem_client import AuthenticatedClient
from casemem_client.api.default import erase_entity, recall, save
from casemem_client.models import EraseEntityBody, RecallBody, SaveBody

first, second = (AuthenticatedClient(url, token=sys.argv[1]) for url in sys.argv[2:])
ada = {"tenant_id": "acme", "user_id": "ada"}


def begin(client, thread, message):
    return recall.sync(client=client, body=RecallBody(**ada, thread_id=thread, message=message)).result


def end(client, thread, message, begun):
    body = SaveBody(**ada, thread_id=thread, user=message, assistant="Noted.", ticket=begun.ticket)
    return save.sync(client=client, body=body).result[0].to_dict()


def prompt_once_it_has(words):
    for _ in range(400):
        prompt = begin(first, "later", "Where do I live?").system_prompt
        if words in prompt:
            break
        time.sleep(0.05)
    return prompt


seen = {}
end(second, "t1", "I live in Lyon.", begin(first, "t1", "I live in Lyon."))
seen["told"] = prompt_once_it_has("Lives in Lyon")
end(first, "t2", "I moved to Graz.", begin(second, "t2", "I moved to Graz."))
seen["changed"] = prompt_once_it_has("Lives in Graz")

under_way = begin(first, "t3", "I keep bees.")
seen["erased"] = erase_entity.sync(client=first, body=EraseEntityBody(tenant_id="acme", entity_id="ada")).result
seen["receipt"] = end(second, "t3", "I keep bees.", under_way)
print(json.dumps(seen))
