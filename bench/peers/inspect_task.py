"""Asks for one first decision a case through Inspect AI. The argument is the concurrency."""

import json
import os
import sys
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, get_model
from inspect_ai.solver import solver
from inspect_ai.tool import ToolInfo

concurrency = int(sys.argv[1])
tools = [ToolInfo(**tool["function"]) for tool in json.loads(Path("tools.json").read_text())]
cases = [case["vars"] for case in json.loads(Path("cases.json").read_text())]


@solver
def first_decision():
    # Ready-made ToolInfo spares Inspect from describing each tool again for each request.
    async def solve(state, generate):
        state.output = await get_model().generate(state.messages, tools=tools, cache=False)
        if not state.output.message.tool_calls:
            raise RuntimeError("the reply's call was not read")
        return state

    return solve


samples = [Sample([ChatMessageSystem(content=c["system"]), ChatMessageUser(content=c["prompt"])]) for c in cases]
[log] = inspect_ai.eval(
    inspect_ai.Task(dataset=samples, solver=first_decision()),
    model="openai-api/openai/stub",
    model_base_url=os.environ["OPENAI_BASE_URL"],
    model_args={"strict_tools": False, "stream": False},
    max_connections=concurrency,
    display="none",
    score=False,
    log_samples=False,
    log_realtime=False,
    log_model_api=False,
    ctl_server=False,
)
if log.status != "success":
    sys.exit(str(log.error))
