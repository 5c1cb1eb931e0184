"""Time every feature through every interface. Needs wrk, and about half an hour on two idle cores.

Each part's tables are printed, and merged into OUT/results.json, as soon as it finishes.
"""

import json
import time
import traceback
from pathlib import Path
from pkgutil import resolve_name

from benchmarks import common
from benchmarks.part import Row, Setting

# Imported as they are needed, since some bring torch.
PARTS = {
    "start-up": "speed:start_up",
    "interfaces": "interfaces:kinds_of_text",
    "ensemble": "interfaces:ensemble",
    "formats": "scan:formats",
    "cluster": "scan:cluster",
    "memory": "scan:memory",
    "routes": "serve:routes",
    "requests": "serve:requests",
    "review": "review:upload_and_queue",
    "evaluation": "evaluation:commands",
    "peers": "speed:beside_peers",
    "train": "training:commands",
    "trainer": "training:throughput",
    "export": "training:export",
}


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:#.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value or "")


def show(title: str, rows: list[Row]) -> None:
    header = list(dict.fromkeys(column for row in rows for column in row))
    common.print_table(title, header, ([cell(row.get(key)) for key in header] for row in rows))


def run(part: str, setting: Setting) -> dict[str, object]:
    machine, started, tables = common.machine(), time.perf_counter(), {}
    print(f"\n## {part}\n\n{machine}", flush=True)
    for title, rows in resolve_name(f"benchmarks.{PARTS[part]}")(setting):
        show(title, rows)
        tables[title] = rows
    seconds = round(time.perf_counter() - started)
    print(f"\nThis part took {seconds} s.", flush=True)
    return {"machine": machine, "scale": setting.scale, "seconds": seconds, "tables": tables}


def save(file: Path, part: str, result: dict[str, object]) -> None:
    earlier = json.loads(file.read_text()) if file.exists() else {}
    draft = file.with_suffix(".tmp")
    draft.write_text(json.dumps(earlier | {part: result}, indent=1) + "\n")
    draft.replace(file)


def main() -> None:
    parser = common.parser(__doc__)
    parser.prog = "python -m benchmarks"
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS)
    )
    parser.add_argument("--out", type=Path, default=Path("build/benchmarks"))
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every size")
    options = parser.parse_args()
    if not options.data.is_dir():
        parser.error(f"there is no folder {options.data}")
    if options.scale <= 0:
        parser.error("--scale must be above 0")
    options.out.mkdir(parents=True, exist_ok=True)
    setting, failed = Setting(options.data, options.scale), []
    for part in options.only:
        try:
            save(options.out / "results.json", part, run(part, setting))
        except Exception:
            traceback.print_exc()
            failed.append(part)
    if failed:
        raise SystemExit(f"Failed, and not saved: {' '.join(failed)}")


if __name__ == "__main__":
    main()
