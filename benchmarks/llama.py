"""Runs the agent against a real server, and says how each question ended. It checks the protocol, not the answers.

KILDESOK_HOME=FOLDER KILDESOK_LLM_URL=http://127.0.0.1:8080/v1 python -m benchmarks.llama [QUESTIONS]

The home is one that benchmarks.questions has filled.
"""

import sys
import time
from collections import Counter
from typing import Any

from benchmarks import questions
from portal import cli
from portal.answers import answering, endpoint
from portal.answers.models import Turn
from portal.services import shared


def main() -> None:
    moves, endings, next_move = Counter[str](), Counter[str](), endpoint.next_move

    def counted(*arguments: Any) -> endpoint.Move | None:
        move = next_move(*arguments)
        moves[move.action if move else "not understood"] += 1
        return move

    setattr(endpoint, "next_move", counted)  # noqa: B010
    with shared.running():
        cli.prepare()
        for question in list(questions.questions())[: int(sys.argv[1]) if sys.argv[1:] else 10]:
            started = time.perf_counter()
            *steps, turn = answering.ask(None, question.text, None, None, {})
            assert isinstance(turn, Turn)
            endings[ending := "fell back" if turn.answer.is_fallback else turn.answer.kind] += 1
            print(f"{time.perf_counter() - started:3.0f} s, {len(steps)} steps, {ending}: {question.text}", flush=True)
    print(f"Moves: {dict(moves)}\nEndings: {dict(endings)}")
    if not moves.keys() - {"not understood"}:
        sys.exit("The server made no move that could be read.")


if __name__ == "__main__":
    main()
