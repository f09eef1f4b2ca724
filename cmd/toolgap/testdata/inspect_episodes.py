"""Plays recorded episodes with Inspect AI: inspect_episodes.py EPISODES.json BASE_URL TRIALS LOG_DIR

Its tools answer from a table and nothing is graded, so it does less work than toolgap.
"""

import json
import sys
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, system_message, use_tools
from inspect_ai.tool import ToolDef, ToolParams

episodes_path, base_url, trials, log_dir = sys.argv[1:]
recorded = json.loads(Path(episodes_path).read_text())
answers = {(c["name"], json.dumps(json.loads(c["arguments"]), sort_keys=True)): c["content"] for c in recorded["calls"]}


def tool_of(spec: dict[str, Any]) -> ToolDef:
    async def execute(**kwargs: Any) -> str:
        return str(answers[spec["name"], json.dumps(kwargs, sort_keys=True)])

    for name, schema in spec["parameters"]["properties"].items():
        schema.setdefault("description", name)
    parameters = ToolParams.model_validate(spec["parameters"])
    return ToolDef(execute, name=spec["name"], description=spec["description"], parameters=parameters)


task = inspect_ai.Task(
    dataset=[Sample(input=instruction) for instruction in recorded["instructions"]],
    solver=[system_message(recorded["system"]), use_tools([tool_of(spec) for spec in recorded["tools"]]), generate()],
)
(log,) = inspect_ai.eval(
    task,
    model="openai-api/loopback/instant",
    model_base_url=base_url,
    model_args={"api_key": "none"},
    epochs=int(trials),
    log_dir=log_dir,
    display="none",
)
assert log.status == "success", log.error
