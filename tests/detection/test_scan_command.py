import json
import subprocess
import sys
from pathlib import Path

import pytest

from acrostica.cli import run
from tests.poems import among_noise, noise, poem

FRENCH = """Maintenant que le soir descend sur la colline,
Au bord de la rivière où le saule s'incline,
Rien ne vient plus troubler le calme de nos bois ;
Garde-moi dans ton cœur comme tu fis autrefois.
Une étoile déjà se lève sur la plaine,
Et le vent de la nuit retient sa douce haleine ;
Regarde, mon amie, et ne dis pas un mot :
Il est tard, et le jour nous reviendra bientôt.
Tout dort dans le village, et la lune est si belle
Et si blanche, qu'on croit ne plus rien voir sans elle."""


def scan(capsys, *arguments):
    status = run(["scan", *map(str, arguments), "--format", "jsonl"])
    out, err = capsys.readouterr()
    return status, [json.loads(line) for line in out.splitlines()], err


def test_a_mixed_folder_is_ranked_in_one_list(tmp_path, capsys):
    (tmp_path / "en.txt").write_text(among_noise(poem("frederick")))
    (tmp_path / "fr.txt").write_text(FRENCH, encoding="cp1252")
    status, results, _ = scan(capsys, tmp_path, "--top", 2)
    assert status == 0
    assert {(r["document"], r["language"], r["reading"]) for r in results} == {
        ("en", "en", "FREDERICK"),
        ("fr", "fr", "MARGUERITE"),
    }
    assert {"pattern", "letters", "score", "expected_by_chance", "citation"} < set(results[0])


def test_a_named_language_is_obeyed_with_a_warning(tmp_path, capsys):
    (tmp_path / "fr.txt").write_text(FRENCH)
    status, results, err = scan(capsys, tmp_path, "--language", "en")
    assert (status, results[0]["language"]) == (0, "en")
    assert "looks like French" in err


def test_a_bad_file_is_named_and_the_rest_ranked(tmp_path, capsys):
    (tmp_path / "fr.txt").write_text(FRENCH)
    status, results, err = scan(capsys, tmp_path / "fr.txt", tmp_path / "gone.txt")
    assert (status, results[0]["reading"]) == (1, "MARGUERITE")
    assert "gone.txt" in err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--language", "xx"], "no model"),
        (["--language", "../x"], "not a language code"),
        (["--pattern", "spiral"], "no pattern"),
        (["--top", "0"], "number of results"),
        (["--workers", "0"], "at least 1"),
        (["--words", "gone.txt"], "cannot be read"),
        (["--method", "paper", "--pattern", "abecedarian"], "cannot read"),
    ],
)
def test_a_bad_option_gives_one_sentence(options, cause, capsys):
    status, results, err = scan(capsys, "any.txt", *options)
    assert (status, results, err.count("\n")) == (1, [], 1)
    assert cause in err


@pytest.mark.parametrize("method", ["default", "paper"])
def test_any_number_of_workers_gives_one_ranking(method, tmp_path):
    for seed in range(12):
        (tmp_path / f"{seed}.txt").write_text(f"{noise(400, seed)}\n\n" * 35)
    command = [sys.executable, Path(__file__).parents[2] / "manage.py", "scan", tmp_path]
    command += ["--language", "en", "--method", method, "--top", "50", "--format", "jsonl"]
    one, three = (subprocess.check_output([*command, "--workers", n]) for n in "13")
    assert one.count(b"\n") == 50
    assert one == three


def test_the_pages_of_acrostid_rank_their_acrostics_first(shared, capsys):
    _, results, _ = scan(capsys, shared / "data/acrostid/pages-en", "--top", 50)
    readings = {result["reading"] for result in results}
    assert {"GEORGIANA AUGUSTA KEATS", "GERTRUDE CHATAWAY"} <= readings
