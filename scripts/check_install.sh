#!/usr/bin/env bash
# Installs Tagloom outside the checkout, from a wheel and from a git URL, and takes each
# through init, run and tag. Usage: scripts/check_install.sh PYTHON
# PYTHON is the development environment's. Its packages are borrowed, so torch is not fetched again.
set -euo pipefail

developer=$("${1:?give the python of the development environment}" -c 'import sys; print(sys.executable)')
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1

# A repository of the working tree, so that uncommitted changes are checked too.
git init --quiet source
git -C source --work-tree="$checkout" add --all
git -C source -c user.name=check -c user.email=check@localhost \
    commit --quiet --no-verify --no-gpg-sign --message "The working tree"
git -C source reset --quiet --hard
head -n 30 source/data/reports.jsonl > corpus.jsonl
printf 'The feed pump tripped. Fitters replaced the oil seal.\n\nThe operator started the standby pump.\n' > texts.txt

# check NAME REQUIREMENT KIND PARAMS [INIT OPTION...]
check() {
    local name=$1 requirement=$2 kind=$3 params=$4
    shift 4
    local python=$work/$name/bin/python tagloom=$work/$name/bin/tagloom
    local packages='import sysconfig; print(sysconfig.get_path("purelib"))'
    echo "== $name: $requirement"
    "$developer" -m venv --without-pip "$name"
    # A folder named in a .pth file has its own .pth files ignored, the editable install's included.
    "$developer" -c "$packages" > "$("$python" -c "$packages")/borrowed.pth"
    "$python" -m pip install --quiet --no-deps --no-build-isolation --ignore-installed "$requirement"

    "$tagloom" init "$name-project" --train corpus.jsonl "$@"
    "$python" - "$name-project/params.yaml" "$params" <<'PYTHON'
import sys
from pathlib import Path

from ruamel.yaml import YAML

import tagloom

package = Path(tagloom.__file__).resolve().parent
assert package.is_relative_to(Path(sys.prefix).resolve()), f"imported {package}"
assert (package / "py.typed").is_file() and (package / "_project/dvc.yaml").is_file()
yaml, path = YAML(typ="safe"), Path(sys.argv[1])
yaml.dump(yaml.load(path) | yaml.load(sys.argv[2]), path)
PYTHON
    (cd "$name-project" && "$tagloom" run)

    cp -R "$name-project/out/model" "$name-model"
    rm -rf "$name-project"
    "$tagloom" tag "$name-model" texts.txt -o "$name.jsonl"
    "$python" - "$name" "$kind" <<'PYTHON'
import json
import sys
from pathlib import Path

name, kind = sys.argv[1:]
assert json.loads(Path(f"{name}-model/model.json").read_bytes())["kind"] == kind
records = [json.loads(line) for line in Path(f"{name}.jsonl").read_bytes().splitlines()]
assert [record["text"] for record in records] == Path("texts.txt").read_text().splitlines()
scores = [span["score"] for record in records for span in record["spans"]]
assert scores and all(0 <= score <= 1 for score in scores), records
PYTHON
}

"$developer" -m pip wheel --quiet --no-deps --no-build-isolation --wheel-dir dist ./source
small_network='{projection: 32, hidden: 32, batch_size: 16, learning_rate: 0.02, epochs: 6, min_updates: 1}'
# So that the saved model is the neural one, however little it learns from 30 documents.
no_rivals='crf: {learner: lbfgs, l1: 20}, ensemble: {enabled: false}, fast: {enabled: false}'
check wheel "$(echo dist/tagloom-*.whl)" neural \
    "{run: [baseline], seeds: [1], train: $small_network, $no_rivals}" \
    --encoder sentence-transformers/all-MiniLM-L6-v2
check git "git+file://$work/source" crf '{run: []}'
echo "Both installs work."
