"""The requests that the manual shows, as it spells them."""

import json
import os
import re
import subprocess
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "api.md"


def test_the_manuals_requests_succeed(service):
    commands = re.findall(r"^(?:echo .*)?curl (?:.*\\\n)*.*", PAGE.read_text(), re.MULTILINE)
    assert len(commands) == 2
    listed, stored = (
        json.loads(
            subprocess.check_output(
                ["bash", "-ec", command.replace("localhost:8000", service.url)],
                env={"PATH": os.environ["PATH"], "PERS_WRITE_KEY": service.write_key},
            )
        )
        for command in commands
    )
    assert [item["aspect"] for item in listed["items"]] == ["price"] * 3
    assert stored["created"] and stored["aspects"]["food"] > 0
    assert service.write("DELETE", f"/v1/reviews/{stored['id']}").status_code == 204
