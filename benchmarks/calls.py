"""How many calls a question needs of a language model, and how large each is.

    python -m benchmarks.calls CASES.jsonl TOKENIZER.json

The model is a script on loopback that repeats the built-in planner's last action, so this is the fewest calls that a
model could make, and says nothing of how well one would choose. The tokens are those of the messages and the tools'
schemas, as the provider's SDK sends them.
"""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from tokenizers import Tokenizer

import milliner
from milliner.evals.cases import Case, read_cases
from tests.grocer import load
from tests.reasoners.loopback import scripted_model


def requests_for(case: Case) -> list[dict]:
    """Each run has a user of its own, and so no memory."""
    alone = milliner.ask(case.question, case.data, today=case.today, user=f"planner {case.id}")
    action = [step.action for step in load(alone.run_id).steps if step.action.tool in ("answer", "ask_user")][-1]
    with scripted_model([(action.tool, action.arguments)] * 5) as server:
        os.environ.update(server.environment)
        helped = milliner.ask(case.question, case.data, today=case.today, user=case.id, model=server.id)
        assert (helped.status, helped.figures) == (alone.status, alone.figures), case.id
        return server.requests


def main(cases: str, tokenizer: str) -> None:
    encode = Tokenizer.from_file(tokenizer).encode
    with tempfile.TemporaryDirectory() as home:
        os.environ["MILLINER_HOME"] = home
        runs = [requests_for(case) for case in read_cases(Path(cases)) if not case.files]
    texts = (
        "\n".join(
            [
                *(message["content"] or "" for message in sent["messages"]),
                json.dumps(sent["tools"], separators=(",", ":")),
            ]
        )
        for requests in runs
        for sent in requests
    )
    for name, sizes in (("Calls", list(map(len, runs))), ("Tokens in a call", [len(encode(t).ids) for t in texts])):
        print(f"{name}, over {len(runs)} questions: median {statistics.median(sizes):,.0f}, most {max(sizes):,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
