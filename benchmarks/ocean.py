"""Ocean heights, raced in Rust by `crates/halocline/benches/ocean.rs`."""

import os
import subprocess
from collections.abc import Iterator

from validation.harness import ROOT, Reference

from .timing import Row


def ocean(_: Reference) -> Iterator[Row]:
    command = [
        os.environ.get("CARGO", "cargo"),
        "bench",
        "-q",
        "-p",
        "halocline",
        "--bench",
        "ocean",
    ]
    printed = subprocess.run(
        command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    )
    for line in printed.stdout.splitlines():
        work, ours, peer, ratio = (cell.strip() for cell in line.strip("|").split("|"))
        if work.startswith("Ocean heights"):
            yield Row(work, ours, peer, ratio, "8x", "15x", float(ratio.rstrip("x")) >= 8)
        else:
            yield Row(work, ours, peer, ratio)
