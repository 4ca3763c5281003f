#!/usr/bin/env bash
# Install termwise in a new environment outside the checkout, and run every command there.
#   tests/check_wheel.sh       from a wheel of the working tree
#   tests/check_wheel.sh git   by `pip install git+file://...`, so from the last commit
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
folder="$scratch/My Projects"
mkdir "$folder"
cd "$folder"
unset PYTHONPATH

"${PYTHON:-python3}" -m venv environment
pip=(environment/bin/python -m pip --quiet --disable-pip-version-check)
case "${1:-wheel}" in
wheel)
    "${pip[@]}" wheel --no-deps --wheel-dir dist "$checkout"
    "${pip[@]}" install --no-compile dist/termwise-*.whl
    ;;
git) "${pip[@]}" install --no-compile "git+file://$checkout" ;;
*) echo "usage: $0 [wheel|git]" >&2 && exit 2 ;;
esac

# The environment is not activated: the commands must find their own Python.
termwise=$folder/environment/bin/termwise
cp "$checkout/tests/models/fixtures/notes.csv" .

"$termwise" --version
"$termwise" methods | grep -c nbsvm
"$termwise" fit notes.csv --out model.zip
echo "snow and wind" | "$termwise" predict model.zip --explain | grep '^weather,'
"$termwise" evaluate model.zip notes.csv --out evaluation.html | grep "Scored apart"
"$termwise" export model.zip --out package --name notes
"${pip[@]}" install --no-compile ./package
environment/bin/python -c "import notes; print(*notes.predict(['snow and wind']))" | grep weather
"$termwise" index notes.csv --out notes.index
"$termwise" search notes.index snow --top 1 | grep 'snow +'

cp notes.csv "<b> {it's} \$x;.csv"
"$termwise" compare "<b> {it's} \$x;.csv" --out comparison --seeds 1 --methods wordsum,lsa,identity
grep -q "All methods on the same splits" comparison/report.html

cat >study.yaml <<'END'
study: own
datasets: [{name: notes, path: notes.csv}]
linear: [{tasks: [notes], methods: [bow], splits: 2}]
END
"$termwise" run --configfile study.yaml --cores 1 --quiet rules
test -s results/own/report.html

echo "All commands work."
