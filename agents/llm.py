"""A language model as an agent, on any server that speaks OpenAI's chat protocol. See docs/slow-agents.md.

spite tournament agents/llm.py:LLM:address=http://127.0.0.1:8080/v1,model=NAME greedy --retries 2

If the server wants a key, put it in the environment variable OPENAI_API_KEY.
"""

import os
import re
from functools import cache

import openai

import spite

TASK = (
    "Think briefly. Then, on the last line, write MOVES: and your next moves in order, such as "
    "MOVES: H1-C1 H2-C1 H9-D1. You will be asked again if a new card is revealed before your turn ends."
)
MOVE = re.compile(r"\b(?:P|H\d+|D\d)-[CD]\d\b|\bPASS\b")
PASSING_FAILURES = (408, 409, 429)  # And any status from 500.


class LLM:
    skip_forced = True

    def __init__(self, address="", model="", temperature=1.0, max_tokens=2000, text_version=1):
        if not (address.startswith(("http://", "https://")) and model):
            raise ValueError("give it an address and a model, as in LLM:address=http://HOST/v1,model=NAME")
        self.client, self.text_version = client_for(address), text_version
        self.settings = {"model": model, "temperature": temperature, "max_completion_tokens": max_tokens}

    async def move(self, view, legal, rules, error):
        question = [view.text(self.text_version), f"Legal first moves: {' '.join(legal)}", TASK]
        if error:
            question.append(f"Your last answer was refused, and none of it was played: {error}")
        reply = await self.chat(rules.text(self.text_version), "\n\n".join(question))
        said = without_key(reply.choices[0].message.content or "")
        notes = {"reasoning": said}
        if reply.usage:
            notes["input_tokens"] = reply.usage.prompt_tokens
            notes["output_tokens"] = reply.usage.completion_tokens
            notes["cost"] = getattr(reply.usage, "cost", None)  # Some services tell it.
        # Without any move, the answer goes on as it is, so that the error quotes it.
        return {"moves": moves_in(said) or [said], "notes": notes}

    async def chat(self, system, question):
        """A failed service is never the model's forfeit. `from None` keeps the key out of tracebacks."""
        messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
        try:
            reply = await self.client.chat.completions.create(messages=messages, **self.settings)
        except openai.APIStatusError as error:
            cause = f"{without_key(str(error)):.300}"
            if error.status_code < 500 and error.status_code not in PASSING_FAILURES:
                raise spite.Postponed(f"the service refused the request: {cause}") from None
            wait = error.response.headers.get("retry-after", "")
            raise spite.TryLater(cause, seconds=int(wait) if wait.isdecimal() else 0) from None
        except (openai.APIError, ValueError) as error:
            raise spite.TryLater(without_key(str(error))) from None
        if not getattr(reply, "choices", None):
            raise spite.TryLater("the service's reply holds no answer")
        return reply


def moves_in(said):
    """Those after the last MOVES:, or else those of the last line that has any."""
    _, marker, after = said.upper().rpartition("MOVES:")
    lines = [after] if marker else after.splitlines()
    return next(filter(None, map(MOVE.findall, reversed(lines))), [])


@cache
def client_for(address):
    """All games share it. It tries nothing twice by itself, so that --max-calls counts every request."""
    return openai.AsyncOpenAI(base_url=address, api_key=key() or "none", max_retries=0, timeout=300)


def key():
    return os.environ.get("OPENAI_API_KEY", "").strip()


def without_key(text):
    return text.replace(key(), "[key]") if key() else text
