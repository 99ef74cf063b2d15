"""Hostile and broken files are refused with their cause, under a cap on memory and CPU time."""

import bz2
import gzip
import io
import json
import random
import subprocess
import sys
import tarfile
import zipfile

import pytest

if sys.platform != "linux":
    pytest.skip("Only Linux enforces a cap on memory.", allow_module_level=True)

# The caps are set afresh for each file, once good files have loaded every reader.
CAPPED = """
import json, resource, sys, time
from pathlib import Path
from corpora.reading import read_works
from corpora.source import Report

good, bad = map(Path, sys.argv[1:])
assert len(list(read_works([good], Report(), "en"))) == 3
for path in sorted(bad.iterdir()):
    data = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    for limit, cap in [
        (resource.RLIMIT_DATA, data + (400 << 20)),
        (resource.RLIMIT_FSIZE, 400 << 20),
        (resource.RLIMIT_CPU, int(time.process_time()) + 10),
    ]:
        resource.setrlimit(limit, (cap, resource.getrlimit(limit)[1]))
    report = Report()
    works = list(read_works([path], report, "en"))
    print(json.dumps([path.name, len(works), [cause for _, cause in report.failed]]), flush=True)
"""
POEM = b"Low in the valley the lanterns are lit,\nAnd under the eaves the swallows flit.\n"
LAUGHS = b'<!ENTITY e0 "ha">' + b"".join(
    b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(10)
)
LONG_ENTITY = b'<!ENTITY e "%s">' % (b"a" * 100_000)
MEGABYTE = b"a" * (1 << 20)
NOISE = random.Random(1).randbytes(1_200_000).hex().encode()


def tei(line, entities=b""):
    return b"<!DOCTYPE TEI [%s]><TEI><text><body><l>%s</l></body></text></TEI>" % (entities, line)


def dump(text, entities=b""):
    page = b"<page><title>A</title><ns>0</ns><revision><text>%s</text></revision></page>" % text
    return b"<!DOCTYPE mediawiki [%s]><mediawiki>%s</mediawiki>" % (entities, page)


def zipped(blocks):
    archive = zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("a.txt", "w") as member:
        member.writelines(blocks)
    return data.getvalue()


def bomb(compress, opening, block=MEGABYTE):
    """Four gigabytes, as a file of many streams."""
    return compress(opening) + compress(block * 16) * 256


def tar_header(size, kind=tarfile.REGTYPE):
    member = tarfile.TarInfo("a.txt")
    member.size, member.type = size, kind
    return member.tobuf()


BAD = {
    "cut-tei.xml": (lambda: tei(POEM)[:-20], "truncated"),
    "cut-dump.xml": (lambda: dump(POEM)[:-20], "truncated"),
    "cut-dump.xml.bz2": (lambda: bz2.compress(dump(POEM))[:-20], "truncated"),
    "cut-large-dump.xml.bz2": (lambda: bz2.compress(dump(NOISE))[:-20_000], "truncated"),
    "cut.zip": (lambda: zipped([POEM])[:-30], "truncated"),
    "cut.tar": (lambda: tar_header(9000) + POEM, "truncated"),
    "cut.tar.gz": (lambda: gzip.compress(tar_header(len(NOISE)) + NOISE)[:-900], "truncated"),
    "pdf.txt": (lambda: b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n" + random.Random(1).randbytes(9000), "PDF"),
    "laughs-tei.xml": (lambda: tei(b"&e10;", LAUGHS), "entity bomb"),
    "laughs-dump.xml": (lambda: dump(b"&e10;", LAUGHS), "entity bomb"),
    "quadratic-tei.xml": (lambda: tei(b"&e;" * 100_000, LONG_ENTITY), "entity bomb"),
    "quadratic-dump.xml": (lambda: dump(b"&e;" * 100_000, LONG_ENTITY), "entity bomb"),
    "deep-tei.xml": (lambda: tei(b"<hi>" * 500_000), "nested"),
    "deep-dump.xml": (lambda: dump(b"<a>" * 500_000), "nested"),
    "bomb.zip": (lambda: zipped([MEGABYTE] * 450), "bomb"),
    "bomb.txt.gz": (lambda: bomb(gzip.compress, POEM), "bomb"),
    "bomb.tar.gz": (lambda: bomb(gzip.compress, tar_header(4 << 30)), "bomb"),
    "bomb-header.tar.gz": (lambda: bomb(gzip.compress, tar_header(4 << 30, b"L")), "bomb"),
    "bomb-tei.xml.gz": (lambda: bomb(gzip.compress, b"<TEI>"), "bomb"),
    "bomb-pages.bz2": (lambda: bomb(bz2.compress, b'<doc id="1">\n'), "bomb"),
    "bomb-dump.xml.gz": (lambda: bomb(gzip.compress, b"<mediawiki>", b"<a/>" * 2**18), "markup"),
    "bomb-dump.xml.bz2": (
        lambda: bomb(
            bz2.compress, dump(NOISE).removesuffix(b"</mediawiki>"), b"<!--%s-->" % MEGABYTE
        ),
        "markup",
    ),
    "templates-dump.xml": (lambda: dump(b"{{a|" * 900_000 + b"}}" * 900_000), "nests templates"),
    "templates.wiki": (lambda: b"{{a|" * 900_000, "nests templates"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    good, bad = tmp_path_factory.mktemp("good"), tmp_path_factory.mktemp("bad")
    for name, data in {"a.txt": POEM, "b.xml": tei(POEM), "c.xml": dump(POEM)}.items():
        (good / name).write_bytes(data)
    for name, (make, _) in BAD.items():
        (bad / name).write_bytes(make())
    done = subprocess.run([sys.executable, "-c", CAPPED, good, bad], stdout=subprocess.PIPE)
    return {name: rest for name, *rest in map(json.loads, done.stdout.splitlines())}


@pytest.mark.parametrize("name", sorted(BAD))
def test_it_is_refused_within_the_caps(outcomes, name):
    assert name in outcomes, "The reader was killed at this file or an earlier one."
    works, causes = outcomes[name]
    assert not works and len(causes) == 1 and BAD[name][1] in causes[0]
