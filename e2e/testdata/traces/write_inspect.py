"""Runs a scripted model in Inspect AI, and writes its logs in both formats under the given folder."""

import json
import sys

from inspect_ai import Task, eval
from inspect_ai.agent import as_tool, react
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageAssistant, ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import Score, accuracy, scorer
from inspect_ai.solver import generate, solver, use_tools
from inspect_ai.tool import ToolCall, ToolError, tool

# For each prompt, the calls of each turn. Every call has the same id.
SCRIPT = {
    "two cities": [[("weather", {"city": "Oslo"}), ("weather", {"city": "Atlantis"})], [("weather", {"city": "Rome" * 40})]],
    "for ever": [[("weather", {"city": "Oslo"})]] * 9,
    "crash": [[("weather", {"city": "Bern"})]],
    "delegate": [[("forecaster", {"input": "look it up"})], [("submit", {"answer": "done"})]],
    "look it up": [[("weather", {"city": "Lima"})]],
    "grade": [[("weather", {"city": "the grader's"})]],
}


def reply(messages, *_):
    turns = SCRIPT[next(m.text for m in messages if m.role == "user")]
    turn = sum(m.role == "assistant" for m in messages)
    calls = [ToolCall("call_0", name, arguments) for name, arguments in (turns[turn] if turn < len(turns) else [])]
    message = ChatMessageAssistant(content="" if calls else "That is all.", tool_calls=calls or None)
    output = ModelOutput.from_message(message, "tool_calls" if calls else "stop")
    # Without a count, the mock downloads a tokenizer.
    output.usage = ModelUsage(input_tokens=10, output_tokens=2, total_tokens=12)
    return output


@tool
def weather():
    async def execute(city: str):
        """Tells the weather.

        Args:
            city: Where.
        """
        if city == "Atlantis":
            raise ToolError("no such city")
        return "rain in " + city

    return execute


@solver
def crash():
    async def solve(state, _):
        if state.input_text == "crash":
            raise RuntimeError("the solver broke")
        return state

    return solve


@scorer(metrics=[accuracy()])
def graded():
    async def score(state, target):
        await get_model().generate("grade")
        return Score(value=json.loads(target.text))

    return score


def tasks():
    samples = [Sample("two cities", target='"C"', id=1), Sample("for ever", target="NaN", id=2), Sample("crash", target="0", id=3)]
    yield Task(name="plain", dataset=samples, solver=[use_tools(weather()), generate(), crash()], scorer=graded(), epochs=2, turn_limit=3)
    forecaster = react(name="forecaster", description="Forecasts.", tools=[weather()], submit=False)
    yield Task(name="team", dataset=[Sample("delegate", target='"P"', id=1)], solver=react(tools=[as_tool(forecaster)]), scorer=graded())


for form in ("eval", "json"):
    model = get_model("mockllm/model", custom_outputs=reply)
    eval(list(tasks()), model=model, log_dir=f"{sys.argv[1]}/{form}", log_format=form, display="none", fail_on_error=False)
