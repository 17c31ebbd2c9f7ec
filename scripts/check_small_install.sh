#!/usr/bin/env bash
# Installs the small distribution in an empty environment, and tags and serves with it.
# Usage: scripts/check_small_install.sh PYTHON, which is the development environment's.
set -euo pipefail

developer=$("${1:?give the python of the development environment}" -c 'import sys; print(sys.executable)')
checkout=$(cd "$(dirname "$0")/.." && pwd)
stored=$checkout/tests/tagging/stored
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1

"$developer" -m venv small
small/bin/pip install --quiet "$checkout/small[serve]"
megabytes=$(du -sm small | cut -f1)
echo "The small install takes $megabytes MB."
[ "$megabytes" -lt 300 ]

printf 'text\nThe feed pump tripped.\n' > texts.csv
small/bin/tagloom tag "$stored/crf-v1" texts.csv -o tagged.xlsx
small/bin/tagloom tag "$stored/crf-v1" texts.csv -o small.jsonl
"$developer" -m tagloom tag "$stored/crf-v1" texts.csv -o full.jsonl
grep -q Trouble small.jsonl
cmp small.jsonl full.jsonl
echo "the pump leaked today" | small/bin/tagloom tag "$stored/fast-v1/model" | grep -q Trouble

small/bin/python - "$stored" <<'PYTHON'
import re
import subprocess
import sys
from http.client import HTTPConnection

stored = sys.argv[1]
for arguments in (["tag", f"{stored}/neural-v1/model", "texts.csv"], ["init", "plant"]):
    refused = subprocess.run(["small/bin/tagloom", *arguments], capture_output=True, text=True)
    assert refused.returncode == 1 and "full Tagloom" in refused.stderr, refused.stderr

command = ["small/bin/tagloom", "serve", f"{stored}/crf-v1", "--port=0"]
with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
    try:
        client = HTTPConnection(re.search(r"127\.0\.0\.1:\d+", server.stderr.readline())[0])
        body, kind = '{"texts": ["The feed pump tripped."]}', {"Content-Type": "application/json"}
        client.request("POST", "/tag", body, kind)
        assert b"Trouble" in client.getresponse().read()
    finally:
        server.kill()
PYTHON
echo "The small install works."
