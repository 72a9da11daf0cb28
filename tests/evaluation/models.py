"""A scripted model that knows the answers only from sources, and judges by looking for the reference."""

import re


def capable(request):
    if "You judge" in request.prompt:
        _, reference, answer = re.findall(r'<source role="\w+">\n(.*?)\n</source>', request.prompt, re.DOTALL)
        return {"reasoning": "I compared them.", "verdict": "correct" if reference in answer else "incorrect"}
    if "</source>" not in request.prompt:
        return "I do not know."
    return "Daniel Mercer [9]" if "Question: Who collects" in request.prompt else "Tarnwick Holdings [1]"
