"""Time evaluate, calibrate and audit against a scan of the same rows, at two sizes."""

import tempfile
from pathlib import Path

from benchmarks.common import UMBRAGE, edos, measure, parser, print_machine, print_table


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--rows", type=int, default=1400, help="the smaller size")
    options = arguments.parse_args()
    posts = edos(options.data, "train").rename(columns={"label_sexist": "label"})
    rows = []
    for size in (options.rows, 10 * options.rows):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            labels, suite = folder / "labels.csv", folder / "suite.csv"
            sample = posts.head(size)[["text", "label"]]
            sample.to_csv(labels, index=False)
            sample.assign(label=sample.label == "sexist", functionality="all").to_csv(suite)
            commands = {
                "scan": ["scan", labels, "-o", folder / "scanned.csv"],
                "evaluate": ["evaluate", labels],
                "evaluate --report": ["evaluate", labels, "--report", folder / "report.html"],
                "calibrate": ["calibrate", labels, "-o", folder / "model"],
                "audit SUITE": ["audit", suite],
            }
            used = {name: measure([*UMBRAGE, *command]) for name, command in commands.items()}
        for name, usage in used.items():
            ratio = usage.seconds / used["scan"].seconds
            figures = f"{usage.seconds:.1f}", f"{ratio:.2f}", f"{usage.peak_megabytes:.0f}"
            rows.append([name, f"{len(sample):,}", *figures])
    probes = measure([*UMBRAGE, "audit"])
    rows.append(["audit", "", f"{probes.seconds:.1f}", "", f"{probes.peak_megabytes:.0f}"])
    print_machine()
    print_table("Evaluating", ["Command", "Rows", "Seconds", "Against scan", "Peak MB"], rows)


if __name__ == "__main__":
    main()
